"""One query over several indexes."""

from __future__ import annotations

import time

from muse_memory.recall.dates import period_named
from muse_memory.recall.query import Query
from muse_memory.recall.rank import Hit, View
from muse_memory.store import usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.recall.index import Index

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
        self.query = Query(text)
        self.hits: list[Hit] = []
        terms = list(self.query.weights)
        found = [index.frequencies(terms) for index in indexes] if terms else []
        sizes = [index.totals() + index.lengths() for index in indexes] if terms else []
        totals = [sum(column) for column in zip([0] * 6, *sizes)]
        self.views = [
            View(self.query, _pooled(found, view), totals[view], totals[3 + view])
            for view in range(3)
        ]
        now = time.time()
        asked = period_named(text, now)
        for index, frequencies, size in zip(indexes, found, sizes):
            leads = list(frequencies) if period else self._leads(frequencies)
            share = max(depth // 2, depth * size[0] // max(1, totals[0]))
            entries = index.candidates(leads, totals[0] if period else share, archived=archived)
            uses = usage.load(index.scope) if entries else {}
            for entry in entries:
                card = entry.card
                if card.is_expired(now) and not archived:
                    continue
                if period and not period[0] <= card.updated < period[1]:
                    continue
                hit = Hit(index.scope, entry, self.query, self.views)
                hit.boost(now, uses.get(card.name, usage.UNUSED)[0], asked)
                self.hits.append(hit)
        self.hits.sort(key=lambda hit: (-hit.final, hit.card.path))

    def _leads(self, frequencies: dict[str, list[int]]) -> list[str]:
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
