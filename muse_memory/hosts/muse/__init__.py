"""Muse Code, as its published contract describes it."""

from __future__ import annotations

import os

from muse_memory.hosts.contract import Host
from muse_memory.hosts.event import (
    BY_HAND,
    EDIT,
    INTERNAL,
    OUTSIDE,
    READ,
    SHELL,
    Event,
    at,
    first_in_each,
    new_lines,
    parsed,
    text_at,
)
from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CHILD_TOOLS = ("submit_reminder_decision", "submit_result")
_DAYS_SEARCHED = 90


class Muse(Host):
    name, label, program = "muse", "Muse Code", "muse"
    tools = {
        **dict.fromkeys(("bash", "bash_input", "powershell", "shell"), SHELL),
        **dict.fromkeys(("write_file", "edit_file"), EDIT),
        **dict.fromkeys(
            ("read_memory", "add_memory", "edit_memory", "read_skill", *_CHILD_TOOLS), INTERNAL
        ),
        **dict.fromkeys(("web_fetch", "web_search"), OUTSIDE),
        "read_file": READ,
    }
    our_prefixes = ("mcp__plugin_muse_memory_memory__", BY_HAND)
    keeps_transcripts = follows_pointers = True

    def parse(self, payload: dict[str, Any]) -> Event:
        # Beside the plugin, a server that is called just "memory" is somebody else's.
        is_plugin = "MUSE_PLUGIN_ID" in os.environ
        event = self.event(payload, self.our_prefixes[:1] if is_plugin else None)
        # Muse's own agents raise events too, under a session id of their own.
        chat = os.environ.get("MUSE_SESSION_ID") or event.session
        if chat != event.session or event.tool.name in _CHILD_TOOLS:
            event.child, event.session = event.session or "child", chat
        event.child = event.child or text_at(payload, "child_session_id")
        if event.child:
            event.disown_prompt()
        return event

    def event(self, payload: dict[str, Any], prefixes: tuple[str, ...] | None = None) -> Event:
        event = super().event(payload, prefixes)
        result = parsed(event.tool.output) if event.tool.kind == SHELL else None
        if isinstance(result, dict):  # the opt-in `shell` tool returns plain text
            event.tool.output = text_at(result, "output")
            event.tool.succeeded = at(result, "exit_code") == 0
        return event

    def added_text(self, given: Any) -> str:
        replaced = new_lines(text_at(given, "find"), text_at(given, "replace"))
        return text_at(given, "content") or replaced

    def mcp_start(self, client: str, meta: dict[str, Any]) -> str | None:
        return os.getcwd() if "MUSE_PLUGIN_ID" in os.environ else None

    def project_instructions(self, folders: list[str]) -> list[str]:
        return first_in_each(folders, "AGENTS.md", "CLAUDE.md")

    def user_instructions(self) -> list[str]:
        return self.project_instructions([locations.config_directory()])

    def transcript_of(self, event: Event) -> str:
        """Muse names no transcript; it lies under the date on which the session was opened."""
        if event.transcript or not event.session.replace("-", "").replace("_", "").isalnum():
            return event.transcript
        days = [os.path.join(locations.data_directory(), "sessions")]
        for _ in ("year", "month", "day"):
            days = [
                os.path.join(parent, name) for parent in days for name in files.names_in(parent)
            ]
            days = days[-_DAYS_SEARCHED:]
        logs = (os.path.join(day, event.session, "session.jsonl") for day in reversed(days))
        return next(filter(os.path.isfile, logs), "")


HOST = Muse()
