"""Codex's transcripts, which it calls rollouts."""

from __future__ import annotations

import re

from muse_memory.hosts.codex import HOST, home
from muse_memory.hosts.event import (
    UPDATE_FILE,
    Event,
    all_text,
    at,
    parsed,
    prompt_payload,
    reply_payload,
    text_at,
    tool_payload,
)
from muse_memory.hosts.transcript import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.hosts.transcript import Calls

_SHELL_FUNCTIONS = ("exec_command", "shell", "shell_command")


class CodexReader(Reader):
    markers = (b'"event_msg"', b'_call"', b'_call_output"')
    patterns = ("sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl")

    def folder(self) -> str:
        return home()

    def directory_of(self, row: Any) -> str:
        """Empty for a subagent, whose "user" is a model."""
        meta = at(row, "payload") if at(row, "type") == "session_meta" else None
        is_child = isinstance(at(meta, "source"), dict) or at(meta, "thread_source") == "subagent"
        return "" if is_child else text_at(meta, "cwd")

    def events(self, row: Any, calls: Calls) -> list[Event]:
        payload = at(row, "payload")
        kind = text_at(payload, "type")
        if at(row, "type") == "response_item":
            found = _from_response(kind, payload, calls)
        elif kind == "item_completed":
            calls.pop(text_at(payload, "item", "id"), None)  # its output row would repeat the item
            found = _from_item(at(payload, "item"))
        else:
            found = _from_message(kind, text_at(payload, "message"), payload)
        return [HOST.event(found)] if found else []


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
        given = {"command": "\n".join(UPDATE_FILE + path for path in kept)}
        return tool_payload(call, "apply_patch", given, at(item, "stdout"), failed=failed)
    if kind == "McpToolCall":
        name = f"mcp__{text_at(item, 'server')}__{text_at(item, 'tool')}"
        return tool_payload(call, name, at(item, "arguments"), at(item, "result"), failed=failed)
    if kind == "WebSearch":
        return tool_payload(call, "web_search", {}, "", failed=False)
    return _from_message(kind, all_text(item), item)


def _from_response(kind: str, payload: Any, calls: Calls) -> dict[str, Any] | None:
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


READER = CodexReader()
