"""The same index, built in memory for one run: for no FTS5, or a store that cannot be written."""

from __future__ import annotations

import math

from muse_memory.search.entry import Card, Entry
from muse_memory.search.tally import Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class MemoryIndex:
    def __init__(self) -> None:
        self.erase()

    def erase(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._tally = Tally()
        self._complete = False

    def close(self) -> None:
        self.erase()

    def is_complete(self) -> bool:
        return self._complete

    def stamps(self, start: int = 0, count: int = -1) -> dict[str, int]:
        stamps = [(path, entry.card.stamp) for path, entry in self._entries.items()]
        return dict(stamps[start : None if count < 0 else start + count])

    def update(self, entries: list[Entry], gone: Iterable[str], complete: bool) -> None:
        for path in (*gone, *(entry.card.path for entry in entries)):
            if path in self._entries:
                self._tally.count(self._entries.pop(path), -1)
        for entry in entries:
            self._entries[entry.card.path] = entry
            self._tally.count(entry)
        self._complete = complete

    def cards(self, *, archived: bool) -> list[Card]:
        return [entry.card for entry in self._entries.values() if entry.card.archived == archived]

    def archive_size(self) -> int:
        return len(self.cards(archived=True))

    def heaviest(self, limit: int, now: float) -> list[Card]:
        cards = (c for c in self.cards(archived=False) if c.weight and not c.is_expired(now))
        return sorted(cards, key=lambda card: (-card.weight, -card.updated, card.path))[:limit]

    def sweepable(self) -> list[Card]:
        return [card for card in self.cards(archived=False) if card.may_be_swept]

    def keyed(self) -> list[Card]:
        return [card for card in self.cards(archived=False) if card.key]

    def standing(self) -> list[Card]:
        return [card for card in self.cards(archived=False) if card.standing]

    def facts(self) -> list[Card]:
        return [card for card in self.standing() if card.is_fact]

    def latest_lessons(self, limit: int) -> list[Card]:
        lessons = (card for card in self.cards(archived=False) if card.is_lesson)
        return sorted(lessons, key=lambda card: -card.updated)[:limit]

    def about(self, names: list[str]) -> list[Entry]:
        return [entry for entry in self._entries.values() if entry.card.file_names() & {*names, ""}]

    def at(self, path: str) -> list[Entry]:
        return [self._entries[path]] if path in self._entries else []

    def totals(self) -> list[int]:
        return self._tally.totals

    def frequencies(self, terms: list[str]) -> dict[str, list[int]]:
        return {term: counts for term in terms if (counts := self._tally.of(term))[0]}

    def candidates(self, terms: list[str], limit: int, archived: bool) -> list[Entry]:
        size = len(self._entries)
        rarity = {term: math.log(1 + size / n[0]) for term, n in self.frequencies(terms).items()}

        def promise(entry: Entry) -> float:
            views = (entry.head.split(), entry.terms.split())
            return sum(rarity[term] for view in views for term in rarity.keys() & view)

        wanted = (entry for entry in self._entries.values() if archived or not entry.card.archived)
        scored = sorted(((promise(entry), entry) for entry in wanted), key=lambda pair: -pair[0])
        return [entry for score, entry in scored[:limit] if score]
