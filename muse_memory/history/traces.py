"""Recognising a topic's names and words in any file, in time linear in the file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from muse_memory.store.old_encodings import stored_text
from muse_memory.text import tidy

SHORTEST_QUOTE = 12  # characters; anything shorter turns up by chance
QUOTE_WORDS, ECHO_WORDS = 8, 3
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_Runs = set[tuple[str, ...]]


class Traces:
    def __init__(self, names: Iterable[str], statements: Iterable[str]) -> None:
        spellings = {re.escape(s) for name in names for s in (name, quote(name))}
        self._names = re.compile(rf"(?<![\w-])(?:{'|'.join(sorted(spellings)) or '(?!)'})")
        self._quotes: _Runs = set()
        self._echoes: _Runs = set()
        for statement in statements:
            if words := _words(statement):
                self._echoes.update(_runs(words, min(len(words), ECHO_WORDS)))
                if len(statement) >= SHORTEST_QUOTE:
                    self._quotes.add(tuple(words[:QUOTE_WORDS]))
        self._quote_lengths = set(map(len, self._quotes))
        self._echo_lengths = set(map(len, self._echoes))

    def quoted_in(self, text: str) -> bool:
        """Whether the text has one of the statements, going by its first words."""
        return _has(_words(text), self._quotes, self._quote_lengths)

    def echoed_in(self, text: str) -> bool:
        """A loose test, for files that may be cut anywhere and that nothing depends on."""
        return bool(self._names.search(text)) or _has(
            _words(text), self._echoes, self._echo_lengths
        )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _runs(words: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(length)))


def _has(words: list[str], runs: _Runs, lengths: set[int]) -> bool:
    return any(not runs.isdisjoint(_runs(words, length)) for length in lengths)


def text_of(path: str) -> str:
    """What a file says, JSON escapes undone; nothing if it cannot be read."""
    try:
        with open(path, "rb") as file:
            text = tidy(stored_text(file.read(16 * 1024 * 1024)))
    except OSError:
        return ""
    if path.endswith(".md"):
        return text
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)


def files_under(directory: str) -> Iterator[str]:
    """Ordinary files, hidden ones included. Symbolic links are passed over."""
    for folder, _, names in os.walk(directory):
        paths = (os.path.join(folder, name) for name in sorted(names))
        yield from (path for path in paths if os.path.isfile(path) and not os.path.islink(path))
