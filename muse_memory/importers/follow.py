"""Importing, at Stop, what has changed in the sources given to `import --follow`."""

from __future__ import annotations

import time

from muse_memory.errors import BusyError, UserError
from muse_memory.store import error_log, followed_sources
from muse_memory.text import printable
from muse_memory.workspace.scopes import Workspace

SECONDS_PER_TURN = 1.0  # after which no more work is started


def catch_up(ws: Workspace) -> list[str]:
    """Take in what has changed, as far as time allows. Returns what to tell the user."""
    deadline, notices = min(ws.caller.deadline, time.monotonic() + SECONDS_PER_TURN), []
    project = ws.project.id
    # The one that has waited longest goes first, so that a busy source starves no other.
    for record in followed_sources.followed(project).values():
        from muse_memory.importers.source import Scan, Source

        if deadline - time.monotonic() < SECONDS_PER_TURN / 2:
            break
        try:
            scan = Scan(Source(record.place, record.form), deadline)
            if scan.signature != record.signature or record.problem:
                from muse_memory.importers import import_notes

                notices += import_notes.catch_up(ws, record, scan, deadline)
        except BusyError:
            break
        except (OSError, UserError) as error:
            if not record.problem:  # said once, however long the disk stays unplugged
                error_log.log_error("follow", error)
                notices.append(f"muse-memory cannot follow a source: {error}")
            followed_sources.keep(project, record, problem=str(error))
    return [printable(notice) for notice in notices]
