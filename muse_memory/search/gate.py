"""Which hits the prompt hook injects, and why. Nothing is better than a near miss."""

from __future__ import annotations

from functools import lru_cache

from muse_memory.search.entry import Card
from muse_memory.search.matches import Search
from muse_memory.search.query import Query
from muse_memory.search.rank import IMAGINED_TOPICS, Hit, rarity
from muse_memory.search.terms import stem, terms
from muse_memory.search.word_lists import COMMON, EVERYDAY

# A score has to be worth this many words that occur in one topic alone.
RARE_WORDS = 2.9
# Chance matches score higher among longer notes, and for a longer sentence.
NOTE_EXPONENT, SENTENCE_EXPONENT = 0.1, 0.15
# Counts in a few short texts make every word look rare, so there the words themselves are weighed:
# an unusual one as 1, a common one or a long number as less, and any other as nothing.
COMMON_WORD, ENOUGH_WORDS = 0.5, 2.5
# A short topic has few words to match with. It is enough that it covers this much of a sentence.
COVERAGE = 0.6
# Less will do if the words are the subject that one of its statements opens with.
SUBJECT_COVERAGE = 1 / 3
RUNNER_UP = 0.7
MOST_HITS = 3
_PLACES = ("on", "in", "at", "to", "from", "through")
_CUES = """
    why should shouldn't shall instead rather versus vs switch switching swap replace replacing move
    moving migrate migrating adopt drop ditch reconsider revisit rethink choose chose pick picked
    consider considering decide decided alternative alternatives better
""".split()
_PHRASES = (
    *("what about", "how about", "what if", "let's use", "let's try", "could we", "can we use"),
    *("thinking about", "thinking of", "go back to", "go with", "get rid of", "remind me"),
)


def verdicts(search: Search, *, explain: bool) -> list[tuple[bool, str]]:
    """For each hit: whether to inject it, and why. Unless to `explain`, only while any could be."""
    found: list[tuple[bool, str]] = []
    best, injected = 0.0, 0
    for hit in search.hits:
        is_outdone = hit.final < RUNNER_UP * best or injected == MOST_HITS
        if is_outdone and not explain:
            break
        inject, why = _is_relevant(hit, search)
        if hit.card.is_record and not inject and _reopens_decision(search.query, hit):
            inject, why = True, "the prompt reopens this decision"
        if hit.card.archived:
            inject, why = False, "it is archived"
        elif inject and is_outdone:
            inject, why = False, "better matches come first"
        elif inject:
            best, injected = best or hit.final, injected + 1
        found.append((inject, why))
    return found


def _is_relevant(hit: Hit, search: Search) -> tuple[bool, str]:
    telling, store = search.query.key_terms, search.views[0]
    said = telling.intersection(hit.sentence)
    shared = said & hit.matched
    coverage = _word_weight(shared) / _word_weight(said) if shared else 0
    # One word, as in "the app looks good", is often chance, unless it is unusual and stands alone.
    is_chance = len(shared) == 1 and (len(hit.sentence) > 2 or _word_weight(shared) < 1)
    if hit.card.whole and coverage >= COVERAGE and not is_chance:
        return True, f"it has {coverage:.0%} of the key words in a sentence of the prompt"
    if coverage >= (SUBJECT_COVERAGE if hit.card.whole else COVERAGE) and any(
        subject & said and subject.issubset(hit.sentence) for subject in _subjects(hit.card)
    ):
        return True, "the prompt names its subject"
    chance = store.usual_length**NOTE_EXPONENT * (len(said) + 1) ** SENTENCE_EXPONENT
    bar = RARE_WORDS * rarity(1, store.texts) * chance
    figures = f"(score {hit.lexical:.1f}, bar {bar:.1f})"
    if hit.lexical < bar:
        return False, f"it has too little in common with the prompt {figures}"
    if len(hit.matched) < 2:
        return False, "only one word matches"
    worth = _word_weight(telling & hit.matched)
    if (hit.card.whole and worth < ENOUGH_WORDS) or (store.texts < IMAGINED_TOPICS and worth < 1):
        return False, "the words that match are too few or too common"
    return True, f"it shares enough uncommon words with the prompt {figures}"


def _word_weight(words: set[str]) -> float:
    common = sum(map(_is_common, words))
    return len(words) - common + COMMON_WORD * common


@lru_cache(10_000)
def _is_common(term: str) -> bool:
    """Stemming the whole list would slow a hook, so only words that start alike are stemmed."""
    start = f" {term[:-1] if len(term) > 3 else term}"  # a stem's last letter may not be the word's
    alike = (
        start[1:] + rest[:20].partition(" ")[0].partition("\n")[0]
        for rest in COMMON.split(start)[1:]
    )
    return len(term) < 2 or term.isdigit() or any(term in (word, stem(word)) for word in alike)


def _subjects(card: Card) -> list[set[str]]:
    """Its name and title; if it is short, also what each statement opens with."""
    openings = map(_opening, (card.title, *card.openings) if card.whole else ())
    return [*openings, set(terms(card.title)), set(terms(card.name.removesuffix(".md")))]


def _opening(statement: str) -> set[str]:
    """The "Feature flags" of "Feature flags are in Redis"."""
    opening: set[str] = set()
    words = statement.split()
    for word, following in zip(words, [*words[1:], ""]):
        is_verb = opening and word.endswith("s") and following in _PLACES  # "Staging listens on"
        if (said := terms(word)) and word.lower() not in EVERYDAY and not is_verb:
            opening.update(said)
        elif opening:
            break
    return opening


def _reopens_decision(query: Query, hit: Hit) -> bool:
    """Whether the prompt questions a recorded decision, which then needs fewer words."""
    words = [word.strip(".,;:!?()\"'") for word in query.text.lower().split()]
    if set(words).isdisjoint(_CUES) and not any(cue in " ".join(words) for cue in _PHRASES):
        return False
    cues = terms(" ".join(_CUES))
    subject = {term for term in hit.sentence if query.weights[term] == 1 and term not in cues}
    shared = len(subject & hit.matched)
    return shared >= 2 or shared >= len(subject) / 2 > 0
