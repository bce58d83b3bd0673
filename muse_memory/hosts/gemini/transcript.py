"""Gemini CLI's transcripts. A reply's row is written again whenever one of its calls moves on."""

from __future__ import annotations

import os

from muse_memory.hosts.event import (
    Event,
    all_text,
    at,
    list_at,
    parsed,
    prompt_payload,
    text_at,
    tool_payload,
)
from muse_memory.hosts.gemini import HOST, home
from muse_memory.hosts.transcript import Reader, first_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.hosts.transcript import Calls


class GeminiReader(Reader):
    markers = (b'"user"', b'"gemini"')
    patterns = ("tmp/*/chats/session-*.jsonl",)  # a subagent's lies a folder deeper

    def folder(self) -> str:
        return home()

    def directory_beside(self, path: str) -> str:
        return first_line(os.path.join(os.path.dirname(os.path.dirname(path)), ".project_root"))

    def session_of(self, path: str) -> str:
        return text_at(parsed(first_line(path)), "sessionId") or path

    def events(self, row: Any, calls: Calls) -> list[Event]:
        found: list[dict[str, Any]] = []
        if at(row, "type") == "gemini":
            for call in list_at(row, "toolCalls"):
                calls[text_at(call, "id")] = text_at(call, "name"), at(call, "args")
            if (reply := all_text(row)) and not at(row, "toolCalls"):
                found.append({"hook_event_name": "Stop", "prompt_response": reply})
        elif at(row, "type") == "user":
            results = list(
                filter(None, (at(p, "functionResponse") for p in list_at(row, "content")))
            )
            for result in results:
                if (call := text_at(result, "id")) in calls:
                    said = at(result, "response")
                    response = {"llmContent": at(said, "output"), "error": at(said, "error")}
                    found.append(tool_payload(call, *calls.pop(call), response, failed=False))
            if not results and (prompt := all_text(row)):
                found.append(prompt_payload(prompt))
        return [HOST.event(payload) for payload in found]


READER = GeminiReader()
