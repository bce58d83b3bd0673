"""Codex CLI."""

from __future__ import annotations

import os
import re

from muse_memory.hosts.contract import Host
from muse_memory.hosts.event import (
    BY_HAND,
    EDIT,
    OUTSIDE,
    SHELL,
    Event,
    at,
    first_in_each,
    last_lines,
    parsed,
    text_at,
)
from muse_memory.store import files, locations
from muse_memory.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SANDBOX_STATE = "codex/sandbox-state-meta"
_SERVER_TABLE = r"""(?ms)^[ \t]*\[mcp_servers\.["']?memory["']?\](.*?)(?=^[ \t]*\[|\Z)"""
_OUR_SERVER = r"muse[-_]memory|mcp[/\\]+server\.py"
_CONTEXT_OPENINGS = ("# Context from my IDE setup:", "# Files mentioned by the user:")


class Codex(Host):
    name, label, program = "codex", "Codex", "codex"
    tools = {
        "Bash": SHELL,
        "apply_patch": EDIT,
        **dict.fromkeys(("web_search", "webrun", "web.run", "read_mcp_resource"), OUTSIDE),
    }
    # Its terminal refuses a slash command that is not its own, and `$` opens a menu that takes Enter.
    command_prefix = "muse-memory:"
    mcp_extensions = (_SANDBOX_STATE,)
    keeps_transcripts = True

    def parse(self, payload: dict[str, Any]) -> Event:
        is_shadowed = text_at(payload, "tool_name").startswith(BY_HAND) and _has_namesake(payload)
        event = self.event(payload, () if is_shadowed else None)
        if event.name == "PostToolUse" and event.tool.kind == SHELL and event.tool.id:
            status = _exit_status(event.transcript, event.tool.id)
            event.tool.succeeded, event.tool.failed = status == 0, bool(status)
        return event

    def event(self, payload: dict[str, Any], prefixes: tuple[str, ...] | None = None) -> Event:
        event = super().event(payload, prefixes)
        event.start = event.cwd
        event.expands_commands = False
        if event.prompt.lstrip().startswith(_CONTEXT_OPENINGS):
            # The last such heading, since the selection may hold one too.
            _, *requests = re.split(r"(?m)^## My request(?: for Codex)?:", event.prompt)
            event.prompt = requests[-1].strip() if requests else ""
        if event.tool.kind == EDIT:
            event.tool.read_patch(text_at(payload, "tool_input", "command"))
        return event

    def mcp_start(self, client: str, meta: dict[str, Any]) -> str | None:
        start = _start_directory(meta)
        return start if start or client.startswith("codex") else None

    def project_instructions(self, folders: list[str]) -> list[str]:
        return first_in_each(folders, "AGENTS.override.md", "AGENTS.md")

    def user_instructions(self) -> list[str]:
        return self.project_instructions([home()])


def home() -> str:
    return locations.host_home("CODEX_HOME", ".codex")


def _has_namesake(payload: dict[str, Any]) -> bool:
    """Whether a configuration gives our server's name to another. A tool's name would not show."""
    folder, folders = text_at(payload, "cwd"), [home()]
    while os.path.isabs(folder) and folder != os.path.dirname(folder):
        folders.append(os.path.join(folder, ".codex"))
        folder = os.path.dirname(folder)
    for path in first_in_each(folders, "config.toml"):
        text = (
            decode(files.read_bytes(path, 1024 * 1024) or b"") if os.access(path, os.R_OK) else ""
        )
        for table in re.findall(_SERVER_TABLE, text):
            if re.search(r"(?m)^\s*(command|url)\s*=", table) and not re.search(_OUR_SERVER, table):
                return True
    return False


def _exit_status(transcript: str, call: str) -> int | None:
    """The payload has none, but by now the command's row is near the end of the transcript."""
    for size in (32 * 1024, 1024 * 1024):
        for line in last_lines(transcript, size):
            if call.encode() in line and b'"CommandExecution"' in line:
                item = at(parsed(line), "payload", "item")
                if at(item, "id") == call and isinstance(at(item, "exit_code"), int):
                    return int(item["exit_code"])
    return None


def _start_directory(meta: dict[str, Any]) -> str:
    """The MCP server runs in the plugin cache, so the project comes with each call."""
    url = text_at(meta, _SANDBOX_STATE, "sandboxCwd")
    if url.startswith("file:"):
        from urllib.parse import urlsplit  # costly, and no hook comes here
        from urllib.request import url2pathname

        return url2pathname(urlsplit(url).path)
    workspaces = at(meta, "x-codex-turn-metadata", "workspaces")
    return url or (str(next(iter(workspaces), "")) if isinstance(workspaces, dict) else "")


HOST = Codex()
