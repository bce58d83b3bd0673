import json
import os
import subprocess
import sys

from support import ROOT
from support.hosts import HostSandbox, samples

FACT = "Deploys go through staging first."
READERS = ["memory_get", "memory_list", "memory_recall", "memory_stats"]


def request(method, number=1, **params):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params})


def framed(body):
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Protocol(HostSandbox):
    def run_server(self, data, *flags, cwd=None, env=None):
        done = subprocess.run(
            [sys.executable, "-I", "-S", str(ROOT / "mcp" / "server.py"), *flags],
            input=data,
            cwd=cwd or self.project,
            env={**os.environ, **(env or {})},
            capture_output=True,
            timeout=60,
        )
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return done.stdout

    def talk(self, lines, *flags, **options):
        out = self.run_server("\n".join(lines).encode(), *flags, **options)
        return [json.loads(line) for line in out.splitlines()]

    def test_recorded_clients_reach_their_project_from_any_directory(self):
        self.ok("save", FACT)
        for host, version in (("claude-code", "2025-11-25"), ("codex", "2025-06-18")):
            with self.subTest(host=host):
                text = (samples(host) / "mcp-client-messages.jsonl").read_text("utf-8")
                text = text.replace("file:///home/dev/shop", self.project.as_uri())
                discover, start, listing, call = self.talk(
                    self.localised(text).splitlines(), cwd=self.home, env=self.environment(host)
                )
                self.assertIn("2026-07-28", discover["result"]["supportedVersions"])
                self.assertEqual(start["result"]["protocolVersion"], version)
                experimental = start["result"]["capabilities"]["experimental"]
                self.assertEqual(experimental, {"codex/sandbox-state-meta": {}})
                self.assertEqual(len(listing["result"]["tools"]), 8)
                self.assertIn(FACT, call["result"]["content"][0]["text"])
                self.assertNotIn("read_memory", call["result"]["content"][0]["text"])

    def test_muse_gets_its_protocol_and_the_directory_that_it_started_us_in(self):
        start, _ = self.talk(
            [
                request("initialize", protocolVersion="2024-11-05"),
                request("tools/call", name="memory_save", arguments={"text": FACT}),
            ],
            env=self.environment("muse"),
        )
        self.assertEqual((start["result"]["protocolVersion"], self.filed()), ("2024-11-05", [FACT]))

    def test_each_codex_call_names_its_project_or_is_refused(self):
        spaced = self.repository("café shop")
        metas = (
            {"codex/sandbox-state-meta": {"sandboxCwd": spaced.as_uri()}},
            {"x-codex-turn-metadata": {"workspaces": {str(self.project): {}}}},
            {},
        )
        save = {"name": "memory_save", "arguments": {"text": FACT}}
        lines = [request("initialize", clientInfo={"name": "codex-mcp-client"})]
        lines += [request("tools/call", _meta=meta, **save) for meta in metas]
        replies = self.talk(lines, cwd=self.home)[1:]
        self.assertEqual([reply["result"]["isError"] for reply in replies], [False, False, True])
        counts = [len(self.topics(cwd=place)) for place in (spaced, self.project, self.home)]
        self.assertEqual(counts, [1, 1, 0])

    def test_a_reply_is_framed_as_its_request_was(self):
        ping = '{"jsonrpc": "2.0", "id": "é",\n"method": "ping"}'.encode()
        pong = json.dumps({"jsonrpc": "2.0", "id": "é", "result": {}}).encode()
        out = self.run_server(framed(ping) * 2 + ping.replace(b"\n", b"") + b"\r\n\n")
        self.assertEqual(out, framed(pong) * 2 + pong + b"\n")

    def test_it_outlives_bad_messages(self):
        bad = {
            "{not json": -32700,
            "[" * 200_000: -32700,
            "[]": -32600,
            "7": -32600,
            "x" * 9_000_000: -32600,
            request("ping", number=[1]): -32600,
            request("resources/list"): -32601,
            request("tools/call", name="memory_nonesuch"): -32602,
            '{"id": 1, "method": "tools/call", "params": [1]}': -32602,
        }
        *errors, batch = self.talk([*bad, f'[{request("ping")}, {{"method": "note"}}]'])
        self.assertEqual([reply["error"]["code"] for reply in errors], list(bad.values()))
        self.assertEqual([reply["id"] for reply in errors if "id" in reply], [1] * 3)
        self.assertEqual(batch, [{"jsonrpc": "2.0", "id": 1, "result": {}}])

    def test_a_stateless_request_needs_capabilities_but_no_clients_name(self):
        self.ok("save", FACT)
        bare = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
        whole = {**bare, "io.modelcontextprotocol/clientCapabilities": {}}
        metas = (bare, {**whole, "claudecode/toolUseId": "call-1"})
        lines = [request("tools/call", name="memory_list", _meta=meta) for meta in metas]
        refused, listed = self.talk(lines, cwd=self.home, env=self.environment("claude-code"))
        self.assertEqual(refused["error"]["code"], -32602)
        self.assertIn(FACT[:-1], listed["result"]["content"][0]["text"])

    def test_read_only_neither_offers_nor_runs_a_tool_that_writes(self):
        save = request("tools/call", name="memory_save", arguments={"text": FACT})
        start, listing, call = self.talk(
            [request("initialize"), request("tools/list"), save], "--read-only"
        )
        self.assertNotIn("memory_save", start["result"]["instructions"])
        self.assertEqual(sorted(tool["name"] for tool in listing["result"]["tools"]), READERS)
        self.assertEqual((call["error"]["code"], self.filed()), (-32602, []))

    def test_definitions_are_short_and_honestly_annotated(self):
        tools = self.talk([request("tools/list")])[0]["result"]["tools"]
        self.assertLess(len(json.dumps(tools)), 7500)

        def hinted(hint, default):
            return sorted(t["name"] for t in tools if t["annotations"].get(hint, default))

        self.assertEqual(hinted("readOnlyHint", False), READERS)
        self.assertEqual(
            set(hinted("destructiveHint", True)) - set(READERS),
            {"memory_save", "memory_reflect", "memory_manage", "memory_purge"},
        )
        self.assertEqual(hinted("openWorldHint", True), [])
