"""Codex CLI."""

from __future__ import annotations

from muse_memory import quick_json
from muse_memory.hosts.event import ASSISTANT, EDIT, SHELL, USER, Event, all_text, at, text_at
from muse_memory.store import locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME, LABEL, PROGRAM = "codex", "Codex", "codex"
ROW_MARKERS = (b'"UserMessage"', b'"AgentMessage"')
# Its terminal refuses a slash command that is not its own, and `$` opens a menu that takes Enter.
COMMAND_PREFIX = "muse-memory:"
SANDBOX_STATE = "codex/sandbox-state-meta"
_TOOL_KINDS = {"Bash": SHELL, "apply_patch": EDIT}
_PATCHED = ("*** Update File: ", "*** Add File: ")


def home() -> str:
    return locations.host_home("CODEX_HOME", ".codex")


def parse(payload: dict[str, Any]) -> Event:
    event = Event(NAME, payload, _TOOL_KINDS)
    event.start = event.cwd
    event.expands_commands = False
    if event.tool.kind == EDIT:
        patch = text_at(payload, "tool_input", "command").split("\n")
        event.tool.paths = [line.partition(": ")[2] for line in patch if line.startswith(_PATCHED)]
    if event.tool.kind == SHELL and event.tool.id:
        status = _exit_status(event.transcript, event.tool.id)
        event.tool.succeeded, event.tool.failed = status == 0, bool(status)
    return event


def _exit_status(transcript: str, call: str) -> int | None:
    """The payload has none, but by now the command's row is near the end of the transcript."""
    from muse_memory.hosts.transcript import last_lines

    try:
        for size in (32 * 1024, 1024 * 1024):
            for line in last_lines(transcript, size):
                if call.encode() in line and b'"CommandExecution"' in line:
                    item = at(quick_json.loads(line), "payload", "item")
                    if at(item, "id") == call and isinstance(at(item, "exit_code"), int):
                        return int(item["exit_code"])
    except (ValueError, RecursionError):
        pass  # the row is still being written
    return None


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


def transcripts() -> list[str]:
    from muse_memory.hosts.transcript import found_under

    return found_under(home(), "sessions/*/*/*/rollout-*.jsonl")


def directory_of(row: Any) -> str:
    """Empty for a subagent, whose "user" is a model."""
    meta = at(row, "payload") if at(row, "type") == "session_meta" else None
    is_child = isinstance(at(meta, "source"), dict) or at(meta, "thread_source") == "subagent"
    return "" if is_child else text_at(meta, "cwd")


def tool_outputs(row: Any) -> list[str]:
    item = at(row, "payload", "item") if at(row, "payload", "type") == "item_completed" else None
    if at(item, "type") not in ("CommandExecution", "FileChange", "McpToolCall"):
        return []
    return [text_at(item, "aggregated_output") or all_text(at(item, "result"))]


def messages(row: Any) -> list[tuple[str, str]]:
    if at(row, "type") != "event_msg" or at(row, "payload", "type") != "item_completed":
        return []
    item = at(row, "payload", "item")
    role = {"UserMessage": USER, "AgentMessage": ASSISTANT}.get(text_at(item, "type"))
    return [(role, all_text(item))] if role and at(item, "phase") != "commentary" else []
