"""Muse Code's session logs."""

from __future__ import annotations

from collections.abc import Iterator

from muse_memory.hosts.event import Json, all_text, at, list_at, text_at
from muse_memory.hosts.transcript import Reader, prompt_payload, reply_payload, tool_payload
from muse_memory.record import parsed


class MuseReader(Reader):
    markers = (
        b"user_intent.accepted",
        b"assistant_message_committed",
        b'"started"',
        b"assistant_tool_calls_committed",
        b"tool_result_batch_committed",
    )

    def time_of(self, row: object) -> float:
        microseconds = at(row, "recorded_at")
        return microseconds / 1e6 if isinstance(microseconds, int) else super().time_of(row)

    def directory_of(self, row: object) -> str:
        return text_at(row, "payload", "record", "workspace_root")

    def payloads(self, row: object) -> Iterator[Json]:
        payload, logged = at(row, "payload"), at(row, "payload", "event")
        kind, prompt, reply = (text_at(logged, key) for key in ("kind", "prompt", "text"))
        is_intent = at(row, "payload_type") == "runtime.user_intent.accepted"
        if is_intent and at(payload, "semantic_kind", "kind") == "chat":
            prompts = map(all_text, list_at(payload, "model_messages"))
            yield from map(prompt_payload, filter(None, prompts))
        elif kind == "started" and prompt:
            yield prompt_payload(prompt)
        elif (
            kind == "assistant_message_committed" and reply and at(logged, "phase") != "commentary"
        ):
            yield reply_payload(reply)
        for use in list_at(logged, "tool_calls"):
            self.calls[text_at(use, "call_id")] = text_at(use, "name"), parsed(text_at(use, "args"))
        for result in list_at(logged, "results"):
            call, text = text_at(result, "tool_call_id"), text_at(result, "text")
            if call in self.calls:
                name, given = self.calls.pop(call)
                failed = name in self.host.shell_tools and bool(at(parsed(text), "exit_code"))
                yield tool_payload(call, name, given, text, failed=failed)


READER = MuseReader
