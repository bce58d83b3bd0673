"""Whether two statements say the same thing. A changed negation, number or name never does."""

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
        self.terms: set[str] = set()
        self.denied: set[str] = set()  # the first term after each negation
        denying = False
        for word in words:
            if word in _NEGATIONS:
                denying = True
                continue
            found = [word] if word in _ORDERING else [t for t in terms(word) if t not in _EMPHASIS]
            self.terms.update(found)
            if denying and found:
                self.denied.add(found[0])
                denying = False
        self.numbers = [word for word in words if any(map(str.isdigit, word))]


def similarity(one: Statement, other: Statement) -> float:
    """The share of terms in common; 0 if one says something where the other says something else."""
    if one.denied != other.denied or one.numbers != other.numbers:
        return 0
    if not (one.terms <= other.terms or other.terms <= one.terms):
        return 0
    return len(one.terms & other.terms) / max(1, len(one.terms | other.terms))
