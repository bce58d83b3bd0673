"""Muse Code, as its published contract describes it."""

from __future__ import annotations

import os

from muse_memory import quick_json
from muse_memory.hosts.event import (
    ASSISTANT,
    EDIT,
    INTERNAL,
    READ,
    SHELL,
    USER,
    Event,
    all_text,
    at,
    text_at,
)
from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME, LABEL, PROGRAM = "muse", "Muse Code", "muse"
ROW_MARKERS = (b"user_intent.accepted", b"assistant_message_committed", b'"started"')
_CHILD_TOOLS = ("submit_reminder_decision", "submit_result")
_TOOL_KINDS = {
    **dict.fromkeys(("bash", "bash_input", "powershell", "shell"), SHELL),
    **dict.fromkeys(("write_file", "edit_file"), EDIT),
    **dict.fromkeys(
        ("read_memory", "add_memory", "edit_memory", "read_skill", *_CHILD_TOOLS), INTERNAL
    ),
    "read_file": READ,
}
_DAYS_SEARCHED = 90


def parse(payload: dict[str, Any]) -> Event:
    event = Event(NAME, payload, _TOOL_KINDS)
    # Muse's own agents raise events too, under a session id of their own.
    chat = os.environ.get("MUSE_SESSION_ID") or event.session
    if chat != event.session or event.tool.name in _CHILD_TOOLS:
        event.child, event.session = event.session or "child", chat
    event.child = event.child or text_at(payload, "child_session_id")
    if event.tool.kind == SHELL and event.tool.output.startswith("{"):
        try:
            result = quick_json.loads(event.tool.output)
            event.tool.output = text_at(result, "output")
            event.tool.succeeded = at(result, "exit_code") == 0
        except (ValueError, RecursionError):
            pass  # the opt-in `shell` tool returns plain text
    return event


def transcript_of(event: Event) -> str:
    """Muse names no transcript; it lies under the date on which the session was opened."""
    if event.transcript or not event.session.replace("-", "").replace("_", "").isalnum():
        return event.transcript
    days = [os.path.join(locations.data_directory(), "sessions")]
    for _ in ("year", "month", "day"):
        days = [os.path.join(parent, name) for parent in days for name in files.names_in(parent)]
        days = days[-_DAYS_SEARCHED:]
    logs = (os.path.join(day, event.session, "session.jsonl") for day in reversed(days))
    return next(filter(os.path.isfile, logs), "")


def transcripts() -> list[str]:
    from muse_memory.hosts.transcript import found_under

    return found_under(locations.data_directory(), "sessions/*/*/*/*/session.jsonl")


def directory_of(row: Any) -> str:
    return text_at(row, "payload", "record", "workspace_root")


def tool_outputs(row: Any) -> list[str]:
    results = at(row, "payload", "event", "results")
    return [text_at(result, "text") for result in results] if isinstance(results, list) else []


def messages(row: Any) -> list[tuple[str, str]]:
    payload = at(row, "payload")
    if at(row, "payload_type") == "runtime.user_intent.accepted":
        sent = at(payload, "model_messages")
        is_chat = at(payload, "semantic_kind", "kind") == "chat" and isinstance(sent, list)
        return [(USER, all_text(message)) for message in sent] if is_chat else []
    event = at(payload, "event")
    if at(event, "kind") == "started":
        return [(USER, text_at(event, "prompt"))]
    if at(event, "kind") == "assistant_message_committed" and at(event, "phase") != "commentary":
        return [(ASSISTANT, text_at(event, "text"))]
    return []
