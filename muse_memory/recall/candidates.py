"""Topics that could be told, and how they are injected. Nothing is said twice within one context."""

from __future__ import annotations

from muse_memory.config import FOLDER, GLOBAL
from muse_memory.search import lines
from muse_memory.search.entry import FACTS
from muse_memory.search.excerpt import around, clipped
from muse_memory.store import usage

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
    """A topic that could be told: the text to tell, and the terms to keep if it has to be cut."""

    def __init__(
        self, scope: Scope, card: Card, text: str, passage: int = 0, terms: set[str] | None = None
    ) -> None:
        self.scope, self.card = scope, card
        self.text, self.passage, self.terms = text, passage, terms
        self.key, self.ref = f"{scope.key}:{card.path}", scope.ref(card.path)
        self.heading = lines.NOTES
        if card.is_rule and card.source not in _NOT_THE_USERS:
            self.heading = lines.TEAM_RULES if scope.shared else lines.RULES
        self.has_pointer = True

    def line(self, ws: Workspace, room: int) -> str:
        limit = max(40, room - len(self.framed(ws, "")) - 1)
        text = around(self.text, self.terms, limit) if self.terms else clipped(self.text, limit)
        return self.framed(ws, text)

    def framed(self, ws: Workspace, text: str) -> str:
        stale = ws.staleness(self.scope, self.card)
        pointer, disputed = ws.caller.wants_pointers and self.has_pointer, self.ref in ws.disputed
        return lines.hit_line(
            self.scope,
            self.card,
            text,
            pointer=pointer,
            stale=stale,
            disputed=disputed,
            opposite=ws.opposite_of(self.ref),
        )

    def is_in(self, shown: Shown) -> bool:
        return shown.get(self.key, [])[:1] == [self.card.stamp]

    def mark(self, shown: Shown) -> None:
        shown[self.key] = [self.card.stamp, self.passage]


def block(told: dict[Candidate, str], remarks: Sequence[str] = ()) -> str:
    """The fenced text for these candidates' lines, with `remarks` at its end."""
    sections: dict[str, list[str]] = {}
    for candidate, line in told.items():
        sections.setdefault(candidate.heading, []).append(line)
    last = next(reversed(sections), lines.NOTES)
    sections.setdefault(last, []).extend(remarks)
    return lines.fenced(sections)


def facts_in_force(ws: Workspace) -> list[Candidate]:
    facts = [
        Candidate(i.scope, card, card.summary)
        for i in ws.hook_indexes()
        for card in i.labelled(FACTS)
    ]
    return in_force(ws, facts)


def fact_stamps(candidates: list[Candidate]) -> dict[str, int]:
    """What a session keeps of the facts, to notice when they change."""
    return {
        candidate.key: candidate.card.stamp for candidate in candidates if candidate.card.is_fact
    }


def in_force(ws: Workspace, candidates: list[Candidate]) -> list[Candidate]:
    """Without the facts whose key has a value nearer to the project. A repository's hide none."""
    own = [
        candidate
        for candidate in candidates
        if candidate.card.is_fact and not candidate.scope.shared
    ]
    wider = [scope for name in (FOLDER, GLOBAL) for scope in ws.scopes if scope.name == name]
    distance = {scope: far for far, scope in enumerate(wider, 1)}
    nearest: dict[str, int] = {}
    hidden = set()
    for candidate in sorted(own, key=lambda candidate: distance.get(candidate.scope, 0)):
        far = distance.get(candidate.scope, 0)
        if nearest.setdefault(candidate.card.key.casefold(), far) < far:
            hidden.add(candidate)
    return [candidate for candidate in candidates if candidate not in hidden]


def is_overridden(ws: Workspace, candidate: Candidate) -> bool:
    may_be = candidate.card.is_fact and candidate.scope.name in (FOLDER, GLOBAL)
    return may_be and all(fact.key != candidate.key for fact in facts_in_force(ws))


def that_fit(ws: Workspace, candidates: list[Candidate]) -> dict[Candidate, str]:
    """The leading candidates that fit one injection, with their lines. A short topic is not cut."""
    room = min(INJECTION_CHARS, ws.config["recall_max_chars"]) - lines.FENCE_CHARS
    candidates = candidates[: ws.config["recall_top_k"]]
    least = []
    for candidate in candidates:
        frame = len(candidate.framed(ws, "")) + 1
        text = (
            len(candidate.text)
            if candidate.card.whole
            else min(len(candidate.text), SHORTEST_EXCERPT)
        )
        least.append(frame + text)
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
        if not ws.newer_format:
            usage.note(candidate.scope, [candidate.card.name])
    return block(told)
