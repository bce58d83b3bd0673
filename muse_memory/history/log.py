"""The log: Changes and sessions, in one order. It has names and times, never anyone's text."""

from __future__ import annotations

import heapq
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from muse_memory.store import change_log, timeline
from muse_memory.store.retention import RECORD_DAYS
from muse_memory.store.times import DAY, as_timestamp, given_time
from muse_memory.workspace.scopes import ELSEWHERE, KNOWN, Workspace


class PastChange(NamedTuple):
    id: str
    time: float
    actor: str
    verb: str
    record: change_log.ChangeRecord
    refs: list[str]
    is_ours: bool  # all that it touched is in view from this workspace
    is_undone: bool


class LogEntry(NamedTuple):
    time: str
    actor: str | None
    verb: str
    change: str | None
    session: str | None
    files: list[str]
    undone: bool


def changes(ws: Workspace) -> Iterator[PastChange]:
    """Every Change on this machine, newest first."""
    keys, undone = {scope.key for scope in ws.scopes(KNOWN)}, set()
    for record in change_log.records():
        touched = {file.scope for file in record.files}
        touched |= {scope for scope, *_ in record.proposals or ()}
        is_made_here = record.project == ws.project.id
        if is_made_here and touched & keys and not touched <= keys:  # it rewrote links elsewhere
            touched -= {scope.key for scope in ws.scopes(ELSEWHERE)}
        is_ours = touched <= keys if touched else is_made_here
        refs = list(dict.fromkeys(file.ref for file in record.files if file.scope in keys))
        refs += [record.added["name"]] if record.added else []
        about = record.id, record.time, record.actor, record.verb
        yield PastChange(*about, record, refs, is_ours, record.id in undone)
        if record.id not in undone:
            undone.add(record.undoes)


def log(
    ws: Workspace, words: Sequence[str], since: str, limit: int, *, sessions: bool
) -> list[LogEntry]:
    """Newest first."""
    start = max(given_time(since) if since else 0, time.time() - RECORD_DAYS * DAY)
    shown = [timeline.EXPIRED, *([timeline.STARTED, timeline.ENDED] if sessions else [])]
    changed: Iterator[PastChange | timeline.Entry] = (
        past for past in changes(ws) if past.is_ours and past.time >= start
    )
    noted = (entry for entry in timeline.entries(ws.project.id, start) if entry.verb in shown)
    entries = map(_entry, heapq.merge(changed, noted, key=lambda event: -event.time))
    wanted = " ".join(words).casefold().split()
    return list(islice((entry for entry in entries if _mentions(entry, wanted)), limit))


def _entry(event: PastChange | timeline.Entry) -> LogEntry:
    when, verb, refs = as_timestamp(event.time), event.verb, event.refs
    if isinstance(event, PastChange):
        return LogEntry(when, event.actor, verb, event.id, None, refs, event.is_undone)
    return LogEntry(when, event.host or None, verb, None, event.session or None, refs, False)


def _mentions(entry: LogEntry, words: list[str]) -> bool:
    values = (entry.time, entry.actor, entry.verb, entry.change, entry.session, *entry.files)
    text = " ".join(filter(None, (*values, "undone" if entry.undone else ""))).casefold()
    return all(word in text for word in words)
