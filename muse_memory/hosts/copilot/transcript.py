"""Copilot CLI's transcripts. A subagent's rows lie among its parent's, with an `agentId`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from muse_memory.hosts.copilot import SHELL_READERS, has_ended
from muse_memory.hosts.copilot.shells import running_in
from muse_memory.hosts.event import Json, at, text_at
from muse_memory.hosts.transcript import (
    Reader,
    prompt_payload,
    refusal_payload,
    reply_payload,
    tool_payload,
)

_FROM_HOOKS = r'\n\nTool "[^"\n]*" \w+\. Additional guidance from '


class CopilotReader(Reader):
    markers = (
        b'"user.message"',
        b'"assistant.message"',
        b'"tool.execution_',
        b'"permission.completed"',
    )

    def directory_of(self, row: object) -> str:
        return text_at(row, "data", "context", "cwd") if at(row, "type") == "session.start" else ""

    def payloads(self, row: object) -> Iterator[Json]:
        kind, data = "" if at(row, "agentId") else at(row, "type"), at(row, "data")
        text, call = text_at(data, "content"), text_at(data, "toolCallId")
        if kind == "user.message" and text and at(data, "source") in (None, "user"):
            yield prompt_payload(text)
        elif kind == "assistant.message" and text and not at(data, "toolRequests"):
            yield reply_payload(text)
        elif kind == "tool.execution_start":
            self.calls[call] = text_at(data, "toolName"), at(data, "arguments")
        elif kind == "permission.completed" and call in self.calls:
            answer = at(data, "result")
            is_users = at(data, "decisionSource") == "human_response"
            is_no = is_users and at(answer, "kind") == "denied-interactively-by-user"
            if is_no or at(answer, "kind") == "cancelled":
                yield refusal_payload(call, *self.calls.pop(call), text_at(answer, "feedback"))
        elif kind == "tool.execution_complete" and call in self.calls:
            name, given = self.calls.pop(call)
            result = text_at(data, "result", "content") or text_at(data, "error", "message")
            if at(data, "error", "code") not in ("denied", "rejected"):  # or else it never ran
                result = re.split(_FROM_HOOKS, result)[0]
                if name in self.host.shell_tools and (shell := running_in(result)):
                    self.calls[f"shell {shell}"] = name, given
                elif name in SHELL_READERS and has_ended(result):
                    name, given = self.calls.pop(
                        f"shell {text_at(given, 'shellId')}", (name, given)
                    )
                yield tool_payload(call, name, given, result, failed=at(data, "success") is False)


READER = CopilotReader
