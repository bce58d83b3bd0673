"""Taking a purged topic out of the database. Protections stay: only text and names go."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

from muse_memory.store import (
    conversations,
    database,
    files,
    queue,
    records,
    reflections,
    turns,
    unshown,
)

IsOurs = Callable[[str], bool]


def from_log(turn_ids: set[str], tags: set[str], is_told: IsOurs) -> Counter[str]:
    """The turns that taught or quote it, in any project. Their sessions may go on quoting it."""
    found = list(filter(None, map(turns.by_id, turn_ids | turns.that_say(is_told))))
    for session, project in {(turn.session, turn.project) for turn in found}:
        if not conversations.of(session).id:  # it was read from a transcript
            conversations.note(session, project=project, had_private=True)
    conversations.make_private({files.fingerprint(turn.session) for turn in found})
    turns.withdraw(turn.id for turn in found)
    turns.erase(turn.id for turn in found)
    for signature in tags:
        database.write("DELETE FROM errors WHERE signature = ?", signature)
    for *key, form in database.rows("SELECT project, signature, form FROM errors"):
        if is_told(form):
            database.write("UPDATE errors SET form = '' WHERE project = ? AND signature = ?", *key)
    for number, text in database.rows("SELECT id, text FROM watch"):
        if is_told(text):
            reflections.unwatch(number)
    for save in unshown.saves():
        if is_told(f"{save.ref} {save.text}"):
            unshown.take(save)
    return Counter({"session log": len(found)})


def from_queue(is_ours: Callable[[str, str], bool]) -> Counter[str]:
    """What waits, and what is kept so that a review can be undone."""
    found = database.rows("SELECT scope, id, fields FROM proposals")
    ours = [(key, entry_id) for key, entry_id, fields in found if is_ours(key, fields)]
    for place in ours:
        queue.erase(*place)
    return Counter(queue=len(ours))


def from_sessions(names_it: IsOurs) -> Counter[str]:
    """They name the topics that they were told."""
    sessions = records.SESSIONS.of()
    naming = [key for key in sessions if names_it(json.dumps(sessions[key], ensure_ascii=False))]
    for key in naming:
        records.SESSIONS.put("", key, _without(sessions[key], names_it))
    return Counter(sessions=len(naming))


def _without(value: dict[str, Any], names_it: IsOurs) -> dict[str, Any]:
    kept = {key: item for key, item in value.items() if not names_it(key)}
    return {
        key: _without(item, names_it) if isinstance(item, dict) else item
        for key, item in kept.items()
    }


def leave_no_trace() -> None:
    """Deleted rows are overwritten, but a page that was split may still hold a copy."""
    database.write(database.VACUUM)
