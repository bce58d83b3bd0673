"""Gemini CLI's transcripts. A reply's row is written again whenever one of its calls moves on."""

from __future__ import annotations

import os

from muse_memory.hosts.event import Json, all_text, at, list_at, parsed, text_at
from muse_memory.hosts.transcript import (
    Reader,
    first_lines,
    prompt_payload,
    reply_payload,
    tool_payload,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class GeminiReader(Reader):
    markers = (b'"user"', b'"gemini"')

    def start_directory(self, path: str) -> str:
        beside = os.path.join(os.path.dirname(os.path.dirname(path)), ".project_root")
        root = os.fsdecode(b"".join(first_lines(beside, 1))).rstrip("\r\n")
        return root if os.path.isabs(root) else ""

    def session_of(self, path: str) -> str:
        return text_at(parsed(b"".join(first_lines(path, 1))), "sessionId") or path

    def payloads(self, row: object) -> Iterator[Json]:
        if at(row, "type") == "gemini":
            for use in list_at(row, "toolCalls"):
                self.calls[text_at(use, "id")] = text_at(use, "name"), at(use, "args")
            if (reply := all_text(row)) and not at(row, "toolCalls"):
                yield reply_payload(reply)
        elif at(row, "type") == "user":
            results = [at(part, "functionResponse") for part in list_at(row, "content")]
            for result in filter(None, results):
                if (call := text_at(result, "id")) in self.calls:
                    said = at(result, "response")
                    response = {"llmContent": at(said, "output"), "error": at(said, "error")}
                    yield tool_payload(call, *self.calls.pop(call), response, failed=False)
            if not any(results) and (prompt := all_text(row)):
                yield prompt_payload(prompt)


READER = GeminiReader
