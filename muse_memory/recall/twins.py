"""Lessons that a host's own memory has too. In doubt, one is told twice rather than not at all."""

from __future__ import annotations

import re

from muse_memory.extract.similarity import Statement
from muse_memory.recall.candidates import Candidate
from muse_memory.search.entry import BANK, HANDOFF, HOSTS_OWN
from muse_memory.search.terms import terms

LINES_LOADED, CHARS_LOADED = 200, 25_000
# What follows is a reason, which two tellings of a lesson seldom word alike.
_REASON = r"(?i)\W(?:because|since|why:|how to apply:)\W"


class _Texts:
    def __init__(self, texts: list[str]) -> None:
        self._terms = {text: set(terms(text)) for text in texts}

    def tell(self, lesson: str) -> bool:
        lesson = re.split(_REASON, lesson.replace("**", ""))[0]
        words = set(terms(lesson))
        near = [text for text, has in self._terms.items() if 2 * len(words & has) > len(words)]
        ours = Statement(lesson) if near else None
        return any(_says(Statement(text[:1000]), ours) for text in near if ours)


def _says(theirs: Statement, ours: Statement) -> bool:
    """All that it names, in that order, and forbidding the same."""
    in_order = iter(term for slot, _ in theirs.slots for term in slot.split())
    return (
        len(ours.core) > 1
        and all(term in in_order for term in ours.sequence if term in ours.core)
        and ours.denied == theirs.denied & ours.terms
        and ours.symbols <= theirs.symbols
        and set(ours.numbers) <= set(theirs.numbers)
    )


def said_elsewhere(candidates: list[Candidate], loaded: str) -> set[Candidate]:
    """Those that a `loaded` line says, and one of each copy and note that say the same."""
    lines = loaded[:CHARS_LOADED].split("\n")[:LINES_LOADED]
    hosts = _Texts([re.sub(r"\]\([^)]*\)", ". ", line).lstrip("-*[ ") for line in lines])
    short = [c for c in candidates if c.card.whole and c.card.kind not in (HANDOFF, BANK)]
    short = [each for each in short if not each.card.is_fact]
    found = {each for each in short if loaded and hosts.tell(each.text)}
    copies = {each for each in short if each.card.source == HOSTS_OWN}
    own = [each for each in short if each not in copies] if copies else []
    # Of two twins ours stays, unless only the copy is a rule.
    rules, notes = ([c for c in own if c.card.is_rule is wanted] for wanted in (True, False))
    for tellers, told in ((rules, copies), (notes, [c for c in copies if not c.card.is_rule])):
        texts = _Texts([each.text for each in tellers])
        found.update(each for each in told if texts.tell(each.text))
    texts = _Texts([each.text for each in copies - found if each.card.is_rule])
    return found | {each for each in notes if texts.tell(each.text)}
