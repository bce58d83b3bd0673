"""The term statistics that BM25 needs, for each of an entry's three views."""

from __future__ import annotations

from muse_memory.search.entry import Entry
from muse_memory.store.listing import signature_of


class Tally:
    """What some entries add to an index, less what others take away."""

    def __init__(self) -> None:
        # How many texts each view has, then how many terms, then the signature of the files.
        self.totals = [0] * 7
        self._counts: list[dict[str, int]] = [{}, {}, {}]

    def count(self, entry: Entry, sign: int = 1) -> None:
        self.totals[-1] += sign * signature_of({entry.card.path: entry.card.stamp})
        whole, head, passages = entry.views()
        for view, texts in enumerate(([whole], [head], passages)):
            self.totals[view] += sign * len(texts)
            self.totals[3 + view] += sign * sum(map(len, texts))
            counts = self._counts[view]
            for terms in texts:
                for term in set(terms):
                    counts[term] = counts.get(term, 0) + sign

    def terms(self) -> list[str]:
        return sorted(self._counts[0])

    def of(self, term: str) -> list[int]:
        return [counts.get(term, 0) for counts in self._counts]
