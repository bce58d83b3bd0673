"""One query over several indexes."""

from __future__ import annotations

import time

from muse_memory.recall.dates import period_named
from muse_memory.recall.rank import Corpus, Hit
from muse_memory.recall.terms import terms
from muse_memory.store import usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.recall.index import Index

LONGEST_QUERY = 4000
MOST_TERMS = 120
CANDIDATES = 20


class Search:
    """`hits` are best first. `period` keeps only topics updated within it."""

    def __init__(
        self,
        indexes: list[Index],
        query: str,
        *,
        archived: bool = False,
        period: tuple[float, float] | None = None,
    ) -> None:
        self.terms = list(dict.fromkeys(terms(query[:LONGEST_QUERY])))[:MOST_TERMS]
        frequencies: dict[str, int] = {}
        for index in indexes:
            for term, count in index.frequencies(self.terms).items():
                frequencies[term] = frequencies.get(term, 0) + count
        topics, length, passages = map(sum, zip((0, 0, 0), *(index.totals() for index in indexes)))
        self.corpus = Corpus(topics, length, passages, frequencies)
        now = time.time()
        asked = period_named(query, now)
        self.hits: list[Hit] = []
        for index in indexes:
            limit = topics if period else CANDIDATES
            entries = index.candidates(list(frequencies), limit, archived=archived)
            uses = usage.load(index.scope) if entries else {}
            for entry in entries:
                card = entry.card
                if card.is_expired(now) and not archived:
                    continue
                if period and not period[0] <= card.updated < period[1]:
                    continue
                if index.stale and index.scope.stamp(card.path) != card.stamp:
                    continue  # never serve a hit from a file that has changed
                hit = Hit(index.scope, entry, self.corpus)
                hit.boost(now, uses.get(card.name, usage.UNUSED)[0], asked)
                self.hits.append(hit)
        self.hits.sort(key=lambda hit: (-hit.final, hit.card.path))
