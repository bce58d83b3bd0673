"""Whether the prompt hook should speak, and why. Silence beats a near miss."""

from __future__ import annotations

from muse_memory.recall.rank import rarity
from muse_memory.recall.stopwords import EVERYDAY
from muse_memory.recall.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.recall.entry import Card
    from muse_memory.recall.rank import Hit
    from muse_memory.recall.search import Search

# A score has to be worth this many words that occur in one topic alone.
RARE_WORDS = 3.9
# Chance matches score higher among longer notes.
LENGTH_EXPONENT = 0.1
# A short topic has few words to match with. It is enough that it covers this much of a sentence.
COVERAGE = 0.6
# Less will do if the words are the subject that the topic opens with.
SUBJECT_COVERAGE = 1 / 3
RUNNER_UP = 0.7
MOST_HITS = 3
_PLACES = ("on", "in", "at", "to", "from", "through")


def verdicts(search: Search) -> list[tuple[bool, str]]:
    """For each hit: whether to inject it, and the reason."""
    whole = search.views[0]
    bar = RARE_WORDS * rarity(1, whole.texts) * whole.usual_length**LENGTH_EXPONENT
    found: list[tuple[bool, str]] = []
    best, spoken = 0.0, 0
    for hit in search.hits:
        speak, why = _alone(hit, search.query.telling, bar)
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


def _alone(hit: Hit, telling: set[str], bar: float) -> tuple[bool, str]:
    said = telling.intersection(hit.sentence)
    shared = said & hit.matched
    coverage = len(shared) / max(1, len(said))
    # One telling word among several others, as in "the app looks good", is often chance.
    is_chance = len(shared) == 1 and len(hit.matched) == 1 and len(hit.sentence) > 2
    if hit.card.whole and coverage >= COVERAGE and not is_chance:
        return True, f"it has {coverage:.0%} of the key words in a sentence of the prompt"
    if coverage >= (SUBJECT_COVERAGE if hit.card.whole else COVERAGE) and any(
        subject & said and subject.issubset(hit.sentence) for subject in _subjects(hit.card)
    ):
        return True, "the prompt names its subject"
    figures = f"(score {hit.lexical:.1f}, bar {bar:.1f})"
    if hit.lexical < bar:
        return False, f"it has too little in common with the prompt {figures}"
    if len(hit.matched) < 2:
        return False, "only one word matches"
    return True, f"it shares enough uncommon words with the prompt {figures}"


def _subjects(card: Card) -> list[set[str]]:
    """Its name and title; if it is short, also "Feature flags" of "Feature flags are in Redis"."""
    opening: set[str] = set()
    words = card.title.split() if card.whole else []
    for word, following in zip(words, [*words[1:], ""]):
        is_verb = opening and word.endswith("s") and following in _PLACES  # "Staging listens on"
        if (said := terms(word)) and word.lower() not in EVERYDAY and not is_verb:
            opening.update(said)
        elif opening:
            break
    return [opening, set(terms(card.title)), set(terms(card.name.removesuffix(".md")))]
