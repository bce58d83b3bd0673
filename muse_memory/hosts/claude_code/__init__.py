"""Claude Code."""

from __future__ import annotations

import os
import re

from muse_memory.hosts import Host
from muse_memory.hosts.event import BY_HAND, SHELL, Event, Json, at, list_at, text_at
from muse_memory.store import locations

_AUTOMATIC_SOURCES = ("system", "loop_wakeup", "schedule_wakeup", "poll_event")
_REFUSED = (
    "The user doesn't want",
    "Permission to use ",
    "Permission for this tool use was denied",
)
# On the first line, and not after "Permission to use", which goes on to quote the command.
_REASON = r"(?:The user doesn't want|Permission for this)[^\n]* [Tt]he user said:\n"
_MOST_RULE_FOLDERS = 50


class ClaudeCode(Host):
    name, label, program = "claude-code", "Claude Code", "claude"
    resume = "--resume {}"
    headless = ("-p", "--tools", "", "--strict-mcp-config", "--no-session-persistence")
    shell_tools = ("Bash", "PowerShell")
    edit_tools = ("Edit", "MultiEdit", "Write", "NotebookEdit")
    web_tools = ("WebFetch", "WebSearch", "ReadMcpResourceTool")
    internal_tools = ("Skill", "ToolSearch", "TodoWrite")
    path_keys = ("file_path", "notebook_path", "path")
    our_prefixes = ("mcp__plugin_muse-memory_memory__", BY_HAND)
    mcp_call_id = "claudecode/toolUseId"
    plugin_variable = "CLAUDE_PLUGIN_ROOT"
    shell_variable = "CLAUDECODE"
    import_depth = 5
    transcripts = ("projects/*/*.jsonl",)

    def home(self) -> str:
        return locations.host_home("CLAUDE_CONFIG_DIR", ".claude")

    def parse(self, payload: Json) -> Event:
        event = super().parse(payload)
        event.start = os.environ.get("CLAUDE_PROJECT_DIR", "")  # `cwd` follows the agent's cd
        event.takes_approval |= event.name == "PreToolUse"
        return event

    def event(self, payload: Json) -> Event:
        event = super().event(payload)
        if event.source in _AUTOMATIC_SOURCES:
            event.disown_prompt()
        response = payload.get("tool_response")
        places = (("stdout",), ("stderr",), ("file", "content"), ("result",))
        parts = [event.tool.output, *(text_at(response, *keys) for keys in places)]
        event.tool.output = "\n".join(filter(None, parts))
        if at(response, "backgroundTaskId") or at(response, "interrupted"):
            event.tool.succeeded = False
        tool = event.tool
        # A command's error opens with its status. Another server's could be worded as anything.
        is_free_text = tool.is_outside and tool.kind != SHELL
        if tool.failed and tool.output.startswith(_REFUSED) and not is_free_text:
            said = re.match(_REASON, tool.output)
            tool.refuse(tool.output[said.end() :].partition("\n\nNote: ")[0] if said else "")
        return event

    def added_text(self, given: object) -> str:
        added = map(super().added_text, list_at(given, "edits") or [given])
        return text_at(given, "new_source") or "\n".join(filter(None, added))

    def mcp_start(self, client: str, meta: Json) -> str | None:
        start = os.environ.get("CLAUDE_PROJECT_DIR")
        return (start or os.getcwd()) if client.startswith("claude") else None

    def project_instructions(self, folders: list[str]) -> list[str]:
        def existing(*names: str) -> list[str]:
            paths = (os.path.join(folder, *name.split("/")) for folder in folders for name in names)
            return list(filter(os.path.isfile, paths))

        own = existing("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
        rules = [path for each in folders for path in _rule_files(os.path.join(each, ".claude"))]
        return (own or existing("AGENTS.md", ".claude/AGENTS.md")) + rules

    def user_instructions(self) -> list[str]:
        return [os.path.join(self.home(), "CLAUDE.md"), *_rule_files(self.home())]


def _rule_files(parent: str) -> list[str]:
    folders = zip(range(_MOST_RULE_FOLDERS), os.walk(os.path.join(parent, "rules")))
    paths = (os.path.join(folder, name) for _, (folder, _, names) in folders for name in names)
    return sorted(path for path in paths if path.endswith(".md"))


HOST = ClaudeCode()
