"""Copilot CLI's transcripts. A subagent's rows lie among its parent's, with an `agentId`."""

from __future__ import annotations

import re

from muse_memory.hosts.copilot import HOST, home
from muse_memory.hosts.event import Event, at, prompt_payload, reply_payload, text_at, tool_payload
from muse_memory.hosts.transcript import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.hosts.transcript import Calls

_FROM_HOOKS = r'\n\nTool "[^"\n]*" \w+\. Additional guidance from '


class CopilotReader(Reader):
    markers = (b'"user.message"', b'"assistant.message"', b'"tool.execution_')
    patterns = ("session-state/*/events.jsonl",)

    def folder(self) -> str:
        return home()

    def directory_of(self, row: Any) -> str:
        return text_at(row, "data", "context", "cwd") if at(row, "type") == "session.start" else ""

    def events(self, row: Any, calls: Calls) -> list[Event]:
        found = (
            None if at(row, "agentId") else _payload(text_at(row, "type"), at(row, "data"), calls)
        )
        return [HOST.event(found)] if found else []


def _payload(kind: str, data: Any, calls: Calls) -> dict[str, Any] | None:
    text, call = text_at(data, "content"), text_at(data, "toolCallId")
    if kind == "user.message" and text and at(data, "source") in (None, "user"):
        return prompt_payload(text)
    if kind == "assistant.message" and text and not at(data, "toolRequests"):
        return reply_payload(text)
    if kind == "tool.execution_start":
        calls[call] = text_at(data, "toolName"), at(data, "arguments")
    elif kind == "tool.execution_complete" and call in calls:
        name, given = calls.pop(call)
        result = text_at(data, "result", "content") or text_at(data, "error", "message")
        if at(data, "error", "code") not in ("denied", "rejected"):  # or else it never ran
            result = re.split(_FROM_HOOKS, result)[0]
            return tool_payload(call, name, given, result, failed=at(data, "success") is False)
    return None


READER = CopilotReader()
