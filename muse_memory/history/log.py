"""The log: Changes and sessions, in one order. It has names and times, never anyone's text."""

from __future__ import annotations

import heapq
import time
from collections.abc import Sequence
from typing import NamedTuple

from muse_memory.history import undo
from muse_memory.store import history, timeline
from muse_memory.store.times import DAY, as_timestamp, given_time
from muse_memory.workspace.scopes import Workspace


class LogEntry(NamedTuple):
    time: str
    actor: str | None
    verb: str
    change: str | None
    session: str | None
    files: list[str]
    undone: bool


def log(
    ws: Workspace, words: Sequence[str], since: str, limit: int, *, sessions: bool
) -> list[LogEntry]:
    """Newest first."""
    start = max(given_time(since) if since else 0, time.time() - history.RECORD_DAYS * DAY)
    wanted = " ".join(words).casefold().split()
    changes = (record for record in undo.changes(ws) if record["ours"])
    found: list[LogEntry] = []
    recorded = timeline.entries(ws.project.id, start)
    shown = (
        (timeline.EXPIRED, timeline.STARTED, timeline.ENDED) if sessions else (timeline.EXPIRED,)
    )
    visits = (e.as_json() for e in recorded if e.verb in shown)
    for event in heapq.merge(changes, visits, key=lambda e: -e["time"]):
        if len(found) == limit:
            break
        if not start <= event["time"] < 1e11:
            continue
        entry = LogEntry(
            time=as_timestamp(event["time"]),
            actor=event.get("actor") or event.get("host"),
            verb=event["verb"],
            change=event.get("id"),
            session=event.get("session"),
            files=undo.refs_in(event) if "files" in event else event.get("refs", []),
            undone=event.get("undone", False),
        )
        values = (entry.time, entry.actor, entry.verb, entry.change, entry.session)
        text = " ".join(
            [*map(str, filter(None, values)), *entry.files, "undone" * entry.undone]
        ).casefold()
        if all(word in text for word in wanted):
            found.append(entry)
    return found
