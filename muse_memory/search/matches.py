"""`Search`: one query over the indexes of several scopes, with its ranked hits."""

from __future__ import annotations

import time

from muse_memory.search.entry import IndexEntry
from muse_memory.search.index import Index
from muse_memory.search.query import Query, period_named
from muse_memory.search.rank import Hit, View
from muse_memory.store import usage

# FTS5 scores every topic that has any term, so the commonest terms are left to `rank`.
MOST_POSTINGS = 400


class Search:
    """`hits` are best first, out of up to `depth` a scope. `period` keeps only topics updated in it."""

    def __init__(
        self,
        indexes: list[Index],
        text: str,
        depth: int,
        *,
        archived: bool = False,
        period: tuple[float, float] | None = None,
    ) -> None:
        self.indexes, self._archived, self._period = indexes, archived, period
        self.query = Query(text)
        self.hits: list[Hit] = []
        terms = list(self.query.weights)
        found = [index.frequencies(terms) for index in indexes] if terms else []
        sizes = [index.totals() for index in indexes] if terms else []
        totals = [sum(column) for column in zip([0] * 6, *sizes)]
        self.views = [
            View(self.query, _pooled(found, view), totals[view], totals[3 + view])
            for view in range(3)
        ]
        self._now = time.time()
        self._asked = period_named(text, self._now)
        for index, frequencies, size in zip(indexes, found, sizes):
            leads = list(frequencies) if period else self._rarest_terms(frequencies)
            share = max(depth // 4, depth * size[0] // max(1, totals[0]))
            entries = index.candidates(leads, totals[0] if period else share, archived=archived)
            self._add(index, entries)
        self.sort()

    def sort(self) -> None:
        self.hits.sort(key=lambda hit: (-hit.final, hit.card.path))

    def hit_at(self, index: Index, path: str) -> Hit | None:
        """That topic's hit, added even if no word matches, unless the filters leave it out."""
        for hit in self.hits:
            if hit.scope is index.scope and hit.card.path == path:
                return hit
        entry = index.entry(path)
        return next(iter(self._add(index, [entry] if entry else [])), None)

    def _add(self, index: Index, entries: list[IndexEntry]) -> list[Hit]:
        uses, added = usage.load(index.scope) if entries else {}, []
        for entry in entries:
            card = entry.card
            if not index.shows(card, shelved=self._archived):
                continue
            if self._period and not self._period[0] <= card.updated < self._period[1]:
                continue
            added.append(Hit(index.scope, entry, self.query, self.views))
            added[-1].boost(self._now, uses.get(card.name, usage.UNUSED)[0], self._asked)
        self.hits += added
        return added

    def _rarest_terms(self, frequencies: dict[str, list[int]]) -> list[str]:
        leads: list[str] = []
        postings = 0
        for term in sorted(frequencies, key=self.views[0].weights.__getitem__, reverse=True):
            postings += frequencies[term][0]
            if postings > MOST_POSTINGS and len(leads) >= 3:
                break
            leads.append(term)
        return leads


def _pooled(found: list[dict[str, list[int]]], view: int) -> dict[str, int]:
    pooled: dict[str, int] = {}
    for frequencies in found:
        for term, counts in frequencies.items():
            pooled[term] = pooled.get(term, 0) + counts[view]
    return pooled
