"""Muse Code's session logs."""

from __future__ import annotations

from muse_memory.hosts.event import (
    SHELL,
    Event,
    all_text,
    at,
    list_at,
    parsed,
    prompt_payload,
    reply_payload,
    text_at,
    tool_payload,
)
from muse_memory.hosts.muse import HOST
from muse_memory.hosts.transcript import Reader
from muse_memory.store import locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.hosts.transcript import Calls


class MuseReader(Reader):
    markers = (
        b"user_intent.accepted",
        b"assistant_message_committed",
        b'"started"',
        b"assistant_tool_calls_committed",
        b"tool_result_batch_committed",
    )
    patterns = ("sessions/*/*/*/*/session.jsonl",)

    def folder(self) -> str:
        return locations.data_directory()

    def time_of(self, row: Any) -> float:
        microseconds = at(row, "recorded_at")
        return microseconds / 1e6 if isinstance(microseconds, int) else super().time_of(row)

    def directory_of(self, row: Any) -> str:
        return text_at(row, "payload", "record", "workspace_root")

    def events(self, row: Any, calls: Calls) -> list[Event]:
        payload, logged = at(row, "payload"), at(row, "payload", "event")
        kind = at(logged, "kind")
        if at(row, "payload_type") == "runtime.user_intent.accepted":
            is_chat = at(payload, "semantic_kind", "kind") == "chat"
            prompts = map(all_text, list_at(payload, "model_messages") if is_chat else [])
            return [HOST.event(prompt_payload(prompt)) for prompt in prompts if prompt]
        if kind == "started" and (prompt := text_at(logged, "prompt")):
            return [HOST.event(prompt_payload(prompt))]
        if kind == "assistant_message_committed" and at(logged, "phase") != "commentary":
            return [HOST.event(reply_payload(reply))] if (reply := text_at(logged, "text")) else []
        for call in list_at(logged, "tool_calls"):
            calls[text_at(call, "call_id")] = text_at(call, "name"), parsed(text_at(call, "args"))
        found = []
        for result in list_at(logged, "results"):
            call, text = text_at(result, "tool_call_id"), text_at(result, "text")
            if call in calls:
                name, given = calls.pop(call)
                failed = HOST.tools.get(name) == SHELL and bool(at(parsed(text), "exit_code"))
                found.append(HOST.event(tool_payload(call, name, given, text, failed=failed)))
        return found


READER = MuseReader()
