"""Warnings at the start of a session: a read-only store, or a hook that failed."""

from __future__ import annotations

import os

from muse_memory.store import error_log, locations
from muse_memory.workspace import diagnostics
from muse_memory.workspace.scopes import NEWER_FORMAT, Workspace


def for_user(ws: Workspace, host: str) -> list[str]:
    state = locations.state_path()
    if ws.newer_format:
        return [f"muse-memory: {NEWER_FORMAT}."]
    if not (os.path.isdir(state) and os.access(state, os.W_OK)):
        return [
            f"muse-memory cannot write to {state}, so it will learn nothing. Make that folder writable."
        ]
    for its_host, event, _, outcome in diagnostics.last_runs():
        if its_host == host and outcome == diagnostics.FAILED:
            log = error_log.log_path()
            return [f"muse-memory: the {event} hook failed when it last ran; see {log}"]
    return []
