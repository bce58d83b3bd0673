"""Muse Code, as its published contract describes it."""

from __future__ import annotations

import os

from muse_memory.hosts import Host, first_in_each, settings_with
from muse_memory.hosts.event import BY_HAND, SHELL, Event, Json, at, text_at
from muse_memory.record import parsed
from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_CHILD_TOOLS = ("submit_reminder_decision", "submit_result")
_DAYS_SEARCHED = 90


class Muse(Host):
    name, label, program = "muse", "Muse Code", "muse"
    shell_tools = ("bash", "bash_input", "powershell", "shell")
    read_tools = ("read_file",)
    edit_tools = ("write_file", "edit_file")
    web_tools = ("web_fetch", "web_search")
    internal_tools = ("read_memory", "add_memory", "edit_memory", "read_skill", *_CHILD_TOOLS)
    edit_keys = ("content", "find", "replace")
    idle_tools = ("search",)
    path_keys = ("path", "file_path")
    success_cues = ('exit_code\\":0',)
    follows_pointers = True
    shows_start_notices = False
    our_prefixes = ("mcp__plugin_muse_memory_memory__", BY_HAND)
    plugin_variable = "MUSE_PLUGIN_ID"
    shell_variable = "MUSE_TOOL_USE_ID"  # undocumented, but reported by other plugins
    instruction_names = ("AGENTS.md", "CLAUDE.md")
    transcripts = ("sessions/*/*/*/*/session.jsonl",)

    def home(self) -> str:
        return locations.data_directory()

    def parse(self, payload: Json) -> Event:
        event = super().parse(payload)
        # Muse's own agents raise events too, under a session id of their own.
        chat = os.environ.get("MUSE_SESSION_ID") or event.session
        if chat != event.session or event.tool.name in _CHILD_TOOLS:
            event.child, event.session = event.session or "child", chat
        event.child = event.child or text_at(payload, "child_session_id")
        if event.child:
            event.disown_prompt()
        return event

    def event(self, payload: Json) -> Event:
        event = super().event(payload)
        result = parsed(event.tool.output) if event.tool.kind == SHELL else None
        if isinstance(result, dict):  # the opt-in `shell` tool returns plain text
            event.tool.output = text_at(result, "output")
            event.tool.succeeded = result.get("exit_code") == 0
        return event

    def mcp_start(self, client: str, meta: Json) -> str | None:
        return os.getcwd() if self.plugin_variable in os.environ else None

    def user_instructions(self, folders: Sequence[str] = ()) -> list[str]:
        config, key = locations.config_directory(), "foreign_personal_rules"
        own = self.project_instructions([config])
        settings = None if own else settings_with(key, os.path.join(config, "settings.json"))
        if own or at(settings, "context", key) is False:
            return own
        foreign = (os.path.join(".claude", "CLAUDE.md"), os.path.join(".codex", "AGENTS.md"))
        return first_in_each([locations.home()], *foreign)

    def transcript_of(self, event: Event) -> str:
        """Muse names no transcript; it lies under the date on which the session was opened."""
        if event.transcript or not event.session.replace("-", "").replace("_", "").isalnum():
            return event.transcript
        folders = [os.path.join(self.home(), "sessions")]
        for _ in ("year", "month", "day"):
            inner = [os.path.join(each, name) for each in folders for name in files.names_in(each)]
            folders = inner[-_DAYS_SEARCHED:]
        logs = (os.path.join(day, event.session, "session.jsonl") for day in reversed(folders))
        return next(filter(os.path.isfile, logs), "")


HOST = Muse()
