"""Codex CLI."""

from __future__ import annotations

from muse_memory.hosts.event import ASSISTANT, EDIT, SHELL, USER, Event, all_text, at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME, LABEL, PROGRAM = "codex", "Codex", "codex"
ROW_MARKERS = (b'"UserMessage"', b'"AgentMessage"')
SANDBOX_STATE = "codex/sandbox-state-meta"
_TOOL_KINDS = {"Bash": SHELL, "apply_patch": EDIT}
_PATCHED = ("*** Update File: ", "*** Add File: ")


def parse(payload: dict[str, Any]) -> Event:
    event = Event(NAME, payload, _TOOL_KINDS)
    event.start = event.cwd
    event.expands_commands = False
    if event.tool.kind == EDIT:
        patch = text_at(payload, "tool_input", "command").split("\n")
        event.tool.paths = [line.partition(": ")[2] for line in patch if line.startswith(_PATCHED)]
    return event


def start_directory(meta: dict[str, Any]) -> str:
    """The MCP server runs in the plugin cache, so the project comes with each call."""
    url = text_at(meta, SANDBOX_STATE, "sandboxCwd")
    if url.startswith("file:"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        return url2pathname(urlsplit(url).path)
    workspaces = at(meta, "x-codex-turn-metadata", "workspaces")
    return url or (str(next(iter(workspaces), "")) if isinstance(workspaces, dict) else "")


def transcript_of(event: Event) -> str:
    return event.transcript


def messages(row: Any) -> list[tuple[str, str]]:
    if at(row, "type") != "event_msg" or at(row, "payload", "type") != "item_completed":
        return []
    item = at(row, "payload", "item")
    role = {"UserMessage": USER, "AgentMessage": ASSISTANT}.get(text_at(item, "type"))
    return [(role, all_text(item))] if role and at(item, "phase") != "commentary" else []
