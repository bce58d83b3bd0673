"""How long the database keeps each thing. Every session's start and every turn's end applies it."""

from __future__ import annotations

import os
import time

from muse_memory.config import Config
from muse_memory.record import parse_json
from muse_memory.store import (
    database,
    files,
    locations,
    pending_calls,
    project_state,
    records,
    timeline,
    tombstones,
    turns,
)

DAY = 86_400
RECORD_DAYS, UNSHOWN_DAYS, DAMAGED_DAYS = 90, 7, 7
LOG_DAYS = "session_log_days"
MOST_TURNS = 100_000  # on this machine
MOST_AT_ONCE = 500  # turns; a backlog takes several hooks


def _log_days() -> dict[str, float]:
    """By project, where its own settings say; under "", for all the others."""
    user = locations.user_config()
    days = {"": Config(user)[LOG_DAYS]}
    for project in files.names_in(locations.state_path("scopes")):
        if os.path.isfile(path := project_state.settings_path(project)):
            days[project] = Config(user, "", path)[LOG_DAYS]
    return {project: own for project, own in days.items() if not project or own != days[""]}


def _expire_log(whose: str, projects: list[str], days: float) -> None:
    values = time.time() - days * DAY, *projects
    query = f"SELECT id FROM turns WHERE logged < ? AND {whose} LIMIT ?"
    if old := database.rows(query, *values, MOST_AT_ONCE if days else -1):
        turns.erase(turn_id for (turn_id,) in old)
    for rows in (f"{table} WHERE time < ? AND {whose}" for table in ("watch", "batches")):
        if database.value(f"SELECT 1 FROM {rows} LIMIT 1", *values):
            database.write(f"DELETE FROM {rows}", *values)
    # An error's count stays. Its command is text, and goes as the log does.
    stale = f"WHERE form != '' AND seen < ? AND {whose}"
    if database.value(f"SELECT 1 FROM errors {stale} LIMIT 1", *values):
        database.write(f"UPDATE errors SET form = '' {stale}", *values)
        project_state.forget_compiled_guards()


def expire(project: str) -> None:
    """In every project, so that one which is never opened again keeps nothing either."""
    now, log_days = time.time(), _log_days()
    turns.take_in_pending()
    pending_calls.drop(set(), older_than=DAY)  # of sessions that were killed
    apart = list(filter(None, log_days))
    _expire_log(f"project NOT IN ({', '.join('?' * len(apart))})", apart, log_days[""])
    for each in apart:
        _expire_log("project = ?", [each], log_days[each])
    surplus = "SELECT id FROM turns WHERE rowid <= (SELECT max(rowid) FROM turns) - ? LIMIT ?"
    if gone := [turn_id for (turn_id,) in database.rows(surplus, MOST_TURNS, MOST_AT_ONCE)]:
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
        "unshown WHERE time": UNSHOWN_DAYS,
        "activity WHERE time": RECORD_DAYS,
        "changes WHERE time": RECORD_DAYS,
        **{f"records WHERE kind = '{k.name}' AND time": k.days for k in records.KINDS if k.days},
    }.items():
        if database.value(f"SELECT 1 FROM {rows} < ? LIMIT 1", now - days * DAY):
            database.write(f"DELETE FROM {rows} < ?", now - days * DAY)
    for path in database.set_aside():
        # It stays, empty, as the sign that what it knew of private sessions is lost.
        days = min(min(log_days.values()) or 1, DAMAGED_DAYS)
        if files.age(path) > days * DAY and os.path.getsize(path):
            files.write(path, b"")
