"""The short requests in a prompt. One that returns session after session is a rule in disguise."""

from __future__ import annotations

from muse_memory.extract import prose
from muse_memory.search.terms import terms
from muse_memory.search.word_lists import EVERYDAY

LONGEST_PROMPT, LONGEST_REQUEST, MOST_TERMS = 600, 100, 7
_BETWEEN = (",", ";", "，", "；", "。", " and ", " then ", " also ", " afterwards ")  # noqa: RUF001
# Asking for these is how any piece of work is steered, so their return says nothing.
_STEERING = frozenset(
    terms(
        """
        commit push merge pr pull request create open continue resume proceed implement plan following
        fix address resolve retry change changes issue issues error fail failing ci action attached
        check look log file work works working status finish finished feel free ship everything
        """
    )
)


def requests_in(prompt: str) -> list[str]:
    said = [sentence for sentence, listed in prose.sentences(prompt) if not listed]
    if sum(map(len, said)) > LONGEST_PROMPT:
        return []
    text = "\n".join(f" {sentence[:1].lower()}{sentence[1:]}" for sentence in said)
    for mark in _BETWEEN:
        text = text.replace(mark, "\n ")
    clauses = (part.strip(" .!?") for part in text.split("\n"))
    return [clause for clause in clauses if len(clause) <= LONGEST_REQUEST and subject(clause)][:6]


def subject(request: str) -> set[str]:
    """The terms that two wordings of one request share. Empty for chatter and mere steering."""
    words = [word for word in request.split() if "/" not in word and not word[0].isdigit()]
    telling = set(terms(" ".join(w for w in words if w.lower().strip(".,!?") not in EVERYDAY)))
    telling.discard("md")
    is_request = len(words) > 1 or not request.isascii()
    fits = is_request and len(telling) <= MOST_TERMS + 10 * (not request.isascii())
    return telling if fits and len(terms(request)) > 1 and telling - _STEERING else set()


def is_same(one: set[str], other: set[str]) -> bool:
    shared = one & other
    return bool(shared - _STEERING) and len(shared) >= 0.6 * len(one | other)
