"""Claude Code."""

from __future__ import annotations

import os

from muse_memory.hosts.event import (
    ASSISTANT,
    EDIT,
    INTERNAL,
    READ,
    SHELL,
    USER,
    Event,
    all_text,
    at,
    text_at,
)
from muse_memory.store import locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME, LABEL, PROGRAM = "claude-code", "Claude Code", "claude"
ROW_MARKERS = (b'"user"', b'"assistant"')
_TOOL_KINDS = {
    **dict.fromkeys(("Bash", "PowerShell"), SHELL),
    **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), EDIT),
    **dict.fromkeys(("Skill", "ToolSearch", "TodoWrite"), INTERNAL),
    "Read": READ,
}


def home() -> str:
    return locations.host_home("CLAUDE_CONFIG_DIR", ".claude")


def start_directory() -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR", "")


def parse(payload: dict[str, Any]) -> Event:
    event = Event(NAME, payload, _TOOL_KINDS)
    event.start = start_directory()  # `cwd` follows the agent's cd
    response = payload.get("tool_response")
    places = (("stdout",), ("stderr",), ("file", "content"), ("result",))
    parts = [event.tool.output, *(text_at(response, *keys) for keys in places)]
    event.tool.output = "\n".join(filter(None, parts))
    if at(response, "backgroundTaskId") or at(response, "interrupted"):
        event.tool.succeeded = False
    return event


def transcript_of(event: Event) -> str:
    return event.transcript


def transcripts() -> list[str]:
    from muse_memory.hosts.transcript import found_under

    return found_under(home(), "projects/*/*.jsonl")


def directory_of(row: Any) -> str:
    return text_at(row, "cwd")


def tool_outputs(row: Any) -> list[str]:
    content = at(row, "message", "content") if at(row, "type") == "user" else None
    blocks = content if isinstance(content, list) else []
    return [all_text(block) for block in blocks if at(block, "type") == "tool_result"]


def messages(row: Any) -> list[tuple[str, str]]:
    kind = at(row, "type")
    if kind not in ("user", "assistant"):
        return []
    if any(at(row, flag) for flag in ("isMeta", "isCompactSummary", "isSidechain")):
        return []
    text = all_text(at(row, "message"))
    if text.startswith(("<command-", "<local-command-")):
        return []
    if at(row, "message", "stop_reason") == "tool_use":  # a remark between tool calls
        return []
    return [(USER if kind == "user" else ASSISTANT, text)]
