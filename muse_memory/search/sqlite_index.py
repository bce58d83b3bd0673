"""The index on disk. FTS5 holds our own terms, so it and the fallback agree on what a word is."""

from __future__ import annotations

import json
import os
import sqlite3

from muse_memory.dry_run import is_dry_run
from muse_memory.search.entry import Card, Entry
from muse_memory.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from muse_memory.store.scope import Scope

# Raise it when the schema, a card or a term changes. Each version has a folder of its own,
# because several versions of the plugin may share one store.
VERSION = 3
WORDS, VECTORS = ".rag-index.db", "vectors.db"
NO_WAL = "no-wal.db"  # takes the place of WORDS on a disk that cannot share memory or lock
_SCHEMA = """
BEGIN IMMEDIATE;
CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(head, terms, text UNINDEXED, tokenize = ascii);
CREATE TABLE IF NOT EXISTS topics (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp, archived, standing, learned,
    weight, updated, expires, sweepable, keyed, card);
CREATE INDEX IF NOT EXISTS archive ON topics (archived) WHERE archived;
CREATE INDEX IF NOT EXISTS overview ON topics (weight DESC, updated DESC, path) WHERE weight;
CREATE INDEX IF NOT EXISTS sweep ON topics (sweepable) WHERE sweepable;
CREATE INDEX IF NOT EXISTS keys ON topics (keyed) WHERE keyed;
CREATE INDEX IF NOT EXISTS lessons ON topics (learned) WHERE learned;
CREATE INDEX IF NOT EXISTS standing_topics ON topics (standing) WHERE standing;
CREATE TABLE IF NOT EXISTS vocabulary (term PRIMARY KEY, topics, heads, passages) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS file_names (name, topic, PRIMARY KEY (name, topic)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, complete, totals);
INSERT OR IGNORE INTO state VALUES (1, 0, '[0, 0, 0, 0, 0, 0, 0]');
PRAGMA user_version = 1;
COMMIT;
"""
# Two statements, because SQLite before 3.24 has no upsert.
_ADD_TERM = "INSERT OR IGNORE INTO vocabulary VALUES (?, 0, 0, 0)"
_COUNT_TERM = """
UPDATE vocabulary SET topics = topics + ?, heads = heads + ?, passages = passages + ? WHERE term = ?
"""


def path_of(scope: Scope, name: str = WORDS) -> str:
    return os.path.join(scope.state, f"index-{VERSION}", name)


def delete(scope: Scope) -> None:
    journals = (f"{WORDS}-wal", f"{WORDS}-shm", f"{NO_WAL}-journal", f"{VECTORS}-journal")
    for name in (WORDS, NO_WAL, VECTORS, *journals):
        try:
            files.remove(path_of(scope, name))
        except OSError:
            pass  # absent, or a read-only store


def _open(scope: Scope) -> sqlite3.Connection:
    if not os.path.exists(path_of(scope, NO_WAL)):
        try:
            return _connect(path_of(scope), "WAL")
        except sqlite3.OperationalError as error:
            lacks_wal = any(why in str(error) for why in ("I/O error", "locking protocol"))
            if not lacks_wal and _has_locks(scope):
                raise
            delete(scope)
    # With no locks nothing else is written here either, and a damaged index is rebuilt.
    return _connect(path_of(scope, NO_WAL), "DELETE", has_locks=_has_locks(scope))


def _has_locks(scope: Scope) -> bool:
    from muse_memory.store import lock

    return lock.is_supported(scope.state)


def _connect(path: str, journal: str, *, has_locks: bool = True) -> sqlite3.Connection:
    if not os.path.exists(path):
        os.close(files.open_for_writing(path, 0))  # SQLite would make it readable by all
    if not has_locks:
        from pathlib import Path

        path = f"{Path(path).as_uri()}?nolock=1"
    db = sqlite3.connect(path, timeout=0.25, isolation_level=None, uri=not has_locks)
    try:
        db.execute("PRAGMA synchronous = OFF")  # a damaged index is simply rebuilt
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            db.executescript(f"PRAGMA journal_mode = {journal};{_SCHEMA}")
    except sqlite3.Error:
        db.close()
        raise
    return db


