"""The words of a project's turns: a cache beside the log, filled when it is searched.

It keeps stems and no text, and is deleted whenever a turn is.
"""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress

from muse_memory.dry_run import is_dry_run
from muse_memory.store import database, files, turns

_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    prompt, reply, work, content = '', tokenize = 'porter unicode61'
);
CREATE TABLE IF NOT EXISTS passed (turn INTEGER PRIMARY KEY, id TEXT, is_in INT)
"""
_WORK = "SELECT group_concat(substr(text, 1, 80) || ' ' || error, ' ') FROM calls WHERE turn = id"
_TURNS = f"""
SELECT rowid, id, is_open AND time > ? AND NOT EXISTS (
    SELECT 1 FROM turns AS later WHERE later.session = turns.session AND later.time > turns.time
), prompt, reply, ifnull(({_WORK} AND (kind = 'edit' OR error != '')), '') FROM turns
"""
LONGEST_OPEN = 3600  # seconds; a turn that has not ended by then was interrupted
BATCH = 1000
COMMON = 1500  # turns; a word in more than this tells little, and is slow to rank


class TurnIndex:
    """`searchable` gives a text with what the tokenizer would not find in it."""

    def __init__(self, project: str, searchable: Callable[[str], str], deadline: float) -> None:
        self._project, self._searchable = project, searchable
        path = os.path.join(turns.index_folder(), f"{project}.db")
        try:
            self._fill(":memory:" if is_dry_run() else path, deadline)
        except (OSError, sqlite3.Error):  # damaged, busy or read-only
            with suppress(OSError):
                files.remove(path)
            self._fill(":memory:", deadline)

    def _fill(self, path: str, deadline: float) -> None:
        if os.path.isabs(path):
            os.close(files.open_for_writing(path, 0))  # SQLite would make it readable by all
        self._db = db = sqlite3.connect(path, 2)
        db.executescript(_SCHEMA)
        [(last, last_id)] = db.execute("SELECT ifnull(max(turn), 0), id FROM passed")
        if last and database.value("SELECT id FROM turns WHERE rowid = ?", last) != last_id:
            raise sqlite3.DatabaseError("it is another log's")
        recent = time.time() - LONGEST_OPEN
        for (number,) in db.execute("SELECT turn FROM passed WHERE NOT is_in").fetchall():
            self._add(database.rows(f"{_TURNS} WHERE rowid = ?", recent, number))
        new = f"{_TURNS} WHERE rowid > ? AND +project = ? ORDER BY rowid LIMIT {BATCH}"
        while time.monotonic() < deadline and (
            rows := database.rows(new, recent, last, self._project)
        ):
            self._add(rows)
            last = rows[-1][0]

    def _add(self, rows: list[tuple[int, str, int, str, str, str]]) -> None:
        """`passed` has the turns that had not ended, and the last that was looked at."""
        with self._db as db:
            for number, turn_id, is_open, *texts in rows:
                db.execute("REPLACE INTO passed VALUES (?, ?, ?)", (number, turn_id, not is_open))
                if not is_open:
                    adding = "INSERT INTO words (rowid, prompt, reply, work) VALUES (?, ?, ?, ?)"
                    db.execute(adding, (number, *map(self._searchable, map(str, texts))))
            db.execute("DELETE FROM passed WHERE is_in AND turn < (SELECT max(turn) FROM passed)")

    def best(self, words: list[str], limit: int) -> dict[int, tuple[float, int]]:
        """By the number of each turn: its score, and how many of the words it has."""
        newest = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?"
        having = {w: {n for (n,) in self._db.execute(newest, (f'"{w}"', COMMON))} for w in words}
        rare = [word for word in words if 0 < len(having[word]) < COMMON]
        common = [word for word in words if len(having[word]) == COMMON]
        if not (rare or common):
            return {}
        start = 0 if rare else min(min(having[word]) for word in common)
        ranked = "SELECT rowid, -bm25(words, 0.5, 1, 0.4) AS score FROM words WHERE words MATCH ? AND rowid >= ?"
        query = " OR ".join(f'"{word}"' for word in rare or common)
        found = self._db.execute(f"{ranked} ORDER BY score DESC LIMIT ?", (query, start, limit))
        has = "SELECT count(*) FROM words WHERE words MATCH ? AND rowid = ?"

        def has_word(number: int, word: str) -> bool:
            if word in common:  # of which `having` has only the newest turns
                return bool(self._db.execute(has, (f'"{word}"', number)).fetchone()[0])
            return number in having[word]

        return {n: (score, sum(has_word(n, w) for w in words)) for n, score in found.fetchall()}

    def close(self) -> None:
        self._db.close()
