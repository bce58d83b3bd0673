"""A scope's embeddings. They lie beside its index, follow it, and are as disposable."""

from __future__ import annotations

import sqlite3
import time
from array import array
from operator import mul

from muse_memory.search.embedder import Embedder
from muse_memory.search.entry import Entry
from muse_memory.search.index import Index
from muse_memory.search.sqlite_index import VECTORS, path_of
from muse_memory.store import files

PIECE_CHARS = 800
MOST_PIECES = 3
LARGEST_BATCH = 32
LONGEST_WAIT = 60.0


class Vectors:
    def __init__(self, index: Index, embedder: Embedder) -> None:
        self._index, self._embedder = index, embedder
        self._stamps = {
            card.path: card.stamp for card in index.cards() + index.cards(archived=True)
        }
        self._known: dict[str, array[float]] = {}  # a topic's pieces, end to end
        rows = self._run("SELECT path, stamp, pieces FROM vectors WHERE model = ?", embedder.model)
        for path, stamp, pieces in rows:
            if self._stamps.get(path) == stamp:
                self._known[path] = array("f", pieces)
            else:
                self._run("DELETE FROM vectors WHERE path = ?", path)

    def missing(self) -> list[str]:
        return [path for path in self._stamps if path not in self._known]

    def catch_up(self, deadline: float) -> None:
        """Embed what has changed, until `deadline` (monotonic). What is done by then is kept."""
        paths, size = self.missing(), 1
        while paths and (began := time.monotonic()) < deadline:
            entries, paths = filter(None, map(self._index.entry, paths[:size])), paths[size:]
            batch = [(entry.card, _pieces(entry)) for entry in entries]
            texts = [self._embedder.topic_prefix + text for _, pieces in batch for text in pieces]
            # A batch that is under way may run over a little, or a slow server would get nowhere.
            seconds = min(LONGEST_WAIT, deadline - began + 2)
            vectors = iter(self._embedder.embed(texts, seconds) if texts else ())
            for card, pieces in batch:
                joined = array("f", b"".join(next(vectors).tobytes() for _ in pieces))
                self._known[card.path] = joined
                row = (card.path, card.stamp, self._embedder.model, joined.tobytes())
                self._run("REPLACE INTO vectors VALUES (?, ?, ?, ?)", *row)
            # Servers differ a hundredfold in speed, so batches grow only while they are quick.
            size = min(LARGEST_BATCH, size * 2) if time.monotonic() - began < 0.5 else size

    def similarities(self, query: array[float]) -> dict[str, float]:
        """Each topic's cosine: the mean of its opening's and its closest piece's."""
        found, width = {}, len(query)
        for path, joined in self._known.items():
            if len(joined) % width == 0:  # else another model has taken this one's name
                starts = range(0, len(joined), width)
                cosines = [sum(map(mul, query, joined[n : n + width])) for n in starts]
                found[path] = (cosines[0] + max(cosines)) / 2
        return found

    def _run(self, statement: str, *values: object) -> list[tuple[str, int, bytes]]:
        """Vectors that cannot be read or kept are only made again."""
        path = path_of(self._index.scope, VECTORS)
        try:
            if not self._stamps:
                return []
            files.append(path, b"")  # SQLite would make it readable by all
            db = sqlite3.connect(path, timeout=1, isolation_level=None)
            try:
                db.execute("PRAGMA synchronous = OFF")
                db.execute(
                    "CREATE TABLE IF NOT EXISTS vectors (path PRIMARY KEY, stamp, model, pieces)"
                )
                return db.execute(statement, values).fetchall()
            finally:
                db.close()
        except (OSError, sqlite3.OperationalError):
            pass
        except sqlite3.DatabaseError:
            files.remove(path)
        return []


def _pieces(entry: Entry) -> list[str]:
    """The topic's opening and what follows it, each under its title. Entries are redacted."""
    card = entry.card
    text = " ".join(
        [card.summary * (card.summary not in entry.text), *entry.text.split("\n")]
    ).strip()
    starts = range(0, len(text) or 1, PIECE_CHARS)[:MOST_PIECES]
    return [f"{card.title}. {text[start : start + PIECE_CHARS]}" for start in starts]
