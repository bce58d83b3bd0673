"""Searching as someone types: the last word is unfinished, and none of it counts as use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from muse_memory.search.entry import PASSAGE_BREAK, IndexEntry
from muse_memory.search.matches import Search
from muse_memory.search.terms import terms
from muse_memory.search.topic_entry import read_entry
from muse_memory.store.scope import ARCHIVE, TRASH, Scope
from muse_memory.topics import catalog
from muse_memory.workspace.scopes import BROWSED, Workspace

MOST_WORDS, LONGEST_WORD = 20, 100
RANKED = 50
LEAD_CHARS, PASSAGE_CHARS = 40, 170
_WORD = re.compile(r"\w+")
_TYPED = re.compile(r'["“„]([^"“”]*)(["“”]?)|(\S+)')  # a phrase, which may be unfinished, or a word


class Match(NamedTuple):
    ref: str
    title: list[str]
    passage: list[str]
    is_partial: bool = False  # it lacks one of the words as typed


def matches(ws: Workspace, query: str, state: str) -> list[Match]:
    """The topics that have a word starting with each one typed, then what `recall` would add.

    A #tag or a quoted phrase has to be there.
    `title` and `passage` come in pieces, of which every second one is a match.
    """
    shelf, scopes = catalog.shelf_of(state), ws.scopes(BROWSED)
    words, starts, required = [], [], []
    for phrase, closing, word in _TYPED.findall(query.lower())[:MOST_WORDS]:
        if parts := [part[:LONGEST_WORD] for part in (word or phrase).split()[:MOST_WORDS]]:
            words.append(parts[0])
            starts.append(_start_of(parts, is_whole=bool(closing)))
            required += [starts[-1]] if phrase or word.startswith("#") else []
    if not words:
        return []
    indexes = [] if shelf == TRASH else list(map(ws.index, scopes))
    search = Search(indexes, query, RANKED, archived=shelf == ARCHIVE)
    hits = {(hit.scope, hit.card.path): hit for hit in search.hits}
    found = []
    for scope in scopes:
        for entry in _entries(ws, scope, shelf):
            card, hit = entry.card, hits.get((scope, entry.card.path))
            tags = (f"#{tag}" for tag in card.tags)
            text = "\0".join([card.title, card.name, *tags, card.summary, entry.text]).lower()
            has_all = all(word in text and start.search(text) for word, start in zip(words, starts))
            if has_all or (hit and all(start.search(text) for start in required)):
                in_title = sum(bool(start.search(card.title)) for start in starts)
                rank = (has_all, in_title if has_all else 0, hit.final if hit else 0, card.updated)
                title, passage = _marked(entry, starts, hit.matched if hit else set())
                found.append((rank, Match(scope.ref(card.path), title, passage, not has_all)))
    return [match for _, match in sorted(found, key=lambda pair: pair[0], reverse=True)]


def _start_of(words: list[str], *, is_whole: bool) -> re.Pattern[str]:
    """Scripts without spaces may match anywhere. The letter comes first, which is far quicker."""
    word, *more = words
    first = re.escape(word[0])
    rest = r"(?:[^\w\0]|_)+".join(map(re.escape, [word[1:], *more]))  # past any mark of Markdown
    rest += "(?!(?<=[a-z0-9])[a-z0-9])" if is_whole else ""
    guard = "(?<![a-z0-9].)" if word[0].isascii() and word[0].isalnum() else ""
    return re.compile(first + guard + rest, re.IGNORECASE)


def _entries(ws: Workspace, scope: Scope, shelf: str) -> Iterator[IndexEntry]:
    if shelf == TRASH:
        yield from (read_entry(scope, path, 0) for path in scope.listing(TRASH))
    else:
        index = ws.index(scope)
        cards = index.cards(archived=shelf == ARCHIVE)
        yield from filter(None, (index.entry(card.path) for card in cards))


def _marked(entry: IndexEntry, starts: list[re.Pattern[str]], stems: set[str]) -> list[list[str]]:
    def worth(text: str) -> tuple[int, int]:
        typed = sum(bool(start.search(text)) for start in starts)
        return typed, len(stems.intersection(terms(text))) if stems else 0

    passages = [*filter(None, entry.text.split(PASSAGE_BREAK)), entry.card.summary]
    passage = catalog.as_prose(max(passages, key=worth))
    first = min(_spans(passage, starts, stems), default=(0, 0))[0]
    if first > LEAD_CHARS * 1.5:
        space = passage.find(" ", first - LEAD_CHARS, first)
        passage = f"…{passage[space + 1 if space > 0 else first - LEAD_CHARS :]}"
    passage = f"{passage[:PASSAGE_CHARS]}…" if len(passage) > PASSAGE_CHARS else passage
    return [_pieces(text, _spans(text, starts, stems)) for text in (entry.card.title, passage)]


def _spans(text: str, starts: list[re.Pattern[str]], stems: set[str]) -> list[tuple[int, int]]:
    typed = [found.span() for start in starts for found in start.finditer(text)]
    words = _WORD.finditer(text) if stems else ()
    akin = (word for word in words if stems.intersection(terms(word[0])))
    return typed + [w.span() for w in akin if not any(start.search(w[0]) for start in starts)]


def _pieces(text: str, spans: list[tuple[int, int]]) -> list[str]:
    cuts = [0]
    for start, end in sorted(spans):
        if len(cuts) > 1 and start <= cuts[-1]:
            cuts[-1] = max(cuts[-1], end)
        else:
            cuts += [start, end]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)])]
