"""Whether two statements say the same thing. Not if a negation, number, name or order differs."""

from __future__ import annotations

from muse_memory.recall.terms import terms

_NEGATIONS = frozenset("not no never dont cannot without avoid stop instead rather nor".split())
# Stop words for search, but they change what a rule means.
_ORDERING = frozenset("before after only above below off".split())
_EMPHASIS = frozenset(terms("always ever please must make sure remember need really"))


class Statement:
    def __init__(self, text: str) -> None:
        spelled = text.lower().replace("\u2019", "'").replace("n't", " not")
        words = [word.strip(".,;:!?()`\"'*") for word in spelled.split()]
        in_order: list[str] = []
        self.denied: set[str] = set()  # the first term after each negation
        denying = False
        for word in words:
            if word in _NEGATIONS:
                denying = True
                continue
            found = [word] if word in _ORDERING else [t for t in terms(word) if t not in _EMPHASIS]
            in_order += found
            if denying and found:
                self.denied.add(found[0])
                denying = False
        self.sequence = list(dict.fromkeys(in_order))
        self.terms = set(in_order)
        self.numbers = [word for word in words if any(map(str.isdigit, word))]


def similarity(one: Statement, other: Statement) -> float:
    """The share of terms in common; 0 if one says something where the other says something else."""
    if one.denied != other.denied or one.numbers != other.numbers:
        return 0
    if not (one.terms <= other.terms or other.terms <= one.terms) or _swapped(one, other):
        return 0
    return len(one.terms & other.terms) / max(1, len(one.terms | other.terms))


def _swapped(one: Statement, other: Statement) -> bool:
    """Whether terms trade places, as in "tabs over spaces". Moving a clause to the front is fine."""
    ours = [term for term in one.sequence if term in other.terms]
    theirs = [term for term in other.sequence if term in one.terms]
    turn = theirs.index(ours[0]) if len(ours) > 2 else 0
    return ours != theirs[turn:] + theirs[:turn]