class SqliteIndex:
    def __init__(self, scope: Scope) -> None:
        self._db = _open(scope)

    def close(self) -> None:
        self._db.close()

    def is_complete(self) -> bool:
        return bool(self._db.execute("SELECT complete FROM state").fetchone()[0])

    def totals(self) -> list[int]:
        return list(json.loads(self._db.execute("SELECT totals FROM state").fetchone()[0]))

    def stamps(self, start: int = 0, count: int = -1) -> dict[str, int]:
        return dict(
            self._db.execute("SELECT path, stamp FROM topics LIMIT ? OFFSET ?", (count, start))
        )

    def update(self, entries: list[Entry], gone: Iterable[str], complete: bool) -> None:
        from muse_memory.search.tally import Tally

        if is_dry_run():
            raise OSError("a dry run leaves the index as it is")
        tally = Tally()
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            paths = (*gone, *(entry.card.path for entry in entries))
            for old in [old for path in paths for old in self.at(path)]:
                tally.count(old, -1)
                self._remove(old.card)
            for entry in entries:
                tally.count(entry)
                self._add(entry)
            counts = [(*tally.of(term), term) for term in tally.terms()]
            self._db.executemany(_ADD_TERM, [count[-1:] for count in counts])
            self._db.executemany(_COUNT_TERM, counts)
            dropped = [(term,) for term in tally.terms() if tally.of(term)[0] < 0]
            self._db.executemany("DELETE FROM vocabulary WHERE term = ? AND NOT topics", dropped)
            totals = json.dumps([a + b for a, b in zip(self.totals(), tally.totals)])
            self._db.execute("UPDATE state SET complete = ?, totals = ?", (complete, totals))

    def _add(self, entry: Entry) -> None:
        run, card = self._db.execute, entry.card
        standing = card.standing and 1 + card.is_fact
        learned = card.is_lesson and card.updated
        row = (
            card.path,
            card.stamp,
            card.archived,
            standing,
            learned,
            card.weight,
            card.updated,
            0 if card.pinned else card.expires,
            card.may_be_swept,
            bool(card.key) and not card.archived,
            json.dumps(vars(card)),
        )
        number = run(f"INSERT INTO topics VALUES (NULL, {_marks(row)})", row).lastrowid
        texts = (number, entry.head, entry.terms, entry.text)
        run("INSERT INTO search (rowid, head, terms, text) VALUES (?, ?, ?, ?)", texts)
        for name in card.file_names():
            run("INSERT INTO file_names VALUES (?, ?)", (name, number))

    def _remove(self, card: Card) -> None:
        run = self._db.execute
        [number] = run("SELECT id FROM topics WHERE path = ?", (card.path,)).fetchone()
        run("DELETE FROM search WHERE rowid = ?", (number,))
        run("DELETE FROM topics WHERE id = ?", (number,))
        for name in card.file_names():
            run("DELETE FROM file_names WHERE name = ? AND topic = ?", (name, number))

    def erase(self) -> None:
        """Overwrite the contents, for any process that still has the file open."""
        self._db.executescript(
            "PRAGMA secure_delete = ON; BEGIN IMMEDIATE; DELETE FROM topics; DELETE FROM search;"
            "DELETE FROM vocabulary; DELETE FROM file_names;"
            "UPDATE state SET complete = 0, totals = '[0, 0, 0, 0, 0, 0, 0]';"
            "INSERT INTO search (search) VALUES ('rebuild'); COMMIT;"
        )

    def cards(self, *, archived: bool) -> list[Card]:
        return self._cards("archived" if archived else "NOT archived")

    def archive_size(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM topics WHERE archived").fetchone()[0])

    def heaviest(self, limit: int, now: float) -> list[Card]:
        order = f"ORDER BY weight DESC, updated DESC, path LIMIT {limit}"
        return self._cards(f"weight AND NOT (0 < expires AND expires < {now}) {order}")

    def sweepable(self) -> list[Card]:
        return self._cards("sweepable")

    def keyed(self) -> list[Card]:
        return self._cards("keyed")

    def standing(self) -> list[Card]:
        return self._cards("standing")

    def facts(self) -> list[Card]:
        return self._cards("standing AND standing = 2")  # the first half selects the partial index

    def latest_lessons(self, limit: int) -> list[Card]:
        return self._cards(f"learned ORDER BY learned DESC LIMIT {limit}")

    def about(self, names: list[str]) -> list[Entry]:
        naming = f"SELECT topic FROM file_names WHERE name IN ({_marks(names)}, '')"
        return self._entries(f"id IN ({naming})", names)

    def at(self, path: str) -> list[Entry]:
        return self._entries("path = ?", [path])

    def frequencies(self, terms: list[str]) -> dict[str, list[int]]:
        terms = terms[:900]  # older SQLite takes at most 999 parameters
        rows = self._db.execute(f"SELECT * FROM vocabulary WHERE term IN ({_marks(terms)})", terms)
        return {term: counts for term, *counts in rows}

    def candidates(self, terms: list[str], limit: int, archived: bool) -> list[Entry]:
        best = (
            "SELECT id FROM search JOIN topics ON search.rowid = id WHERE search MATCH ?"
            " AND archived <= ? ORDER BY bm25(search, 3, 1) LIMIT ?"
        )
        match = " OR ".join(f'"{term}"' for term in terms)  # terms hold no quotes
        return self._entries(f"id IN ({best})", (match, archived, limit))

    def _cards(self, condition: str) -> list[Card]:
        rows = self._db.execute(f"SELECT card FROM topics WHERE {condition}")
        return list(map(Card, json.loads(f"[{','.join(row[0] for row in rows)}]")))

    def _entries(self, condition: str, values: Sequence[object]) -> list[Entry]:
        every = "SELECT card, head, terms, text FROM topics JOIN search ON search.rowid = id"
        rows = self._db.execute(f"{every} WHERE {condition}", values)
        return [Entry(Card(json.loads(card)), *texts) for card, *texts in rows]


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
