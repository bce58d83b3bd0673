"""Hashes of what must not come back by itself. `workspace/tombstones.py` says what they are of."""

from __future__ import annotations

from collections.abc import Iterable

from muse_memory.store import database

MOST_KEPT = 20_000  # in a scope


def add(scope_key: str, marks: Iterable[str], *, lasting: bool) -> None:
    """When there are too many, those that are not `lasting` go first, and then the oldest."""
    with database.Transaction():
        for mark in marks:
            verb = "REPLACE" if lasting else "INSERT OR IGNORE"
            database.write(f"{verb} INTO tombstones VALUES (?, ?, ?)", scope_key, mark, lasting)
        ranked = "SELECT rowid FROM tombstones WHERE scope = ? ORDER BY is_lasting DESC, rowid DESC"
        surplus = f"{ranked} LIMIT -1 OFFSET {MOST_KEPT}"
        database.write(f"DELETE FROM tombstones WHERE rowid IN ({surplus})", scope_key)


def has(scope_key: str, mark: str) -> bool:
    query = "SELECT 1 FROM tombstones WHERE scope = ? AND mark = ?"
    return bool(database.value(query, scope_key, mark))


def carry(source_key: str, target_key: str) -> None:
    statement = "UPDATE OR REPLACE tombstones SET scope = ? WHERE scope = ?"
    database.write(statement, target_key, source_key)
