"""How often, and when last, each topic was recalled."""

from __future__ import annotations

import time

from muse_memory.store import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from muse_memory.store.scope import Scope

UNUSED = [0.0, 0.0]
_COUNT = "(SELECT total(count) FROM uses WHERE scope = ? AND name = ?)"


def note(scope: Scope, names: Iterable[str]) -> None:
    statement, now = f"REPLACE INTO uses VALUES (?, ?, {_COUNT} + 1, ?)", int(time.time())
    places = ((scope.key, name) for name in names)
    database.write_if_possible([[statement, *place, *place, now] for place in places])


def load(scope: Scope) -> dict[str, list[float]]:
    """By name: [count, last use]."""
    found = database.rows("SELECT name, count, time FROM uses WHERE scope = ?", scope.key)
    return {name: count for name, *count in found}


def absorb(scope_key: str, counts: Iterable[tuple[str, list[float]]]) -> None:
    """Take in counts from elsewhere. The greater one stays, so doing it twice changes nothing."""
    with database.Transaction():
        for name, (count, when) in counts:
            statement = f"REPLACE INTO uses SELECT ?, ?, ?, ? WHERE ? >= {_COUNT}"
            database.write(statement, scope_key, name, count, when, count, scope_key, name)


def carry(moves: dict[tuple[str, str], tuple[str, str]]) -> None:
    """Counts follow their topics to each new (scope's key, name), all at once."""
    query = "SELECT count, time FROM uses WHERE scope = ? AND name = ?"
    counts = {new: database.rows(query, *old) for new, old in moves.items()}
    for place in (*moves, *moves.values()):
        drop(*place)
    for new, found in counts.items():
        for count in found:
            database.write("REPLACE INTO uses VALUES (?, ?, ?, ?)", *new, *count)


def drop(scope_key: str, name: str) -> None:
    database.write("DELETE FROM uses WHERE scope = ? AND name = ?", scope_key, name)
