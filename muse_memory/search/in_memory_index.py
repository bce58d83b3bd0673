"""An index built in memory for one run: for no FTS5, or a store that cannot be written."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from muse_memory.search.entry import Card, IndexEntry
from muse_memory.store.scope import signature_of


class Tally:
    """The statistics that some entries add to an index, less what others take away."""

    def __init__(self) -> None:
        # For each of an entry's three views, how many texts there are; then how many terms.
        # Then how many topics are archived, and the signature of the files.
        self.totals = [0] * 8
        self.views: list[Counter[str]] = [Counter(), Counter(), Counter()]

    def count(self, entry: IndexEntry, sign: int = 1) -> None:
        self.totals[-2] += sign * entry.card.archived
        self.totals[-1] += sign * signature_of({entry.card.path: entry.card.stamp})
        whole, head, passages = entry.views()
        for view, texts in enumerate(([whole], [head], passages)):
            self.totals[view] += sign * len(texts)
            self.totals[3 + view] += sign * sum(map(len, texts))
            for terms in texts:
                (self.views[view].update if sign > 0 else self.views[view].subtract)(set(terms))

    def of(self, term: str) -> list[int]:
        return [counts.get(term, 0) for counts in self.views]


class InMemoryIndex:
    def __init__(self) -> None:
        self.erase()

    def erase(self) -> None:
        self._entries: dict[str, IndexEntry] = {}
        self._tally, self._is_complete = Tally(), False

    close = erase

    def state(self) -> tuple[bool, list[int], dict[str, int]]:
        return self._is_complete, self._tally.totals, {}

    def note_folders(self, folders: dict[str, int]) -> None:
        """No later run could use them."""

    def stamps(self) -> dict[str, int]:
        return {path: entry.card.stamp for path, entry in self._entries.items()}

    def update(self, entries: list[IndexEntry], gone: Iterable[str], complete: bool) -> None:
        for path in self._entries.keys() & {*gone, *(entry.card.path for entry in entries)}:
            self._tally.count(self._entries.pop(path), -1)
        for entry in entries:
            self._entries[entry.card.path] = entry
            self._tally.count(entry)
        self._is_complete = complete

    def cards(self, label: str) -> list[Card]:
        cards = (entry.card for entry in self._entries.values() if label in entry.card.labels())
        return sorted(cards, key=lambda card: (-card.labels()[label], card.path))

    def at(self, path: str) -> list[IndexEntry]:
        return [self._entries[path]] if path in self._entries else []

    def frequencies(self, terms: list[str]) -> dict[str, list[int]]:
        return {term: counts for term in terms if (counts := self._tally.of(term))[0]}

    def candidates(self, terms: list[str], limit: int, archived: bool) -> list[IndexEntry]:
        size = len(self._entries)
        rarity = {term: math.log(1 + size / n[0]) for term, n in self.frequencies(terms).items()}

        def promise(entry: IndexEntry) -> float:
            views = (entry.head.split(), entry.terms.split())
            return sum(rarity[term] for view in views for term in rarity.keys() & view)

        wanted = (entry for entry in self._entries.values() if archived or not entry.card.archived)
        scored = sorted(((promise(entry), entry) for entry in wanted), key=lambda pair: -pair[0])
        return [entry for score, entry in scored[:limit] if score]
