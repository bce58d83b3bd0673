"""Recognising a purged topic's names and words in any file, in time linear in the file."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import quote

from muse_memory.extract.similarity import Statement, is_alike
from muse_memory.search.word_lists import STOPWORDS
from muse_memory.store.change import ScopedPath
from muse_memory.store.files import mark_of
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.topic import Topic
from muse_memory.text import tidy

SHORTEST_QUOTE = 12  # characters; anything shorter turns up by chance
QUOTE_WORDS, ECHO_WORDS = 8, 3
_MOST_COMPARED = 500
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_Runs = dict[int, set[tuple[str, ...]]]  # runs of words, by their length


class Traces:
    """What the topic was called and what it said, in every version and copy."""

    def __init__(self, merge_threshold: float) -> None:
        self.names: set[ScopedPath] = set()  # with the earlier ones that no other topic has taken
        self.statements: dict[str, None] = {}  # in order, the current ones first
        self.ids: set[str] = set()
        self.revisions: set[str] = set()  # under an earlier name, which another topic has now
        self.marks: set[str] = set()  # of each version's text
        self.tags: set[str] = set()
        self.turns: set[str] = set()  # that it was learned in
        self._threshold = merge_threshold
        self._compared: list[Statement] = []
        self._quotes: _Runs = defaultdict(set)
        self._echoes: _Runs = defaultdict(set)

    def add(self, topic: Topic) -> None:
        self.marks.add(mark_of(topic.body))
        self.tags.update(topic.tags)
        self.turns.update(topic.items("turn"))
        for text in (text for text in topic.statements() if text not in self.statements):
            self.statements[text] = None
            if len(self._compared) < _MOST_COMPARED:
                self._compared.append(Statement(text))
            if words := _words(text):
                length = min(len(words), ECHO_WORDS)
                self._echoes[length].update(_runs(words, length))
                if len(text) >= SHORTEST_QUOTE:
                    self._quotes[min(len(words), QUOTE_WORDS)].add(tuple(words[:QUOTE_WORDS]))

    def restated_by(self, text: str) -> bool:
        """Whether a sweep would merge the text with one of the statements."""
        said = Statement(text)
        alike = (is_alike(said, ours, self._threshold) for ours in self._compared)
        return text in self.statements or any(alike)

    def quoted_in(self, text: str) -> bool:
        """Whether the text has one of the statements, going by its first words."""
        return _has(_words(text), self._quotes)

    def echoed_in(self, text: str) -> bool:
        """A loose test, for files that may be cut anywhere and that nothing depends on."""
        return self.named_in(text) or _has(_words(text), self._echoes)

    def named_in(self, text: str) -> bool:
        return bool(self._any_name.search(text))

    def told_in(self, text: str) -> bool:
        """For the session log: its name, or a run of its words that is more than grammar."""
        words = _words(text)
        runs = (run for n in self._echoes for run in self._echoes[n].intersection(_runs(words, n)))
        is_told = any(
            sum(word not in STOPWORDS for word in run) >= min(2, len(run)) for run in runs
        )
        return is_told or self.named_in(text)

    @cached_property
    def _any_name(self) -> re.Pattern[str]:
        spellings = {re.escape(s) for _, name in self.names for s in (name, quote(name))}
        return re.compile(rf"(?<![\w-])(?:{'|'.join(spellings)})")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _runs(words: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(length)))


def _has(words: list[str], runs: _Runs) -> bool:
    return any(not runs[length].isdisjoint(_runs(words, length)) for length in runs)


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
