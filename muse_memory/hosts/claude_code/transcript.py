"""Claude Code's transcripts."""

from __future__ import annotations

import re

from muse_memory.hosts.claude_code import HOST, home
from muse_memory.hosts.event import (
    Event,
    all_text,
    at,
    list_at,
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

# Rows in the user's name that raise no hook.
_NOT_PROMPTS = ("<local-command-", "<bash-", "[Request interrupted by user")


class ClaudeCodeReader(Reader):
    markers = (b'"user"', b'"assistant"', b'"queued_command"')
    patterns = ("projects/*/*.jsonl",)

    def folder(self) -> str:
        return home()

    def directory_of(self, row: Any) -> str:
        return text_at(row, "cwd")

    def events(self, row: Any, calls: Calls) -> list[Event]:
        if any(at(row, flag) for flag in ("isMeta", "isCompactSummary", "isSidechain")):
            return []
        kind, message = at(row, "type"), at(row, "message")
        blocks = list_at(message, "content")
        if kind == "assistant":
            uses = [block for block in blocks if at(block, "type") == "tool_use"]
            calls.update(
                {text_at(use, "id"): (text_at(use, "name"), at(use, "input")) for use in uses}
            )
            is_remark = uses or at(message, "stop_reason") == "tool_use"
            reply = "" if is_remark or at(row, "isApiErrorMessage") else all_text(message)
            return [HOST.event(reply_payload(reply))] if reply else []
        if at(row, "attachment", "type") == "queued_command":  # typed while the agent was working
            return _prompt(row["attachment"], all_text(at(row, "attachment", "prompt")))
        if kind != "user":
            return []
        if results := [block for block in blocks if at(block, "type") == "tool_result"]:
            details = at(row, "toolUseResult") if len(results) == 1 else None
            return [event for result in results for event in _tool_use(result, details, calls)]
        return _prompt(row, all_text(message))


def _prompt(row: Any, text: str) -> list[Event]:
    if not text or text.startswith(_NOT_PROMPTS) or at(row, "isMeta"):
        return []
    if text.startswith("<command-"):
        name = re.search("<command-name>/?([^<]*)", text)
        arguments = text.partition("<command-args>")[2].rpartition("</command-args>")[0]
        text = f"/{name[1]} {arguments}".strip() if name else ""
    event = HOST.event({**prompt_payload(text), "source": at(row, "promptSource")})
    if text_at(row, "origin", "kind") not in ("", "human"):
        event.disown_prompt()
    return [event] if text else []


def _tool_use(result: Any, details: Any, calls: Calls) -> list[Event]:
    call, failed = text_at(result, "tool_use_id"), at(result, "is_error") is True
    if call not in calls:
        return []
    text = all_text(result)
    if failed and text.startswith(("The user doesn't want", "Permission ", "<tool_use_error>")):
        return []  # the tool never ran
    response = details if isinstance(details, dict) and not failed else text
    return [HOST.event(tool_payload(call, *calls.pop(call), response, failed=failed))]


READER = ClaudeCodeReader()
