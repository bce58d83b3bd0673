"""Claude Code."""

from __future__ import annotations

import os

from muse_memory.hosts.contract import Host
from muse_memory.hosts.event import (
    BY_HAND,
    EDIT,
    INTERNAL,
    OUTSIDE,
    READ,
    SHELL,
    Event,
    at,
    list_at,
    new_lines,
    text_at,
)
from muse_memory.store import locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_AUTOMATIC_SOURCES = ("system", "loop_wakeup", "schedule_wakeup", "poll_event")
_MOST_RULE_FOLDERS = 50


class ClaudeCode(Host):
    name, label, program = "claude-code", "Claude Code", "claude"
    tools = {
        **dict.fromkeys(("Bash", "PowerShell"), SHELL),
        **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), EDIT),
        **dict.fromkeys(("Skill", "ToolSearch", "TodoWrite"), INTERNAL),
        **dict.fromkeys(("WebFetch", "WebSearch", "ReadMcpResourceTool"), OUTSIDE),
        "Read": READ,
    }
    path_keys = ("file_path", "notebook_path", "path")
    our_prefixes = ("mcp__plugin_muse-memory_memory__", BY_HAND)
    mcp_call_id = "claudecode/toolUseId"
    import_depth = 5
    keeps_transcripts = True

    def parse(self, payload: dict[str, Any]) -> Event:
        # Beside the plugin, a server that is called just "memory" is somebody else's.
        is_plugin = "CLAUDE_PLUGIN_ROOT" in os.environ
        event = self.event(payload, self.our_prefixes[:1] if is_plugin else None)
        event.start = os.environ.get("CLAUDE_PROJECT_DIR", "")  # `cwd` follows the agent's cd
        event.takes_approval |= event.name == "PreToolUse"
        return event

    def event(self, payload: dict[str, Any], prefixes: tuple[str, ...] | None = None) -> Event:
        event = super().event(payload, prefixes)
        if event.source in _AUTOMATIC_SOURCES:
            event.disown_prompt()
        response = payload.get("tool_response")
        places = (("stdout",), ("stderr",), ("file", "content"), ("result",))
        parts = [event.tool.output, *(text_at(response, *keys) for keys in places)]
        event.tool.output = "\n".join(filter(None, parts))
        if at(response, "backgroundTaskId") or at(response, "interrupted"):
            event.tool.succeeded = False
        return event

    def added_text(self, given: Any) -> str:
        edits = list_at(given, "edits") or [given]
        added = (new_lines(text_at(e, "old_string"), text_at(e, "new_string")) for e in edits)
        whole = text_at(given, "content") or text_at(given, "new_source")
        return whole or "\n".join(filter(None, added))

    def mcp_start(self, client: str, meta: dict[str, Any]) -> str | None:
        start = os.environ.get("CLAUDE_PROJECT_DIR")
        return (start or os.getcwd()) if client.startswith("claude") else None

    def project_instructions(self, folders: list[str]) -> list[str]:
        def existing(*names: str) -> list[str]:
            paths = (os.path.join(folder, *name.split("/")) for folder in folders for name in names)
            return list(filter(os.path.isfile, paths))

        own = existing("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
        rules = [
            path for folder in folders for path in _rule_files(os.path.join(folder, ".claude"))
        ]
        return (own or existing("AGENTS.md", ".claude/AGENTS.md")) + rules

    def user_instructions(self) -> list[str]:
        return [os.path.join(home(), "CLAUDE.md"), *_rule_files(home())]


def home() -> str:
    return locations.host_home("CLAUDE_CONFIG_DIR", ".claude")


def _rule_files(parent: str) -> list[str]:
    folders = zip(range(_MOST_RULE_FOLDERS), os.walk(os.path.join(parent, "rules")))
    paths = (os.path.join(folder, name) for _, (folder, _, names) in folders for name in names)
    return sorted(path for path in paths if path.endswith(".md"))


HOST = ClaudeCode()
