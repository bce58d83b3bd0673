"""How long the database keeps each thing. Every session's start and every turn's end applies it."""

from __future__ import annotations

import os
import time

from muse_memory.record import parse_json
from muse_memory.store import database, files, pending_calls, records, timeline, tombstones, turns

DAY = 86_400
RECORD_DAYS, UNSHOWN_DAYS, DAMAGED_DAYS = 90, 7, 7
MOST_TURNS = 100_000  # on this machine
MOST_AT_ONCE = 500  # turns; a backlog takes several hooks


def expire(project: str, log_days: float) -> None:
    """In every project, so that one which is never opened again keeps nothing either."""
    now = time.time()
    turns.take_in_pending()
    pending_calls.drop(set(), older_than=DAY)  # of sessions that were killed
    most = MOST_AT_ONCE if log_days else -1
    old = database.rows("SELECT id FROM turns WHERE logged < ? LIMIT ?", now - log_days * DAY, most)
    surplus = "SELECT id FROM turns WHERE rowid <= (SELECT max(rowid) FROM turns) - ? LIMIT ?"
    if gone := [turn_id for (turn_id,) in (*old, *database.rows(surplus, MOST_TURNS, most))]:
        turns.erase(gone)
    unseen = "SELECT scope, id, fields FROM proposals WHERE expires < ? AND NOT is_settled"
    for scope, proposal, fields in database.rows(unseen, now):
        with database.Transaction():
            if database.write("DELETE FROM proposals WHERE scope = ? AND id = ?", scope, proposal):
                mark = files.mark_of(parse_json(fields, text=str).get("text", "")[:400])
                tombstones.add(scope, [mark], lasting=False)  # or a transcript would bring it back
                owner = scope.partition("/")[0] if "/" in scope else project
                timeline.note_expired(owner, proposal)
    for rows, days in {
        "proposals WHERE expires": 0,
        "watch WHERE time": log_days,
        "batches WHERE time": log_days,
        "unshown WHERE time": UNSHOWN_DAYS,
        "activity WHERE time": RECORD_DAYS,
        "changes WHERE time": RECORD_DAYS,
        **{f"records WHERE kind = '{k.name}' AND time": k.days for k in records.KINDS if k.days},
    }.items():
        if database.value(f"SELECT 1 FROM {rows} < ? LIMIT 1", now - days * DAY):
            database.write(f"DELETE FROM {rows} < ?", now - days * DAY)
    for path in database.set_aside():
        # It stays, empty, as the sign that what it knew of private sessions is lost.
        if files.age(path) > min(log_days or 1, DAMAGED_DAYS) * DAY and os.path.getsize(path):
            files.write(path, b"")
