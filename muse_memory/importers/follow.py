"""Keeping followed sources in step, at Stop. While there are none, that costs one look at a folder."""

from __future__ import annotations

import time

from muse_memory.errors import BusyError, UserError
from muse_memory.store import error_log, files, followed_sources
from muse_memory.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.workspace.scopes import Workspace

SECONDS_PER_TURN = 1.0  # after which no more work is started


def catch_up(ws: Workspace) -> list[str]:
    """Take in what has changed, as far as time allows. Returns what to tell the user."""
    deadline, notices = min(ws.caller.deadline, time.monotonic() + SECONDS_PER_TURN), []
    records = followed_sources.followed(ws.project.id)
    # The one that has waited longest goes first, so that a busy source starves no other.
    for record in sorted(
        records, key=lambda record: -files.age(followed_sources.path_of(ws.project.id, record))
    ):
        if deadline - time.monotonic() < SECONDS_PER_TURN / 2:
            break
        try:
            notices += _catch_up(ws, record, deadline)
        except BusyError:
            break
        except (OSError, UserError) as error:
            if not record["problem"]:  # said once, however long the disk stays unplugged
                error_log.log_error("follow", error)
                notices.append(f"muse-memory cannot follow a source: {error}")
            followed_sources.keep(ws.project.id, {**record, "problem": str(error)})
    return [printable(notice) for notice in notices]


def _catch_up(ws: Workspace, record: dict[str, Any], deadline: float) -> list[str]:
    from muse_memory.importers.source import Scan, Source

    scan = Scan(Source(record["place"], record["from"]), deadline)
    if scan.signature == record.get("signature") and not record["problem"]:
        return []
    from muse_memory.importers import import_notes

    return import_notes.catch_up(ws, record, scan, deadline)
