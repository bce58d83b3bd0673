"""Sources that Stop keeps in step. While there are none, that costs it one look at a folder."""

from __future__ import annotations

import time

from muse_memory.errors import BusyError, UserError
from muse_memory.store import diagnostics, files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.workspace.scopes import Workspace

SECONDS_PER_TURN = 1.0  # after which no more work is started
MOST_FOLLOWED_NOTES = 10_000
_SHAPE: dict[str, type] = dict.fromkeys(("id", "place", "from", "scope", "change", "problem"), str)


def _path(ws: Workspace, *name: str) -> str:
    return locations.state_path("scopes", ws.project.id, "following", *name)


def followed(ws: Workspace) -> list[dict[str, Any]]:
    names = (name for name in files.names_in(_path(ws)) if name.endswith(".json"))
    return list(filter(None, (files.read_json(_path(ws, name), **_SHAPE) for name in names)))


def keep(ws: Workspace, record: dict[str, Any]) -> None:
    files.write_json(_path(ws, f"{record['id']}.json"), record)


def drop(ws: Workspace, record: dict[str, Any]) -> None:
    files.remove(_path(ws, f"{record['id']}.json"))


def tend(ws: Workspace) -> list[str]:
    """Take in what has changed, as far as time allows. Returns what to tell the user."""
    deadline, notices = min(ws.deadline, time.monotonic() + SECONDS_PER_TURN), []
    records = followed(ws)
    # The one that has waited longest goes first, so that a busy source starves no other.
    for record in sorted(records, key=lambda record: -files.age(_path(ws, f"{record['id']}.json"))):
        if deadline - time.monotonic() < SECONDS_PER_TURN / 2:
            break
        try:
            notices += _catch_up(ws, record, deadline)
        except BusyError:
            break
        except (OSError, UserError) as error:
            if not record["problem"]:  # said once, however long the disk stays unplugged
                diagnostics.log_error("follow", error)
                notices.append(f"muse-memory cannot follow a source: {error}")
            keep(ws, {**record, "problem": str(error)})
    return ["".join(filter(str.isprintable, notice)) for notice in notices]


def _catch_up(ws: Workspace, record: dict[str, Any], deadline: float) -> list[str]:
    from muse_memory.importers.source import Scan, Source

    scan = Scan(Source(record["place"], record["from"]), deadline)
    if scan.signature == record.get("signature") and not record["problem"]:
        return []
    from muse_memory.importers import import_notes

    return import_notes.catch_up(ws, record, scan, deadline)
