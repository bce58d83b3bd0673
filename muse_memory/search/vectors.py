"""Embeddings: a client for Ollama's `/api/embed` or an OpenAI-style `/v1/embeddings`, and their cache.

A scope's vectors lie beside its index, follow it, and are as disposable.
"""

from __future__ import annotations

import http.client
import json
import math
import sqlite3
import threading
import time
from array import array
from operator import mul
from typing import Any
from urllib.parse import urlsplit

from muse_memory.errors import UserError
from muse_memory.search.entry import IndexEntry
from muse_memory.search.index import Index
from muse_memory.search.sqlite_index import VECTORS, path_of
from muse_memory.store import files

LARGEST_ANSWER = 32 * 1024 * 1024
PIECE_CHARS = 800
MOST_PIECES = 3
LARGEST_BATCH = 32
LONGEST_WAIT = 60.0
# A request runs on after we stop waiting, since Ollama stops loading a model if we hang up.
HANG_UP_SECONDS = 300.0


class RefusedError(UserError):
    """The server works, but will not take one of the texts."""


_FAILURES = OSError, ValueError, RefusedError, RecursionError, http.client.HTTPException


class Embedder:
    def __init__(self, url: str, model: str) -> None:
        self.url, self.model = url, model
        # Nomic's models are trained with these, and Ollama does not add them.
        is_nomic = "nomic-embed" in model
        self.query_prefix = "search_query: " if is_nomic else ""
        self.topic_prefix = "search_document: " if is_nomic else ""

    def embed(self, texts: list[str], seconds: float) -> list[array[float]]:
        """A vector of length 1 for each text. Raises UserError, within `seconds`, on any failure."""
        outcome: list[Any] = []

        def ask() -> None:
            try:
                outcome.append(_vectors(self._post(texts), len(texts)))
            except _FAILURES as error:
                outcome.append(error)

        # A socket's timeout bounds neither a name lookup nor an answer that trickles in.
        thread = threading.Thread(target=ask, daemon=True)
        thread.start()
        thread.join(seconds)
        if outcome and isinstance(outcome[0], list):
            return outcome[0]
        why = str(outcome[0]) if outcome else f"no answer in {seconds:.0f} s"
        kind = RefusedError if outcome and isinstance(outcome[0], RefusedError) else UserError
        raise kind(f"{self.url}: {' '.join(why.split())[:200]}")

    def _post(self, texts: list[str]) -> Any:
        # Not urllib: a proxy or a redirect would send the user's notes somewhere they did not name.
        url = urlsplit(self.url)
        path = url.path.rstrip("/")
        endings = {"": "/api/embed", "api": "/embed", "v1": "/embeddings"}
        path += endings.get(path.split("/")[-1], "")
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        connection = kind(url.netloc, timeout=HANG_UP_SECONDS)
        try:
            body = json.dumps({"model": self.model, "input": texts})
            connection.request("POST", path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = response.read(LARGEST_ANSWER).decode("utf-8", "replace")
        finally:
            connection.close()
        if response.status != 200:
            is_too_long = "context length" in answer or "too large" in answer  # some answer 500
            is_refused = response.status in (400, 413, 422) or is_too_long
            raise (RefusedError if is_refused else ValueError)(f"status {response.status} {answer}")
        return json.loads(answer)


def _vectors(answer: Any, count: int) -> list[array[float]]:
    try:
        items = sorted(answer.get("data", ()), key=lambda item: item.get("index", 0))
        rows = answer.get("embeddings") or [item["embedding"] for item in items]
        lengths = [math.hypot(*row) for row in rows]
        widths = set(map(len, rows))
        if len(rows) == count and len(widths) == 1 and min(widths) and math.isfinite(sum(lengths)):
            return [array("f", (x / (size or 1) for x in row)) for row, size in zip(rows, lengths)]
    except (AttributeError, KeyError, TypeError, OverflowError):
        pass
    raise ValueError("the answer is not one embedding for each text")


class Vectors:
    def __init__(self, index: Index, embedder: Embedder) -> None:
        self._index, self._embedder = index, embedder
        self._stamps = {
            card.path: card.stamp for card in index.cards() + index.cards(archived=True)
        }
        self.refused: dict[str, str] = {}  # why, for each topic that the server would not take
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
            try:
                vectors = iter(self._embedder.embed(texts, seconds) if texts else ())
            except RefusedError as error:
                if len(batch) == 1:
                    self.refused[batch[0][0].path] = str(error)
                else:
                    paths, size = [card.path for card, _ in batch] + paths, 1
                continue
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


def _pieces(entry: IndexEntry) -> list[str]:
    """The topic's opening and what follows it, each under its title. Entries are redacted."""
    card = entry.card
    summary = "" if card.summary in entry.text else card.summary
    text = " ".join([summary, *entry.text.split("\n")]).strip()
    starts = range(0, len(text) or 1, PIECE_CHARS)[:MOST_PIECES]
    return [f"{card.title}. {text[start : start + PIECE_CHARS]}" for start in starts]
