"""OpenCode 1 and 2. It has no command hooks: plugin.js starts ours, and speaks the common form."""

from __future__ import annotations

import os
import re

from muse_memory.hosts import Host, first_in_each
from muse_memory.hosts.event import SHELL, Event, Json, text_at
from muse_memory.store import locations


class OpenCode(Host):
    name, label, program = "opencode", "OpenCode", "opencode"
    resume = "--session {}"
    shell_tools = ("bash", "shell")
    read_tools = ("read",)
    edit_tools = ("edit", "write", "apply_patch", "patch")
    web_tools = ("webfetch", "websearch", "codesearch", "execute")  # which calls any server
    internal_tools = ("skill", "todowrite")
    path_keys = ("filePath", "path")
    edit_keys = ("content", "oldString", "newString")
    our_prefixes = ("muse-memory_",)
    mcp_clients = ("opencode",)
    shell_variable = "OPENCODE"
    cwd_is_start = True

    def home(self) -> str:
        return os.path.join(locations.host_home("XDG_CONFIG_HOME", ".config"), "opencode")

    def parse(self, payload: Json) -> Event:
        event = super().parse(payload)
        if name := text_at(payload, "command", "name"):
            arguments = _typed(text_at(payload, "command", "arguments"))
            event.was_typed_as(f"/{name.replace('/', ':')} {arguments}".strip())
        elif event.prompt and _is_version_2():
            from muse_memory.hosts.opencode.commands import typed

            event.was_typed_as(typed(event.prompt, self.home(), event.cwd))
        return event

    def event(self, payload: Json) -> Event:
        event = super().event({**payload, "prompt": _typed(text_at(payload, "prompt"))})
        event.expands_commands = not event.prompt.lstrip().startswith(("/", "muse-memory:"))
        if event.tool.kind == SHELL:
            event.cwd = os.path.join(event.cwd, text_at(payload, "tool_input", "workdir"))
            if event.name == "PostToolUse":
                event.tool.set_exit_status(payload.get("exit_code"))
        return event

    def is_mcp_tool(self, name: str) -> bool:
        return "_" in name and name not in ("plan_enter", "plan_exit")

    def project_instructions(self, folders: list[str]) -> list[str]:
        return first_in_each(folders, "AGENTS.md") or _claude_files(folders)

    def user_instructions(self) -> list[str]:
        fallback = [os.path.join(locations.home(), ".claude")]
        return first_in_each([self.home()], "AGENTS.md") or _claude_files(fallback)


def _typed(prompt: str) -> str:
    """`opencode run` quotes each argument that has a space, and nothing is learned from a quotation."""
    quoted = r'"((?:[^"\\]|\\"|\\(?!"))+)"'
    if prompt.startswith('"') and re.fullmatch(f"{quoted}(?: {quoted})*", prompt):
        return " ".join(re.findall(quoted, prompt)).replace('\\"', '"')
    return prompt


def _is_version_2() -> bool:
    """plugin.js says which one has started us."""
    return os.environ.get("MUSE_MEMORY_OPENCODE") == "2"


def _claude_files(folders: list[str]) -> list[str]:
    """Only version 1 falls back on these."""
    return [] if _is_version_2() else first_in_each(folders, "CLAUDE.md")


HOST = OpenCode()
