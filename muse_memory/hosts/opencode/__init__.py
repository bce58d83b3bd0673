"""OpenCode 1. It has no command hooks: plugin.js starts ours, and speaks the common form."""

from __future__ import annotations

import os

from muse_memory.hosts.contract import Host
from muse_memory.hosts.event import (
    EDIT,
    INTERNAL,
    OTHER,
    OUTSIDE,
    READ,
    SHELL,
    Event,
    first_in_each,
    new_lines,
    text_at,
)
from muse_memory.store import locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class OpenCode(Host):
    name, label, program = "opencode", "OpenCode", "opencode"
    tools = {
        "bash": SHELL,
        "read": READ,
        **dict.fromkeys(("edit", "write", "apply_patch"), EDIT),
        **dict.fromkeys(("skill", "todowrite"), INTERNAL),
        **dict.fromkeys(("webfetch", "websearch", "codesearch"), OUTSIDE),
        **dict.fromkeys(("plan_enter", "plan_exit"), OTHER),
    }
    path_keys = ("filePath",)
    our_prefixes = ("muse-memory_",)

    def event(self, payload: dict[str, Any], prefixes: tuple[str, ...] | None = None) -> Event:
        event = super().event(payload, prefixes)
        tool, event.start = event.tool, event.cwd
        event.expands_commands = not event.prompt.lstrip().startswith(("/", "muse-memory:"))
        if tool.name == "apply_patch":
            tool.read_patch(text_at(payload, "tool_input", "patchText"))
        if tool.kind == SHELL:
            event.cwd = os.path.join(event.cwd, text_at(payload, "tool_input", "workdir"))
            if event.name == "PostToolUse":
                status = payload.get("exit_code")  # none if it was cut short
                tool.succeeded, tool.failed = status == 0, bool(status)
        return event

    def is_mcp_tool(self, name: str) -> bool:
        return "_" in name and name not in self.tools

    def added_text(self, given: Any) -> str:
        changed = new_lines(text_at(given, "oldString"), text_at(given, "newString"))
        return text_at(given, "content") or changed

    def mcp_start(self, client: str, meta: dict[str, Any]) -> str | None:
        return os.getcwd() if client == "opencode" else None

    def project_instructions(self, folders: list[str]) -> list[str]:
        return first_in_each(folders, "AGENTS.md") or first_in_each(folders, "CLAUDE.md")

    def user_instructions(self) -> list[str]:
        fallback = os.path.join(locations.home(), ".claude", "CLAUDE.md")
        return first_in_each([home()], "AGENTS.md") or [fallback]


def home() -> str:
    return os.path.join(locations.host_home("XDG_CONFIG_HOME", ".config"), "opencode")


HOST = OpenCode()
