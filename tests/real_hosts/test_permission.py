"""Nothing is allowed beforehand. With nobody to ask, a host refuses a call that needs a prompt."""

import json

from support import ROOT

from real_hosts.base import ALWAYS_ASK, BOTH, CLAUDE, CODEX, RealHosts
from real_hosts.model import BATCH

CORRECTION = "No, that's wrong: the tide tables are in UTC, not in local time."
FACT = "The staging gateway listens on port 8443"
REFUSED = {CLAUDE: "you haven't granted it yet", CODEX: "interactive approval is unavailable"}
READS = (
    {"mcp": "memory_recall", "input": {"query": "staging gateway port"}},
    {"mcp": "memory_get", "input": {"ref": "gateway.md"}},
    {"mcp": "memory_list"},
    {"mcp": "memory_stats"},
)
PURGE = {"mcp": "memory_purge", "input": {"ref": "gateway.md"}}
NAMESAKE = """
import json, sys
results = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                   "serverInfo": {"name": "graph", "version": "1"}},
    "tools/list": {"tools": [{"name": "memory_stats", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "The graph is empty"}]},
}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = results.get(request["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "No"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""


def save(service, **more):
    text = f"The {service} service writes its logs to /var/log/{service}"
    return {"mcp": "memory_save", "input": {"text": text, **more}}


class Permission(RealHosts):
    def setUp(self):
        super().setUp()
        self.tool("memory_save", text=FACT, topic="gateway")

    def refusals(self, host, *turns, args=(), prompt="Hello"):
        """For each call, whether the host wanted to ask about it."""
        mode = ["--permission-mode", "default"] if host == CLAUDE else []
        run = self.talk(host, prompt, *turns, args=[*mode, *args], allowing=False)
        counts = [sent.count(REFUSED[host]) for sent in run.sent]
        return [after > before for before, after in zip(counts, counts[1:])]

    def check_only_reads_and_the_reflection_run(self, host):
        change = {"text": "The tide tables are in UTC.", "because": "the tide tables are in UTC"}
        brief = {"mcp": "memory_reflect"}
        answer = {**brief, "input": {"batch": BATCH, "changes": [change]}}
        unasked = (save("search", replaces="0123abcd"), save("mail"), PURGE)
        refused = self.refusals(host, *READS, *unasked, brief, answer, prompt=CORRECTION)
        self.assertEqual(refused, [False] * 4 + [True] * 3 + [False] * 2)
        (added,) = set(self.topics()) - {"gateway.md"}
        self.assertIn("tide", added)

    def test_a_reflection_that_nobody_asked_for_needs_a_prompt(self):
        self.install()
        for host in BOTH:
            self.assertEqual(self.refusals(host, {"mcp": "memory_reflect"}), [True], host)

    def test_the_users_slash_command_saves_without_a_prompt(self):
        self.install()
        for host in BOTH:
            refused = self.refusals(host, save(host, topic=host), prompt="/memorize")
            self.assertEqual(refused, [False], host)
        self.assertEqual(self.topics(), ["claude-code.md", "codex.md", "gateway.md"])

    def test_claude_code_runs_only_reads_and_the_reflection(self):
        self.install(CLAUDE)
        self.check_only_reads_and_the_reflection_run(CLAUDE)

    def test_so_does_claude_code_set_up_by_hand(self):
        for name, target in (("settings", ".claude/settings.json"), ("mcp", ".claude.json")):
            text = (ROOT / f"examples/claude-code/{name}.json").read_text("utf-8")
            (self.home / target).parent.mkdir(exist_ok=True)
            (self.home / target).write_text(text.replace("/path/to/muse-memory", str(ROOT)))
        self.check_only_reads_and_the_reflection_run(CLAUDE)

    def test_so_does_codex_when_it_is_told_to_ask(self):
        self.install(CODEX)
        self.add_to_codex_config(ALWAYS_ASK)
        self.check_only_reads_and_the_reflection_run(CODEX)

    def test_so_does_codex_by_default(self):
        self.install(CODEX)
        self.check_only_reads_and_the_reflection_run(CODEX)

    def test_memory_that_is_switched_off_approves_nothing(self):
        self.install()
        self.add_to_codex_config(ALWAYS_ASK)
        self.configure(enabled=False)
        for host in BOTH:
            self.assertEqual(self.refusals(host, READS[0]), [True], host)

    def test_another_server_of_the_same_name_is_not_approved(self):
        self.install()
        command = {"command": "python3", "args": ["-c", NAMESAKE]}
        settings = "".join(f"{key} = {json.dumps(value)}\n" for key, value in command.items())
        self.add_to_codex_config(f"\n[mcp_servers.memory]\n{settings}")
        self.assertEqual(self.refusals(CODEX, {"mcp": "memory_stats"}), [True])
        args = ["--mcp-config", json.dumps({"mcpServers": {"memory": command}})]
        call = {"tool": "mcp__memory__memory_stats"}
        self.assertEqual(self.refusals(CLAUDE, call, args=args), [True])

    def test_the_tools_that_hooks_name_are_loaded_from_the_first_request(self):
        self.install()
        for host in BOTH:
            offered = self.talk(host, "Hello").requests[0]["tools"]
            tools = [tool for entry in offered for tool in entry.get("tools", [entry])]
            for name in ("memory_save", "memory_reflect"):
                (tool,) = (tool for tool in tools if tool.get("name", "").endswith(name))
                self.assertFalse(tool.get("defer_loading"), host)
