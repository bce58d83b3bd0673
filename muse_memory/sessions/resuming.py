"""A session that starts may go on from another, whose protections it then keeps."""

from __future__ import annotations

from muse_memory.hosts.event import Event
from muse_memory.store import conversations, off_periods, retention
from muse_memory.workspace.scopes import Workspace


def note_start(ws: Workspace, event: Event) -> None:
    if not ws.can_keep_state:
        return
    off_periods.note_settings(ws.config, ws.project.id)
    if event.source in ("resume", "fork"):
        conversations.note_continued(event.session, ws.project.id)
    else:
        conversations.note_begun(event.session, ws.project.id)
    retention.expire(ws.project.id)
