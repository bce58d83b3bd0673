"""Whatever arrives, the server answers in valid JSON-RPC or not at all, and goes on."""

import io
import json

from support import Sandbox
from support.mutations import mutations

from muse_memory.mcp_server import protocol

CALLS = {
    "memory_recall": {"query": "staging port", "top_k": 3, "since": "2020-01-01"},
    "memory_save": {"text": "Blue", "topic": "ship", "tags": ["a"], "expires": "2999-01-01"},
    "memory_list": {"show": "live", "scope": "global", "tag": "rule", "limit": 3},
    "memory_get": {"ref": "deploy", "history": False, "version": 1},
    "memory_manage": {"action": "rename", "ref": "deploy", "to": "x", "dry_run": True},
    "memory_purge": {"ref": "deploy", "dry_run": True, "if_revision": ""},
}


def request(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()


def not_json(constant):
    raise AssertionError(f"{constant} is not JSON")


class Fuzzing(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", "Staging listens on port 8443", "--topic", "deploy")
        self.server = protocol.Server(directory=str(self.project))

    def answers(self, stream):
        replies = (self.server.answer(data) for data, _ in protocol._messages(io.BytesIO(stream)))
        return [json.loads(json.dumps(r), parse_constant=not_json) for r in replies if r]

    def test_mutated_messages(self):
        meta = {"codex/sandbox-state-meta": {"sandboxCwd": self.project.as_uri()}}
        samples = [
            request("initialize", protocolVersion="2025-06-18", clientInfo={"name": "x"}),
            b"[%b]" % request("tools/list"),
            *(request("tools/call", name=n, arguments=a, _meta=meta) for n, a in CALLS.items()),
        ]
        for number, data in enumerate(mutations(samples, 400)):
            framed = b"Content-Length: %d\r\n\r\n%b" % (len(data), data)
            *_, last = self.answers((framed if number % 4 == 0 else data + b"\n") + request("ping"))
            self.assertEqual(last, {"jsonrpc": "2.0", "id": 1, "result": {}}, data[:300])
            self.assertEqual(self.errors_logged(), "", data[:300])

    def test_a_project_url_that_does_not_parse_is_no_project(self):
        self.server = protocol.Server()
        meta = {"codex/sandbox-state-meta": {"sandboxCwd": "file://["}}
        [reply] = self.answers(request("tools/call", name="memory_stats", _meta=meta))
        self.assertIn("did not name the project", reply["result"]["content"][0]["text"])

    def test_what_is_past_a_limit_is_refused_and_the_next_message_is_answered(self):
        large = request("ping", text="x" * protocol.LARGEST_MESSAGE)
        for data, message in (
            (large + b"\n", "over 8 MiB"),
            (b"Content-Length: %d\r\n\r\n%b" % (len(large), large), "over 8 MiB"),
            (b"[" * 200_000 + b"\n", "not valid JSON"),
            (b"[%b]\n" % b",".join([request("tools/list")] * 101), "a batch may have 100"),
            (b'{"id": true, "method": "ping"}\n', "a string or an integer"),
        ):
            refusal, answer = self.answers(data + request("ping"))
            self.assertIn(message, refusal["error"]["message"])
            self.assertEqual(answer["result"], {})
