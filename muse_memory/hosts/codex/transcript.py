"""Codex's transcripts, which it calls rollouts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from muse_memory.hosts.event import UPDATE_FILE, Json, all_text, at, text_at
from muse_memory.hosts.transcript import Reader, prompt_payload, reply_payload, tool_payload
from muse_memory.record import parsed

_SHELL_FUNCTIONS = ("exec_command", "shell", "shell_command")


class CodexReader(Reader):
    markers = (b'"event_msg"', b'_call"', b'_call_output"')

    def directory_of(self, row: object) -> str:
        """Empty for a subagent, whose "user" is a model."""
        meta = at(row, "payload") if at(row, "type") == "session_meta" else None
        is_child = isinstance(at(meta, "source"), dict) or at(meta, "thread_source") == "subagent"
        return "" if is_child else text_at(meta, "cwd")

    def payloads(self, row: object) -> Iterator[Json]:
        payload = at(row, "payload")
        kind = text_at(payload, "type")
        if at(row, "type") == "response_item":
            yield from self._from_response(kind, payload)
        elif kind == "item_completed":
            item = at(payload, "item")
            self.calls.pop(text_at(item, "id"), None)  # its output row would repeat the item
            # Refusing ends the turn, and any reason comes as the next prompt.
            refusal = {"refusal": ""} if at(item, "status") == "declined" else {}
            yield from ({**each, **refusal} for each in _from_item(item))
        else:
            yield from _from_message(payload, text_at(payload, "message"))

    def _from_response(self, kind: str, payload: object) -> Iterator[Json]:
        """Older versions log a tool only as the model saw it: a call, and later its output."""
        call, name = text_at(payload, "call_id"), text_at(payload, "name")
        if kind == "web_search_call":
            yield tool_payload(call, "web_search", {}, "", failed=False)
        elif kind in ("function_call", "custom_tool_call"):
            given = parsed(text_at(payload, "arguments"))
            if name in _SHELL_FUNCTIONS:
                name, given = "Bash", _shell_input(at(given, "cmd") or at(given, "command"))
            elif name == "apply_patch":
                given = text_at(payload, "input") or given
            elif (server := text_at(payload, "namespace")).startswith("mcp__"):
                name = f"{server.removesuffix('__')}__{name}"
            self.calls[call] = name, given
        elif kind.endswith("_call_output") and call in self.calls:
            name, given = self.calls.pop(call)
            output, status = all_text(at(payload, "output")), None
            if name in ("Bash", "apply_patch"):
                output, status = _output_and_status(output)
            if name != "Bash" or status is not None:  # or else it is still running, or never ran
                yield tool_payload(call, name, given, output, failed=bool(status))


def _from_message(message: object, text: str) -> Iterator[Json]:
    kind, is_remark = at(message, "type"), at(message, "phase") == "commentary"
    if text and kind in ("UserMessage", "user_message"):
        yield prompt_payload(text)
    elif text and kind in ("AgentMessage", "agent_message") and not is_remark:
        yield reply_payload(text)


def _from_item(item: object) -> Iterator[Json]:
    kind, call = text_at(item, "type"), text_at(item, "id")
    failed = at(item, "status") == "failed" or bool(at(item, "exit_code"))
    if kind == "CommandExecution":
        given = _shell_input(at(item, "command"))
        yield tool_payload(call, "Bash", given, at(item, "aggregated_output"), failed=failed)
    elif kind == "FileChange" and isinstance(changes := at(item, "changes"), dict):
        kept = (path for path in changes if at(changes[path], "type") != "delete")
        patch = "\n".join(UPDATE_FILE + path for path in kept)
        yield tool_payload(call, "apply_patch", patch, at(item, "stdout"), failed=failed)
    elif kind == "McpToolCall":
        name = f"mcp__{text_at(item, 'server')}__{text_at(item, 'tool')}"
        yield tool_payload(call, name, at(item, "arguments"), at(item, "result"), failed=failed)
    elif kind == "WebSearch":
        yield tool_payload(call, "web_search", {}, "", failed=False)
    else:
        yield from _from_message(item, all_text(item))


def _shell_input(command: object) -> Json:
    words = list(map(text_at, command if isinstance(command, list) else [command]))
    is_script = len(words) > 2 and words[-2] in ("-c", "-lc", "-Command")
    return {"command": words[-1] if is_script else " ".join(words)}


def _output_and_status(text: str) -> tuple[str, int | None]:
    result = parsed(text)
    if isinstance(status := at(result, "metadata", "exit_code"), int):
        return text_at(result, "output"), status
    header, _, output = text.partition("Output:\n")
    code = re.search(r"(?m)^(?:Exit code:|Process exited with code) (-?\d{1,10})$", header)
    return (output, int(code[1])) if code else (text, None)


READER = CodexReader
