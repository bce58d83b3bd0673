"""Claude Code's transcripts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from muse_memory.hosts.event import Json, all_text, at, list_at, text_at
from muse_memory.hosts.transcript import Reader, prompt_payload, reply_payload, tool_payload

# Rows in the user's name that raise no hook.
_NOT_PROMPTS = ("<local-command-", "<bash-", "[Request interrupted by user")
_NEVER_RAN = ("<tool_use_error>", "PreToolUse:")


class ClaudeCodeReader(Reader):
    markers = (b'"user"', b'"assistant"', b'"queued_command"')

    def directory_of(self, row: object) -> str:
        return text_at(row, "cwd")

    def payloads(self, row: object) -> Iterator[Json]:
        if any(at(row, flag) for flag in ("isMeta", "isCompactSummary", "isSidechain")):
            return
        kind, message, attachment = at(row, "type"), at(row, "message"), at(row, "attachment")
        blocks = list_at(message, "content")
        results = [block for block in blocks if at(block, "type") == "tool_result"]
        if kind == "assistant":
            uses = [block for block in blocks if at(block, "type") == "tool_use"]
            for use in uses:
                self.calls[text_at(use, "id")] = text_at(use, "name"), at(use, "input")
            is_remark = uses or at(message, "stop_reason") == "tool_use"
            if not (is_remark or at(row, "isApiErrorMessage")) and (reply := all_text(message)):
                yield reply_payload(reply)
        elif at(attachment, "type") == "queued_command":  # typed while the agent was working
            yield from _prompt(attachment, all_text(at(attachment, "prompt")))
        elif kind == "user" and not results:
            yield from _prompt(row, all_text(message))
        elif kind == "user":
            details = at(row, "toolUseResult") if len(results) == 1 else None
            for result in results:
                call, text = text_at(result, "tool_use_id"), all_text(result)
                failed = at(result, "is_error") is True
                if call in self.calls and not (failed and text.startswith(_NEVER_RAN)):
                    response = details if isinstance(details, dict) and not failed else text
                    payload = tool_payload(call, *self.calls.pop(call), response, failed=failed)
                    if failed and at(row, "toolDenialKind") == "user-rejected":
                        payload["refusal"] = text_at(row, "userFeedback")
                    yield payload


def _prompt(row: object, text: str) -> Iterator[Json]:
    if text.startswith("<command-"):
        name = re.search("<command-name>/?([^<]*)", text)
        arguments = text.partition("<command-args>")[2].rpartition("</command-args>")[0]
        text = f"/{name[1]} {arguments}".strip() if name else ""
    if text and not text.startswith(_NOT_PROMPTS) and not at(row, "isMeta"):
        is_human = text_at(row, "origin", "kind") in ("", "human")
        yield {**prompt_payload(text), "source": at(row, "promptSource") if is_human else "system"}


READER = ClaudeCodeReader
