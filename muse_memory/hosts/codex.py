"""Codex CLI."""

from __future__ import annotations

import os
import re

from muse_memory.hosts.event import (
    BY_HAND,
    EDIT,
    OUTSIDE,
    SHELL,
    Event,
    all_text,
    at,
    first_in_each,
    parsed,
    prompt_payload,
    reply_payload,
    text_at,
    tool_payload,
)
from muse_memory.store import files, locations
from muse_memory.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME, LABEL, PROGRAM = "codex", "Codex", "codex"
# Its terminal refuses a slash command that is not its own, and `$` opens a menu that takes Enter.
COMMAND_PREFIX = "muse-memory:"
SANDBOX_STATE = "codex/sandbox-state-meta"
EVENT_MARKERS = (b'"event_msg"', b'_call"', b'_call_output"')
IMPORT_DEPTH = 0
_TOOL_KINDS = {
    "Bash": SHELL,
    "apply_patch": EDIT,
    **dict.fromkeys(("web_search", "webrun", "web.run", "read_mcp_resource"), OUTSIDE),
}
_SERVER_TABLE = r"""(?ms)^[ \t]*\[mcp_servers\.["']?memory["']?\](.*?)(?=^[ \t]*\[|\Z)"""
_OUR_SERVER = r"muse[-_]memory|mcp[/\\]+server\.py"
_SHELL_FUNCTIONS = ("exec_command", "shell", "shell_command")
_CONTEXT_OPENINGS = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_TRANSCRIPTS = ("sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl")
_PATCHED = ("*** Update File: ", "*** Add File: ")


def home() -> str:
    return locations.host_home("CODEX_HOME", ".codex")


def parse(payload: dict[str, Any]) -> Event:
    is_shadowed = text_at(payload, "tool_name").startswith(BY_HAND) and _has_namesake(payload)
    event = _event(payload, () if is_shadowed else (BY_HAND,))
    if event.name == "PostToolUse" and event.tool.kind == SHELL and event.tool.id:
        status = _exit_status(event.transcript, event.tool.id)
        event.tool.succeeded, event.tool.failed = status == 0, bool(status)
    return event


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


def _event(payload: dict[str, Any], prefixes: tuple[str, ...] = (BY_HAND,)) -> Event:
    event = Event(NAME, payload, _TOOL_KINDS, prefixes)  # a plugin's tools have no other prefix
    event.start = event.cwd
    event.expands_commands = False
    if event.prompt.lstrip().startswith(_CONTEXT_OPENINGS):
        # The last such heading, since the selection may hold one too.
        _, *requests = re.split(r"(?m)^## My request(?: for Codex)?:", event.prompt)
        event.prompt = requests[-1].strip() if requests else ""
    if event.tool.kind == EDIT:
        patch = text_at(payload, "tool_input", "command").split("\n")
        event.tool.paths = [line.partition(": ")[2] for line in patch if line.startswith(_PATCHED)]
    return event


def _exit_status(transcript: str, call: str) -> int | None:
    """The payload has none, but by now the command's row is near the end of the transcript."""
    from muse_memory.hosts.transcript import last_lines

    for size in (32 * 1024, 1024 * 1024):
        for line in last_lines(transcript, size):
            if call.encode() in line and b'"CommandExecution"' in line:
                item = at(parsed(line), "payload", "item")
                if at(item, "id") == call and isinstance(at(item, "exit_code"), int):
                    return int(item["exit_code"])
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


def project_instructions(folders: list[str]) -> list[str]:
    return first_in_each(folders, "AGENTS.override.md", "AGENTS.md")


def user_instructions() -> list[str]:
    return project_instructions([home()])


def transcript_of(event: Event) -> str:
    return event.transcript


def transcripts(suffix: str = "") -> list[str]:
    from muse_memory.hosts.transcript import found_under

    return [path for pattern in _TRANSCRIPTS for path in found_under(home(), pattern + suffix)]


def compressed_transcripts() -> list[str]:
    return transcripts(".zst")


