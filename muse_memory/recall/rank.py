"""Scoring: BM25 over three views of a topic, then small boosts. Pure functions.

Term statistics are pooled over all the scopes searched, so scores compare across them.
"""

from __future__ import annotations

import math

from muse_memory.recall.entry import PASSAGE_BREAK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.recall.entry import Entry
    from muse_memory.store.scope import Scope

K1, B = 1.2, 0.75
# In a store of two notes every word is in half of them. Imagining more keeps rare words rare.
IMAGINED_TOPICS = 20
HEAD_LENGTH = 50
# Each boost is at most this share of the lexical score.
IMPORTANCE, RECENCY, USE, DATE_ASKED = 0.06, 0.04, 0.04, 0.3
RECENCY_HALF_LIFE = 90 * 86_400
ARCHIVED = 0.7


class Corpus:
    def __init__(
        self, topics: int, length: int, passages: int, frequencies: dict[str, int]
    ) -> None:
        self.size = topics + IMAGINED_TOPICS
        self.topic_length = max(1, length / max(1, topics))
        self.passage_length = max(1, length / max(1, passages))
        self.rarity = {
            term: math.log(1 + (self.size - count + 0.5) / (count + 0.5))
            for term, count in frequencies.items()
        }

    def bm25(self, terms: list[str], usual_length: float) -> float:
        rarity = self.rarity
        counts: dict[str, int] = {}
        for term in filter(rarity.__contains__, terms):
            counts[term] = counts.get(term, 0) + 1
        damping = K1 * (1 - B + B * len(terms) / usual_length)
        return sum(rarity[term] * n * (K1 + 1) / (n + damping) for term, n in counts.items())


class Hit:
    """`final` is (lexical + the three boosts), lowered for an archived topic."""

    def __init__(self, scope: Scope, entry: Entry, corpus: Corpus) -> None:
        self.scope = scope
        self.entry = entry
        self.card = entry.card
        head = entry.head.split()
        passages = [line.split() for line in entry.terms.split(PASSAGE_BREAK)]
        everything = head + entry.terms.split()
        scores = [corpus.bm25(passage, corpus.passage_length) for passage in passages]
        self.passage = scores.index(max(scores))
        self.matched = corpus.rarity.keys() & everything
        self.lexical = (
            corpus.bm25(everything, corpus.topic_length)
            + corpus.bm25(head, HEAD_LENGTH)
            + max(scores)
        )
        self.importance_boost = self.recency_boost = self.use_boost = 0.0

    def boost(self, now: float, uses: float, asked: tuple[float, float] | None) -> None:
        """`asked` is the period that the query's date words name."""
        updated = self.card.updated
        recency = RECENCY * 0.5 ** (max(0, now - updated) / RECENCY_HALF_LIFE)
        if asked and asked[0] <= updated < asked[1]:
            recency += DATE_ASKED
        self.importance_boost = self.lexical * IMPORTANCE * (self.card.importance - 3) / 2
        self.recency_boost = self.lexical * recency
        self.use_boost = self.lexical * USE * uses / (uses + 5)

    @property
    def score(self) -> float:
        return self.lexical + self.importance_boost + self.recency_boost + self.use_boost

    @property
    def final(self) -> float:
        return self.score * (ARCHIVED if self.card.archived else 1)

    @property
    def excerpt(self) -> str:
        if self.card.whole:
            return self.card.summary
        return self.entry.text.split(PASSAGE_BREAK)[self.passage]
