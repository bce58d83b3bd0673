"""Whether the prompt hook should speak, and why. Silence beats a near miss."""

from __future__ import annotations

from muse_memory.recall.rank import rarity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.recall.rank import Hit
    from muse_memory.recall.search import Search

# A score has to be worth this many words that occur in one topic alone.
RARE_WORDS = 3.9
# Chance matches score higher among longer notes.
LENGTH_EXPONENT = 0.1
# A short topic has few words to match with. It is enough that it covers this much of a sentence.
COVERAGE = 0.6
RUNNER_UP = 0.7
MOST_HITS = 3


def verdicts(search: Search) -> list[tuple[bool, str]]:
    """For each hit: whether to inject it, and the reason."""
    whole = search.views[0]
    bar = RARE_WORDS * rarity(1, whole.texts) * whole.usual_length**LENGTH_EXPONENT
    found: list[tuple[bool, str]] = []
    best, spoken = 0.0, 0
    for hit in search.hits:
        speak, why = _alone(hit, search.query.weights, bar)
        if hit.card.is_record and not speak:
            from muse_memory.recall.reopening import reopens

            if reopens(search.query, hit):
                speak, why = True, "the prompt reopens this decision"
        if hit.card.archived:
            speak, why = False, "it is archived"
        elif speak and (hit.final < RUNNER_UP * best or spoken == MOST_HITS):
            speak, why = False, "better matches come first"
        elif speak:
            best, spoken = best or hit.final, spoken + 1
        found.append((speak, why))
    return found


def _alone(hit: Hit, weights: dict[str, float], bar: float) -> tuple[bool, str]:
    shared = [weights[term] for term in hit.matched.intersection(hit.sentence)]
    coverage = sum(shared) / sum(weights[term] for term in set(hit.sentence))
    if hit.card.whole and coverage >= COVERAGE and max(shared) == 1:
        return True, f"it is short, and has {coverage:.0%} of a sentence's words"
    if hit.lexical < bar:
        return False, f"its lexical score, {hit.lexical:.1f}, is under the bar of {bar:.1f}"
    if len(hit.matched) < 2:
        return False, "only one word matches"
    return True, f"its lexical score, {hit.lexical:.1f}, clears the bar of {bar:.1f}"
