"""Scoring, as pure functions: BM25 over three views of a topic, then small boosts.

The views are the whole topic, its head, and its best passage. Each has term statistics of its own,
pooled over all the scopes searched so that scores compare across them.
"""

from __future__ import annotations

import math

from muse_memory.search.entry import IndexEntry
from muse_memory.search.query import Query
from muse_memory.store.scope import Scope

K1, B = 2.0, 0.85
# Added to the number of topics: in a store of two, no word would otherwise count as rare.
IMAGINED_TOPICS = 20
# How much of a score comes from the prompt's best sentence, and not from all of it.
BEST_SENTENCE = 0.7
# A large note has more passages with which to match by chance.
SIZE_PENALTY = 0.1
# Each boost is at most this share of the lexical score.
IMPORTANCE, RECENCY, USE, DATE_ASKED = 0.06, 0.04, 0.03, 0.3
RECENCY_HALF_LIFE = 90 * 86_400
ARCHIVED = 0.7


def rarity(count: int, among: int) -> float:
    return math.log(1 + (among + IMAGINED_TOPICS - count + 0.5) / (count + 0.5))


class View:
    """One view's statistics, for one query."""

    def __init__(self, query: Query, counts: dict[str, int], texts: int, length: int) -> None:
        self.texts = texts
        self.usual_length = max(1, length / max(1, texts))
        self.weights = {t: w * rarity(counts.get(t, 0), texts) for t, w in query.weights.items()}
        self._terms = frozenset(counts)

    def bm25(self, terms: list[str]) -> dict[str, float]:
        """What each matching term adds."""
        damping = K1 * (1 - B + B * len(terms) / self.usual_length)
        scores = {}
        for term in self._terms.intersection(terms):
            count = terms.count(term)
            scores[term] = self.weights[term] * count * (K1 + 1) / (count + damping)
        return scores


class Hit:
    """`final` is (lexical + the boosts), lowered for an archived topic."""

    def __init__(self, scope: Scope, entry: IndexEntry, query: Query, views: list[View]) -> None:
        self.scope = scope
        self.entry = entry
        self.card = entry.card
        whole, head, passages = entry.views()
        self._topic = views[0].bm25(whole)
        for term, score in views[1].bm25(head).items():
            self._topic[term] = self._topic.get(term, 0) + score
        self._passages = [views[2].bm25(passage) for passage in passages]
        self.matched = set(self._topic)
        overall, self.passage = self._score(self.matched)
        best, self.sentence = overall, next(iter(query.sentences), [])
        if len(query.sentences) > 1:
            scores = [self._score(self.matched.intersection(said)) for said in query.sentences]
            best, self.passage = max(scores)
            self.sentence = query.sentences[scores.index((best, self.passage))]
        size = max(0.25, len(whole) / views[0].usual_length)
        self.lexical: float = (overall + BEST_SENTENCE * (best - overall)) / size**SIZE_PENALTY
        self.importance_boost = self.recency_boost = self.use_boost = self.semantic_boost = 0.0

    def _score(self, terms: set[str]) -> tuple[float, int]:
        """The score for these terms alone, and the passage that earned it."""
        if not terms:
            return 0, 0
        sums = [sum(map(p.__getitem__, terms.intersection(p))) for p in self._passages]
        # The frontmatter may win the score, but an excerpt comes from the body if that matched.
        body = max(sums[1:], default=0)
        passage = sums.index(body, 1) if body and body * 1.5 > sums[0] else 0
        return sum(map(self._topic.__getitem__, terms)) + max(sums), passage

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
        boosts = self.importance_boost + self.recency_boost + self.use_boost + self.semantic_boost
        return self.lexical + boosts

    @property
    def final(self) -> float:
        return self.score * (ARCHIVED if self.card.archived else 1)

    @property
    def excerpt(self) -> str:
        return self.entry.passage(self.passage)
