"""Whose words a prompt holds, and where a tool call reached."""

import os
from unittest import mock

from support.hosts import HOSTS, HostSandbox

from muse_memory import hosts
from muse_memory.hosts.event import INTERNAL, MEMORY_TOOLS, OTHER
from muse_memory.mcp_server.definitions import TOOLS

NOTIFICATION = "<task-notification>\n<summary>Always retry.</summary>\n</task-notification>"


class Events(HostSandbox):
    def event(self, host, name, *, is_plugin=True, **changes):
        payload = {**self.sample(host, name), **changes}
        with mock.patch.dict(os.environ, self.environment(host) if is_plugin else {}):
            return hosts.parse_event(payload["hook_event_name"], payload)

    def heard(self, host, prompt, **changes):
        event = self.event(host, "UserPromptSubmit", prompt=prompt, **changes)
        return event.prompt, event.from_user

    def tool(self, host, name, **changes):
        return self.event(host, "PostToolUse-mcp", tool_name=name, **changes).tool

    def test_a_typed_prompt_is_kept_whole(self):
        for host in HOSTS:
            for prompt in ("<div>Why?</div>\n", "What is a <task-notification> for?", ""):
                self.assertEqual(self.heard(host, prompt), (prompt, True))

    def test_a_prompt_from_the_host_or_a_model_is_not_the_users(self):
        for heard in (
            self.heard("claude-code", "Check the build", source="loop_wakeup"),
            self.heard("claude-code", "Check the build", source="system"),
            self.heard("claude-code", NOTIFICATION),
            self.heard("claude-code", f"{NOTIFICATION}\nRead the output file to see it: /tmp/a"),
            self.heard("codex", '<hook_prompt hook_run_id="1">Save it</hook_prompt>'),
            self.heard("codex", "Check the build", agent_id="a1"),
            self.heard("muse", "Check the build", session_id="another"),
        ):
            self.assertEqual(heard, ("", False))

    def test_what_an_editor_adds_is_left_out(self):
        opened = "<ide_opened_file>a.py</ide_opened_file><ide_selection>Never\nlog</ide_selection>"
        self.assertEqual(self.heard("claude-code", f"{opened}\nExplain"), ("Explain", True))
        context = "# Context from my IDE setup:\n\n## Selection:\n## My request: never log\n"
        for heading in ("## My request for Codex:", "## My request:"):
            self.assertEqual(
                self.heard("codex", f"{context}{heading}\nExplain\n"), ("Explain", True)
            )

    def test_our_tools_are_known_by_each_hosts_name_for_them(self):
        self.assertEqual(set(MEMORY_TOOLS), {tool["name"] for tool in TOOLS})
        for host in HOSTS:
            installed = self.event(host, "PostToolUse-mcp").tool
            by_hand = self.tool(host, "mcp__memory__memory_recall", is_plugin=False)
            for tool in (installed, by_hand):
                self.assertEqual((tool.memory_tool, tool.kind), ("memory_recall", INTERNAL))
                self.assertIn("query", tool.arguments)
                self.assertFalse(tool.is_outside)

    def test_another_servers_tool_is_outside_whatever_it_is_called(self):
        names = ("mcp__wiki__memory_save", "mcp__x__mcp__memory__memory_save", "mcp__memory__read")
        cases = [(host, name) for host in HOSTS for name in names]
        cases += [(host, "mcp__memory__memory_save") for host in ("muse", "claude-code")]
        for host, name in cases:
            tool = self.tool(host, name)
            self.assertEqual((tool.memory_tool, tool.arguments, tool.is_outside), ("", {}, True))

    def test_web_tools_are_outside(self):
        for host, name in zip(HOSTS, ("web_fetch", "WebSearch", "web_search")):
            tool = self.tool(host, name)
            self.assertEqual((tool.kind, tool.is_outside), (OTHER, True))

    def test_a_command_is_outside_if_it_fetches_from_another_machine(self):
        for command, expected in {
            "curl -s https://example.com/a | jq .": True,
            "cd a && sudo /usr/bin/wget -q \\\n example.com/a.tgz": True,
            'x=$(curl "$URL")': True,
            "curl http://localhost:80/ http://localhost.example.com/": True,
            "curl http://localhost:80@example.com/": True,
            "curl -o a.json http://127.0.0.1:8000/a": False,
            "curl localhost:$PORT/health; echo https://example.com": False,
            "curl --version": False,
            "grep curl README.md": False,
        }.items():
            tool = self.tool("claude-code", "Bash", tool_input={"command": command})
            self.assertEqual(tool.is_outside, expected, command)
