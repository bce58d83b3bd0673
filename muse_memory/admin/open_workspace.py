"""Opening a workspace, after adopting any store that 1.1.0 left."""

from __future__ import annotations

from muse_memory.importers.v1 import stores
from muse_memory.store import off_periods
from muse_memory.workspace.scopes import KNOWN, Caller, Workspace


def open_workspace(start: str, caller: Caller, only: list[str] | None = None) -> Workspace:
    ws = Workspace(start, caller, only)
    migrate(ws)
    if not ws.is_read_only:
        try:
            off_periods.note_settings(ws.config, ws.project.id)
        except OSError:
            pass  # a read-only store, which learns nothing anyway
    return ws


def migrate(ws: Workspace) -> None:
    if not ws.config["enabled"] or ws.is_read_only:
        return
    try:
        found = stores.unseen(ws.project, ws.scopes(KNOWN))
    except OSError:
        return  # an old store that cannot be listed must not stop today's
    if found:
        from muse_memory.importers.v1.adopt import adopt_unseen

        adopt_unseen(ws, found)
