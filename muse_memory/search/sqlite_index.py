"""The index on disk. FTS5 holds our own terms, so it and the fallback agree on what a word is."""

from __future__ import annotations

import json
import marshal
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence

from muse_memory.dry_run import is_dry_run
from muse_memory.search.entry import Card, IndexEntry
from muse_memory.store import files
from muse_memory.store.scope import Scope

# Raise it when the schema, a card or a term changes. Each version has a folder of its own,
# because several versions of the plugin may share one store.
VERSION = 7
WORDS, VECTORS = ".rag-index.db", "vectors.db"
MERGED_AFTER = 50  # topics written at once
NO_WAL = "no-wal.db"  # takes the place of WORDS on a disk that cannot share memory or lock
_EMPTY = "(1, 0, '[0, 0, 0, 0, 0, 0, 0, 0]', '{}')"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(head, terms, text UNINDEXED, tokenize = ascii);
CREATE TABLE IF NOT EXISTS topics (id INTEGER PRIMARY KEY, path TEXT, stamp, card);
CREATE INDEX IF NOT EXISTS stamps ON topics (path, stamp);
CREATE TABLE IF NOT EXISTS labels (label, rank, path, PRIMARY KEY (label, rank, path)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS vocabulary (term PRIMARY KEY, topics, heads, passages) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, complete, totals, folders);
INSERT OR IGNORE INTO state VALUES {_EMPTY};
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
        self._run, self.close = self._db.execute, self._db.close

    def state(self) -> tuple[bool, list[int], dict[str, int]]:
        """Whether every file has been read, the totals, and the stamps of the folders as listed."""
        complete, totals, folders = self._run(
            "SELECT complete, totals, folders FROM state"
        ).fetchone()
        return bool(complete), json.loads(totals), json.loads(folders)

    def note_folders(self, folders: dict[str, int]) -> None:
        try:
            if not is_dry_run():
                self._run("UPDATE state SET folders = ?", (json.dumps(folders),))
        except sqlite3.OperationalError:
            pass  # busy or read-only, which only costs the next hook a listing

    def stamps(self) -> dict[str, int]:
        return dict(self._run("SELECT path, stamp FROM topics"))

    def update(self, entries: list[IndexEntry], gone: Iterable[str], complete: bool) -> None:
        from muse_memory.search.in_memory_index import Tally

        if is_dry_run():
            raise OSError("a dry run leaves the index as it is")
        tally = Tally()
        with self._db:
            self._run("BEGIN IMMEDIATE")
            paths = (*gone, *(entry.card.path for entry in entries))
            for old in [old for path in paths for old in self.at(path)]:
                tally.count(old, -1)
                self._remove(old.card)
            for entry in entries:
                tally.count(entry)
                self._add(entry)
            counts = [(*tally.of(term), term) for term in sorted(tally.views[0])]
            self._db.executemany(_ADD_TERM, [count[-1:] for count in counts])
            self._db.executemany(_COUNT_TERM, counts)
            dropped = [(term,) for term, change in tally.views[0].items() if change < 0]
            self._db.executemany("DELETE FROM vocabulary WHERE term = ? AND NOT topics", dropped)
            totals = json.dumps([a + b for a, b in zip(self.state()[1], tally.totals)])
            self._run("UPDATE state SET complete = ?, totals = ?", (complete, totals))
            if complete and len(entries) > MERGED_AFTER:  # each query reads every part of the index
                self._run("INSERT INTO search (search) VALUES ('optimize')")

    def _add(self, entry: IndexEntry) -> None:
        card = entry.card
        # Archived topics count down from 0, so that a search can leave them out by id alone.
        edge, step = (min, -1) if card.archived else (max, 1)
        [last] = self._run(f"SELECT {edge.__name__}(id) FROM topics").fetchone()
        number = edge(0, last or 0) + step
        row = (number, card.path, card.stamp, marshal.dumps(vars(card), 4))
        self._run("INSERT INTO topics VALUES (?, ?, ?, ?)", row)
        texts = (number, entry.head, entry.terms, entry.text)
        self._run("INSERT INTO search (rowid, head, terms, text) VALUES (?, ?, ?, ?)", texts)
        self._db.executemany("INSERT INTO labels VALUES (?, ?, ?)", _labels(card))

    def _remove(self, card: Card) -> None:
        number = self._run("SELECT id FROM topics WHERE path = ?", (card.path,)).fetchone()
        self._run("DELETE FROM search WHERE rowid = ?", number)
        self._run("DELETE FROM topics WHERE id = ?", number)
        self._db.executemany(
            "DELETE FROM labels WHERE label = ? AND rank = ? AND path = ?", _labels(card)
        )

    def erase(self) -> None:
        """Overwrite the contents, for any process that still has the file open."""
        self._db.executescript(
            "PRAGMA secure_delete = ON; BEGIN IMMEDIATE; DELETE FROM topics; DELETE FROM search;"
            f"DELETE FROM vocabulary; DELETE FROM labels; REPLACE INTO state VALUES {_EMPTY};"
            "INSERT INTO search (search) VALUES ('rebuild'); COMMIT;"
        )

    def cards(self, label: str) -> Iterator[Card]:
        every = "SELECT card FROM labels CROSS JOIN topics USING (path)"
        rows = self._run(f"{every} WHERE label = ? ORDER BY rank, labels.path", (label,))
        return (Card(marshal.loads(card)) for (card,) in rows)

    def at(self, path: str) -> list[IndexEntry]:
        return self._entries("path = ?", [path])

    def frequencies(self, terms: list[str]) -> dict[str, list[int]]:
        terms = terms[:900]  # older SQLite takes at most 999 parameters
        marks = ", ".join("?" * len(terms))
        rows = self._run(f"SELECT * FROM vocabulary WHERE term IN ({marks})", terms)
        return {term: counts for term, *counts in rows}

    def candidates(self, terms: list[str], limit: int, archived: bool) -> list[IndexEntry]:
        live = "" if archived else "AND rowid > 0"
        best = f"SELECT rowid FROM search WHERE search MATCH ? {live} ORDER BY bm25(search, 3, 1) LIMIT ?"
        match = " OR ".join(f'"{term}"' for term in terms)  # terms hold no quotes
        return self._entries(f"id IN ({best})", (match, limit))

    def _entries(self, condition: str, values: Sequence[object]) -> list[IndexEntry]:
        every = "SELECT card, head, terms, text FROM topics CROSS JOIN search ON search.rowid = id"
        rows = self._run(f"{every} WHERE {condition}", values)
        return [IndexEntry(Card(marshal.loads(card)), *texts) for card, *texts in rows]


def _labels(card: Card) -> list[tuple[str, float, str]]:
    return [(label, -rank, card.path) for label, rank in card.labels().items()]
