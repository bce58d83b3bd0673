"""A module per host. Nothing outside this folder knows a host's field names.

Each module has NAME, LABEL and PROGRAM; `parse(payload)`; `transcript_of(event)` and
`transcripts()`; to read one, EVENT_MARKERS, `events(row, calls)` and `directory_of(row)`; and for
instruction files, `project_instructions(folders)`, `user_instructions()` and IMPORT_DEPTH.
One whose users cannot type `/NAME` also has COMMAND_PREFIX.
"""

from __future__ import annotations

import os

from muse_memory.hosts import claude_code, codex, muse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from muse_memory.hosts.event import Event

HOSTS: dict[str, ModuleType] = {host.NAME: host for host in (muse, claude_code, codex)}


def parse_event(name: str, payload: dict[str, Any]) -> Event:
    event: Event = _sender(payload).parse({**payload, "hook_event_name": name})
    return event


def _sender(payload: dict[str, Any]) -> ModuleType:
    if "MUSE_PLUGIN_ID" in os.environ:
        return muse
    # The others pass their variables on to a host started from their shell, so ask the payload.
    transcript = payload.get("transcript_path")
    if transcript and isinstance(transcript, str):
        if "rollout-" in os.path.basename(transcript):
            return codex
        return muse if transcript.endswith("session.jsonl") else claude_code
    if "PLUGIN_ROOT" in os.environ:
        return codex
    return claude_code if "CLAUDE_PLUGIN_ROOT" in os.environ else muse


def mcp_caller(client: str, meta: dict[str, Any]) -> tuple[str, str]:
    """(host, start directory) behind a tool call. Either is empty if it cannot be told."""
    start = codex.start_directory(meta)
    if start or client.startswith("codex"):
        return codex.NAME, start
    if client.startswith("claude"):
        return claude_code.NAME, claude_code.start_directory() or os.getcwd()
    return muse.NAME if "MUSE_PLUGIN_ID" in os.environ else "", os.getcwd()


MCP_CAPABILITIES: dict[str, Any] = {"tools": {}, "experimental": {codex.SANDBOX_STATE: {}}}
