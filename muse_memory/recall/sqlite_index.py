"""The index on disk. FTS5 holds our own terms, so it and the fallback agree on what a word is."""

from __future__ import annotations

import os
import sqlite3

from muse_memory import quick_json
from muse_memory.recall.entry import PASSAGE_BREAK, Card, Entry
from muse_memory.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from muse_memory.store.scope import Scope

# Raise it when the schema, a card or a term changes. Each version has a folder of its own,
# because several versions of the plugin may share one store.
VERSION = 1
_SCHEMA = """
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(head, terms, text UNINDEXED, tokenize = ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(search, row);
CREATE TABLE IF NOT EXISTS topics (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp INTEGER, archived INTEGER, standing INTEGER,
    length INTEGER, passages INTEGER, card TEXT);
CREATE INDEX IF NOT EXISTS standing_topics ON topics (standing) WHERE standing;
CREATE INDEX IF NOT EXISTS sizes ON topics (length, passages);
CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, signature, topics, length, passages);
INSERT OR IGNORE INTO state VALUES (1, '', 0, 0, 0);
PRAGMA user_version = 1;
COMMIT;
"""
_ENTRY = "SELECT card, head, terms, text FROM topics JOIN search ON search.rowid = id"


def path_of(scope: Scope) -> str:
    return os.path.join(scope.state, f"index-{VERSION}", ".rag-index.db")


def delete(scope: Scope) -> None:
    for suffix in ("", "-wal", "-shm"):
        try:
            os.unlink(path_of(scope) + suffix)
        except OSError:
            pass  # absent, or a read-only store


class SqliteIndex:
    def __init__(self, scope: Scope) -> None:
        path = path_of(scope)
        if not os.path.exists(path):
            os.close(files.open_for_writing(path, 0))  # SQLite would make it readable by all
        self._db = sqlite3.connect(path, timeout=0.25, isolation_level=None)
        try:
            self._db.execute("PRAGMA synchronous = OFF")  # a damaged index is simply rebuilt
            if not self._db.execute("PRAGMA user_version").fetchone()[0]:
                self._db.executescript(_SCHEMA)
        except sqlite3.Error:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def signature(self) -> str:
        return str(self._db.execute("SELECT signature FROM state").fetchone()[0])

    def stamps(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT path, stamp FROM topics"))

    def update(self, entries: list[Entry], gone: Iterable[str], signature: str) -> None:
        run = self._db.execute
        with self._db:
            run("BEGIN IMMEDIATE")
            for path in (*gone, *(entry.card.path for entry in entries)):
                run(
                    "DELETE FROM search WHERE rowid = (SELECT id FROM topics WHERE path = ?)",
                    (path,),
                )
                run("DELETE FROM topics WHERE path = ?", (path,))
            for entry in entries:
                card = entry.card
                sizes = (entry.length, entry.terms.count(PASSAGE_BREAK) + 1)
                row = (
                    card.path,
                    card.stamp,
                    card.archived,
                    card.standing,
                    *sizes,
                    quick_json.dumps(vars(card)),
                )
                number = run("INSERT INTO topics VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
                texts = (number, entry.head, entry.terms, entry.text)
                run("INSERT INTO search (rowid, head, terms, text) VALUES (?, ?, ?, ?)", texts)
            totals = "SELECT 1, ?, count(*), total(length), total(passages) FROM topics"
            run(f"REPLACE INTO state {totals}", (signature,))

    def erase(self) -> None:
        """Overwrite the contents, for any process that still has the file open."""
        self._db.executescript(
            "PRAGMA secure_delete = ON; DELETE FROM topics; DELETE FROM search;"
            "UPDATE state SET signature = ''; INSERT INTO search (search) VALUES ('rebuild');"
        )

    def cards(self, *, archived: bool) -> list[Card]:
        return self._cards("archived" if archived else "NOT archived")

    def standing(self) -> list[Card]:
        return self._cards("standing")

    def _cards(self, condition: str) -> list[Card]:
        rows = self._db.execute(f"SELECT card FROM topics WHERE {condition}")
        return [
            Card(fields) for fields in quick_json.loads(f"[{','.join(row[0] for row in rows)}]")
        ]

    def entry(self, path: str) -> Entry | None:
        return next(map(_entry, self._db.execute(f"{_ENTRY} WHERE path = ?", (path,))), None)

    def totals(self) -> tuple[int, int, int]:
        topics, length, passages = self._db.execute(
            "SELECT topics, length, passages FROM state"
        ).fetchone()
        return topics, int(length), int(passages)

    def frequencies(self, terms: list[str]) -> dict[str, int]:
        query = "SELECT term, doc FROM vocabulary WHERE term = ?"
        return dict(row for term in terms for row in self._db.execute(query, (term,)))

    def candidates(self, terms: list[str], limit: int, archived: bool) -> list[Entry]:
        best = (
            "SELECT id FROM search JOIN topics ON search.rowid = id WHERE search MATCH ?"
            " AND archived <= ? ORDER BY bm25(search, 3, 1) LIMIT ?"
        )
        match = " OR ".join(f'"{term}"' for term in terms)  # terms hold no quotes
        rows = self._db.execute(f"{_ENTRY} WHERE id IN ({best})", (match, archived, limit))
        return [_entry(row) for row in rows]


def _entry(row: tuple[Any, ...]) -> Entry:
    return Entry(Card(quick_json.loads(row[0])), *row[1:])
