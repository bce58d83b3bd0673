"""Candidates for injection: fitting them to a budget, and injecting each once a context."""

from __future__ import annotations

from muse_memory.config import FOLDER, GLOBAL
from muse_memory.search import render
from muse_memory.search.entry import FACTS
from muse_memory.search.render import clipped, cut_around
from muse_memory.store import database, usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from muse_memory.search.entry import Card
    from muse_memory.store.scope import Scope
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Shown

INJECTION_CHARS = 1000
SHORTEST_EXCERPT = 120
_NOT_THE_USERS = ("reply", "tool-failure")  # sources whose rules earlier versions filed unreviewed


class Candidate:
    """A topic that could be told: its text, by default the summary, and the terms to keep in a cut."""

    def __init__(
        self,
        scope: Scope,
        card: Card,
        text: str | None = None,
        passage: int = 0,
        terms: set[str] | None = None,
    ) -> None:
        self.scope, self.card = scope, card
        self.text = text or card.summary
        self.passage, self.terms = passage, terms
        self.key, self.ref = f"{scope.key}:{card.path}", scope.ref(card.path)
        self.heading = render.NOTES
        if card.is_rule and card.source not in _NOT_THE_USERS:
            self.heading = render.TEAM_RULES if scope.shared else render.RULES
        self.is_short = False  # an opening tells a whole topic without its name

    def line(self, ws: Workspace, room: int) -> str:
        limit = max(40, room - len(self.framed(ws, "")) - 1)
        text = cut_around(self.text, self.terms, limit) if self.terms else clipped(self.text, limit)
        return self.framed(ws, text)

    def framed(self, ws: Workspace, text: str) -> str:
        warnings = [f"stale: {stale}"] if (stale := ws.staleness(self.scope, self.card)) else []
        for opposite, winner in list(ws.conflicts_of(self.ref).items())[:3]:
            if winner == self.ref:
                warnings.append(f"the user chose this over {opposite}")
            elif winner:
                warnings.append(f"overruled where it differs from {opposite}: the user chose that")
            else:
                warnings.append(f"conflicts with {opposite}; ask the user which holds")
        if self.is_short and text == self.text:
            return render.short_line(self.scope, self.card, text, warnings)
        pointer = ws.caller.wants_pointers
        return render.hit_line(self.scope, self.card, text, warnings, pointer=pointer)

    def is_in(self, shown: Shown) -> bool:
        return shown.get(self.key, [])[:1] == [self.card.stamp]

    def mark(self, shown: Shown) -> None:
        shown[self.key] = [self.card.stamp, self.passage]


def block(
    told: dict[Candidate, str], remarks: Sequence[str] = (), titles: Sequence[str] = ()
) -> str:
    """The fenced text for these candidates' lines, with `titles` and `remarks` at its end."""
    sections: dict[str, list[str]] = {}
    for candidate, line in told.items():
        sections.setdefault(candidate.heading, []).append(line)
    if titles:
        sections[render.TITLES] = list(titles)
    last = next(reversed(sections), render.NOTES)
    sections.setdefault(last, []).extend(remarks)
    return render.fenced(sections)


def facts_in_force(ws: Workspace) -> list[Candidate]:
    facts = [Candidate(i.scope, card) for i in ws.hook_indexes() for card in i.labelled(FACTS)]
    return in_force(ws, facts)


def fact_stamps(candidates: list[Candidate]) -> dict[str, int]:
    """What a session keeps of the facts, to notice when they change."""
    return {each.key: each.card.stamp for each in candidates if each.card.is_fact}


def in_force(ws: Workspace, candidates: list[Candidate]) -> list[Candidate]:
    """Without the facts that a narrower scope overrides. A shared fact overrides none."""
    wider = [scope for name in (FOLDER, GLOBAL) for scope in ws.scopes() if scope.name == name]
    own = (each for each in candidates if each.card.is_fact and not each.scope.shared)
    distances = {fact: wider.index(fact.scope) if fact.scope in wider else -1 for fact in own}
    furthest_first = sorted(distances, key=distances.__getitem__, reverse=True)
    nearest = {fact.card.key.casefold(): distances[fact] for fact in furthest_first}
    hidden = {fact for fact, far in distances.items() if far > nearest[fact.card.key.casefold()]}
    return [each for each in candidates if each not in hidden]


def is_overridden(ws: Workspace, candidate: Candidate) -> bool:
    may_be = candidate.card.is_fact and candidate.scope.name in (FOLDER, GLOBAL)
    return may_be and all(fact.key != candidate.key for fact in facts_in_force(ws))


def that_fit(ws: Workspace, candidates: list[Candidate]) -> dict[Candidate, str]:
    """The leading candidates that fit one injection, with their lines. A short topic is not cut."""
    room = min(INJECTION_CHARS, ws.config["recall_max_chars"]) - render.FENCE_CHARS
    candidates = candidates[: ws.config["recall_top_k"]]
    excerpts = (each.text[: None if each.card.whole else SHORTEST_EXCERPT] for each in candidates)
    least = [len(each.framed(ws, "")) + 1 + len(text) for each, text in zip(candidates, excerpts)]
    while len(least) > 1 and sum(least) > room:
        least.pop()
    told = {}
    for number, candidate in enumerate(candidates[: len(least)]):
        line = candidate.line(ws, room - sum(least[number + 1 :]))
        if len(line) < room:
            told[candidate] = line
            room -= len(line) + 1
    return told


def inject(ws: Workspace, told: dict[Candidate, str], shown: Shown) -> str:
    """The text for the model. The topics now count as used, and as being in its context."""
    for candidate in told:
        candidate.mark(shown)
        if not ws.is_read_only:
            with database.Deferred(ws.bookkeeping):
                usage.note(candidate.scope, [candidate.card.name])
    return block(told)
