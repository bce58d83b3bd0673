"""Muse Code, as its published contract describes it."""

from __future__ import annotations

import os

from muse_memory.hosts.event import (
    BY_HAND,
    EDIT,
    INTERNAL,
    OUTSIDE,
    READ,
    SHELL,
    Event,
    all_text,
    at,
    first_in_each,
    list_at,
    parsed,
    prompt_payload,
    reply_payload,
    text_at,
    tool_payload,
)
from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME, LABEL, PROGRAM = "muse", "Muse Code", "muse"
EVENT_MARKERS = (
    b"user_intent.accepted",
    b"assistant_message_committed",
    b'"started"',
    b"assistant_tool_calls_committed",
    b"tool_result_batch_committed",
)
IMPORT_DEPTH = 0
_AS_PLUGIN = "mcp__plugin_muse_memory_memory__"
_CHILD_TOOLS = ("submit_reminder_decision", "submit_result")
_TOOL_KINDS = {
    **dict.fromkeys(("bash", "bash_input", "powershell", "shell"), SHELL),
    **dict.fromkeys(("write_file", "edit_file"), EDIT),
    **dict.fromkeys(
        ("read_memory", "add_memory", "edit_memory", "read_skill", *_CHILD_TOOLS), INTERNAL
    ),
    **dict.fromkeys(("web_fetch", "web_search"), OUTSIDE),
    "read_file": READ,
}
_DAYS_SEARCHED = 90


def parse(payload: dict[str, Any]) -> Event:
    # Beside the plugin, a server that is called just "memory" is somebody else's.
    is_plugin = "MUSE_PLUGIN_ID" in os.environ
    event = _event(payload, (_AS_PLUGIN,) if is_plugin else (_AS_PLUGIN, BY_HAND))
    # Muse's own agents raise events too, under a session id of their own.
    chat = os.environ.get("MUSE_SESSION_ID") or event.session
    if chat != event.session or event.tool.name in _CHILD_TOOLS:
        event.child, event.session = event.session or "child", chat
    event.child = event.child or text_at(payload, "child_session_id")
    if event.child:
        event.disown_prompt()
    return event


def _event(payload: dict[str, Any], prefixes: tuple[str, ...] = (_AS_PLUGIN, BY_HAND)) -> Event:
    event = Event(NAME, payload, _TOOL_KINDS, prefixes)
    result = parsed(event.tool.output) if event.tool.kind == SHELL else None
    if isinstance(result, dict):  # the opt-in `shell` tool returns plain text
        event.tool.output = text_at(result, "output")
        event.tool.succeeded = at(result, "exit_code") == 0
    return event


def project_instructions(folders: list[str]) -> list[str]:
    return first_in_each(folders, "AGENTS.md", "CLAUDE.md")


def user_instructions() -> list[str]:
    return project_instructions([locations.config_directory()])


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


def events(row: Any, calls: dict[str, tuple[str, Any]]) -> list[Event]:
    payload, logged = at(row, "payload"), at(row, "payload", "event")
    kind = at(logged, "kind")
    if at(row, "payload_type") == "runtime.user_intent.accepted":
        is_chat = at(payload, "semantic_kind", "kind") == "chat"
        prompts = map(all_text, list_at(payload, "model_messages") if is_chat else [])
        return [_event(prompt_payload(prompt)) for prompt in prompts if prompt]
    if kind == "started" and (prompt := text_at(logged, "prompt")):
        return [_event(prompt_payload(prompt))]
    if kind == "assistant_message_committed" and at(logged, "phase") != "commentary":
        return [_event(reply_payload(reply))] if (reply := text_at(logged, "text")) else []
    for call in list_at(logged, "tool_calls"):
        calls[text_at(call, "call_id")] = text_at(call, "name"), parsed(text_at(call, "args"))
    found = []
    for result in list_at(logged, "results"):
        call, text = text_at(result, "tool_call_id"), text_at(result, "text")
        if call in calls:
            name, given = calls.pop(call)
            failed = _TOOL_KINDS.get(name) == SHELL and bool(at(parsed(text), "exit_code"))
            found.append(_event(tool_payload(call, name, given, text, failed=failed)))
    return found