def directory_of(row: Any) -> str:
    """Empty for a subagent, whose "user" is a model."""
    meta = at(row, "payload") if at(row, "type") == "session_meta" else None
    is_child = isinstance(at(meta, "source"), dict) or at(meta, "thread_source") == "subagent"
    return "" if is_child else text_at(meta, "cwd")


def events(row: Any, calls: dict[str, tuple[str, Any]]) -> list[Event]:
    payload = at(row, "payload")
    kind = text_at(payload, "type")
    if at(row, "type") == "response_item":
        found = _from_response(kind, payload, calls)
    elif kind == "item_completed":
        calls.pop(text_at(payload, "item", "id"), None)  # its output row would repeat the item
        found = _from_item(at(payload, "item"))
    else:
        found = _from_message(kind, text_at(payload, "message"), payload)
    return [_event(found)] if found else []


def _from_message(kind: str, text: str, message: Any) -> dict[str, Any] | None:
    if text and kind in ("UserMessage", "user_message"):
        return prompt_payload(text)
    if text and kind in ("AgentMessage", "agent_message") and at(message, "phase") != "commentary":
        return reply_payload(text)
    return None


def _from_item(item: Any) -> dict[str, Any] | None:
    kind, call = text_at(item, "type"), text_at(item, "id")
    failed = at(item, "status") == "failed" or bool(at(item, "exit_code"))
    if at(item, "status") == "declined":
        return None
    if kind == "CommandExecution":
        given = {"command": _command_line(at(item, "command"))}
        return tool_payload(call, "Bash", given, at(item, "aggregated_output"), failed=failed)
    if kind == "FileChange" and isinstance(changes := at(item, "changes"), dict):
        kept = (path for path in changes if at(changes[path], "type") != "delete")
        given = {"command": "\n".join(_PATCHED[0] + path for path in kept)}
        return tool_payload(call, "apply_patch", given, at(item, "stdout"), failed=failed)
    if kind == "McpToolCall":
        name = f"mcp__{text_at(item, 'server')}__{text_at(item, 'tool')}"
        return tool_payload(call, name, at(item, "arguments"), at(item, "result"), failed=failed)
    if kind == "WebSearch":
        return tool_payload(call, "web_search", {}, "", failed=False)
    return _from_message(kind, all_text(item), item)


def _from_response(
    kind: str, payload: Any, calls: dict[str, tuple[str, Any]]
) -> dict[str, Any] | None:
    """Older versions log a tool only as the model saw it: a call, and later its output."""
    call, name = text_at(payload, "call_id"), text_at(payload, "name")
    if kind == "web_search_call":
        return tool_payload(call, "web_search", {}, "", failed=False)
    if kind in ("function_call", "custom_tool_call"):
        given = parsed(text_at(payload, "arguments"))
        if name in _SHELL_FUNCTIONS:
            name, given = (
                "Bash",
                {"command": _command_line(at(given, "cmd") or at(given, "command"))},
            )
        elif name == "apply_patch":
            given = {"command": text_at(payload, "input") or text_at(given, "input")}
        elif (server := text_at(payload, "namespace")).startswith("mcp__"):
            name = f"{server.removesuffix('__')}__{name}"
        calls[call] = name, given
    elif kind.endswith("_call_output") and call in calls:
        name, given = calls.pop(call)
        output, status = all_text(at(payload, "output")), None
        if name in ("Bash", "apply_patch"):
            output, status = _output_and_status(output)
        if name != "Bash" or status is not None:  # or else it is still running, or never ran
            return tool_payload(call, name, given, output, failed=bool(status))
    return None


def _command_line(command: Any) -> str:
    if not isinstance(command, list):
        return text_at(command)
    words = [text_at(word) for word in command]
    is_script = len(words) > 2 and words[-2] in ("-c", "-lc", "-Command")
    return words[-1] if is_script else " ".join(words)


def _output_and_status(text: str) -> tuple[str, int | None]:
    result = parsed(text)
    if isinstance(status := at(result, "metadata", "exit_code"), int):
        return text_at(result, "output"), status
    header, _, output = text.partition("Output:\n")
    code = re.search(r"(?m)^(?:Exit code:|Process exited with code) (-?\d{1,10})$", header)
    return (output, int(code[1])) if code else (text, None)
