"""Gemini CLI's transcripts. A reply's row is written again whenever one of its calls moves on."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from muse_memory.hosts import Host
from muse_memory.hosts.event import Json, all_text, at, list_at, text_at
from muse_memory.hosts.transcript import (
    Reader,
    first_lines,
    prompt_payload,
    refusal_payload,
    reply_payload,
    tool_payload,
)
from muse_memory.record import parsed

_DENIED = "[Operation Cancelled] Reason: User denied execution."


class GeminiReader(Reader):
    markers = (b'"user"', b'"gemini"')

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._rewound: set[str] = set()
        self._denied: set[str] = set()

    def look_ahead(self, lines: Iterable[bytes]) -> None:
        """The user rewinds to a prompt. What Gemini itself drops, as in a compression, still happened."""
        ids: list[str] = []
        prompts = set()
        for line in lines:
            if found := re.match(rb'\{"(id|\$rewindTo)": ?"([\w-]+)"', line):
                name = found[2].decode()
                if found[1] == b"id":
                    ids.append(name)
                    if b'"user"' in line[:200] and b'"functionResponse"' not in line:
                        prompts.add(name)
                elif name in prompts:
                    self._rewound.update(ids[ids.index(name) :])

    def start_directory(self, path: str) -> str:
        beside = os.path.join(os.path.dirname(os.path.dirname(path)), ".project_root")
        root = os.fsdecode(b"".join(first_lines(beside, 1))).rstrip("\r\n")
        return root if os.path.isabs(root) else ""

    def session_of(self, path: str) -> str:
        return text_at(parsed(b"".join(first_lines(path, 1))), "sessionId") or path

    def payloads(self, row: object) -> Iterator[Json]:
        if text_at(row, "id") in self._rewound:
            return
        if at(row, "type") == "gemini":
            for use in list_at(row, "toolCalls"):
                call, name, given = text_at(use, "id"), text_at(use, "name"), at(use, "args")
                if not _was_denied(use):
                    self.calls[call] = name, given
                elif call not in self._denied:
                    self._denied.add(call)
                    self.calls.pop(call, None)
                    yield refusal_payload(call, name, given)  # it asks for no reason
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
                # A command's row has its template too. Hooks are given ours as they are.
                typed = all_text(at(row, "displayContent"))
                is_command = typed.startswith("/") and not prompt.startswith("The user ran /muse-")
                yield prompt_payload(typed if is_command else prompt)


def _was_denied(use: object) -> bool:
    errors = (at(part, "functionResponse", "response", "error") for part in list_at(use, "result"))
    return at(use, "status") == "cancelled" and _DENIED in errors


READER = GeminiReader
