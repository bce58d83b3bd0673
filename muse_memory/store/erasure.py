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
    known_errors,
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
    conversations.make_private({files.fingerprint(turn.session) for turn in found})
    turns.withdraw(turn.id for turn in found)
    turns.erase(turn.id for turn in found)
    known_errors.erase(tags)
    for number in reflections.watched_that_say(is_told):
        reflections.unwatch(number)
    for save in unshown.saves():
        if is_told(f"{save.ref} {save.text}"):
            unshown.take(save)
    return Counter({"session log": len(found)})


def from_queue(is_ours: IsOurs, names_it: IsOurs, ids: set[str]) -> Counter[str]:
    """What waits, and what is kept so that a review can be undone."""
    removed: Counter[str] = Counter()
    for scope_key, fields in queue.everywhere():
        if is_ours(fields["text"]) or names_it(json.dumps(fields)) or fields["id"] in ids:
            queue.erase(scope_key, fields["id"])
            removed["queue"] += 1
    return removed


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
    database.write("VACUUM")
