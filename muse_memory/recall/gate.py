"""Whether a hook should speak. Silence beats a near miss."""

from __future__ import annotations

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.recall.rank import Corpus, Hit

THRESHOLD = 2.0
RUNNER_UP = 0.75
MOST_HITS = 3


def worth_injecting(hits: list[Hit], query: list[str], corpus: Corpus) -> list[Hit]:
    # Chance matches score higher in a larger store, and for a longer prompt.
    bar = THRESHOLD * math.log(corpus.size) * max(1, len(query)) ** 0.4
    bar = max(bar, RUNNER_UP * hits[0].final) if hits else bar
    return [hit for hit in hits[:MOST_HITS] if hit.final >= bar]
