"""What the hooks tell the model unasked. Nothing is said twice within one context."""

from __future__ import annotations

import os
import time

from muse_memory.config import FOLDER, GLOBAL
from muse_memory.search import lines
from muse_memory.search.excerpt import around, clipped
from muse_memory.store import usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from muse_memory.hosts.event import Event
    from muse_memory.search.entry import Card
    from muse_memory.search.index import Index
    from muse_memory.store.scope import Scope
    from muse_memory.store.session import Session, Shown
    from muse_memory.workspace.scopes import Workspace

INJECTION_CHARS = 1000
SHORTEST_EXCERPT = 120
CANDIDATES = 20
_NOT_THE_USERS = ("reply", "tool-failure")  # sources whose rules earlier versions filed unreviewed


class Offer:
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
        pointer, disputed = ws.pointers and self.has_pointer, self.ref in ws.disputed
        return lines.hit_line(
            self.scope, self.card, text, pointer=pointer, stale=stale, disputed=disputed
        )

    def is_in(self, shown: Shown) -> bool:
        return shown.get(self.key, [])[:1] == [self.card.stamp]

    def mark(self, shown: Shown) -> None:
        shown[self.key] = [self.card.stamp, self.passage]


def block(told: dict[Offer, str], remarks: Sequence[str] = ()) -> str:
    """The fenced text for these offers' lines, with `remarks` at its end."""
    sections: dict[str, list[str]] = {}
    for offer, line in told.items():
        sections.setdefault(offer.heading, []).append(line)
    last = next(reversed(sections), lines.NOTES)
    sections.setdefault(last, []).extend(remarks)
    return lines.fenced(sections)


def indexes(ws: Workspace) -> list[Index]:
    """As a hook reads them. A scope that has no folder yet is not worth an empty index."""
    return [ws.index(scope).hurried() for scope in ws.scopes if os.path.isdir(scope.directory)]


def facts_in_force(ws: Workspace) -> list[Offer]:
    facts = [Offer(i.scope, card, card.summary) for i in indexes(ws) for card in i.facts()]
    return in_force(ws, facts)


def fact_stamps(offers: list[Offer]) -> dict[str, int]:
    """What a session keeps of the facts, to notice when they change."""
    return {offer.key: offer.card.stamp for offer in offers if offer.card.is_fact}


def in_force(ws: Workspace, offers: list[Offer]) -> list[Offer]:
    """Without the facts whose key has a value nearer to the project. A repository's hide none."""
    own = [offer for offer in offers if offer.card.is_fact and not offer.scope.shared]
    wider = [scope for name in (FOLDER, GLOBAL) for scope in ws.scopes if scope.name == name]
    distance = {scope: far for far, scope in enumerate(wider, 1)}
    nearest: dict[str, int] = {}
    hidden = set()
    for offer in sorted(own, key=lambda offer: distance.get(offer.scope, 0)):
        far = distance.get(offer.scope, 0)
        if nearest.setdefault(offer.card.key.casefold(), far) < far:
            hidden.add(offer)
    return [offer for offer in offers if offer not in hidden]


def _is_overridden(ws: Workspace, offer: Offer) -> bool:
    may_be = offer.card.is_fact and offer.scope.name in (FOLDER, GLOBAL)
    return may_be and all(fact.key != offer.key for fact in facts_in_force(ws))


def for_prompt(ws: Workspace, session: Session, prompt: str) -> str:
    return tell(ws, relevant(ws, prompt), session.shown)


def relevant(ws: Workspace, prompt: str) -> list[Offer]:
    return [offer for offer, speak, _ in weighed(ws, prompt) if speak]


def weighed(ws: Workspace, prompt: str) -> list[tuple[Offer, bool, str]]:
    """Each match for a prompt, whether the hook would tell it, and why."""
    from muse_memory.search.gate import verdicts
    from muse_memory.search.matches import Search
    from muse_memory.search.own_words import own_words

    search = Search(indexes(ws), own_words(prompt), CANDIDATES)
    found = []
    for hit, (speak, why) in zip(search.hits, verdicts(search)):
        if speak and hit.final < ws.config["min_score"]:
            speak, why = False, "it is under min_score"
        offer = Offer(hit.scope, hit.card, hit.excerpt, hit.passage, hit.matched)
        if speak and _is_overridden(ws, offer):
            speak, why = False, "its key has another value in this project"
        found.append((offer, speak, why))
    return found


def for_files(ws: Workspace, session: Session, event: Event) -> str:
    """The topics about the files that a tool has just read or edited."""
    from muse_memory.search.paths import closeness

    now, found = time.time(), {}
    for path in filter(None, (_in_checkout(ws, event.cwd, path) for path in event.tool.paths[:20])):
        name = path.rpartition("/")[2]
        for index in indexes(ws):
            for entry in index.about(path.split("/")[-50:]):
                card = entry.card
                is_told = index.shows(card) and not card.is_expired(now)
                if is_told and (close := closeness(card, path)):
                    texts = entry.text.split("\n")
                    passage = next((n for n, text in enumerate(texts) if name in text), 0)
                    offer = Offer(
                        index.scope, card, entry.passage(passage), passage, {name.lower()}
                    )
                    found[offer.key] = ((close, card.whole, card.importance, card.updated), offer)
    ranked = sorted(found.values(), key=lambda pair: pair[0], reverse=True)
    shown = session.shown_to(event.child) if found else {}
    return tell(ws, [offer for _, offer in ranked if not _is_overridden(ws, offer)], shown)


def _in_checkout(ws: Workspace, directory: str, path: str) -> str:
    if "\0" in path:
        return ""
    place, root = os.path.realpath(os.path.join(directory, path)), os.path.join(ws.root, "")
    return place[len(root) :].replace(os.sep, "/") if place.startswith(root) else ""


def planned(ws: Workspace, offers: list[Offer]) -> list[tuple[Offer, str]]:
    """The leading offers that fit one injection, with their lines. A short topic is not cut."""
    room = min(INJECTION_CHARS, ws.config["recall_max_chars"]) - lines.FENCE_CHARS
    offers = offers[: ws.config["recall_top_k"]]
    least = []
    for offer in offers:
        frame = len(offer.framed(ws, "")) + 1
        text = len(offer.text) if offer.card.whole else min(len(offer.text), SHORTEST_EXCERPT)
        least.append(frame + text)
    while len(least) > 1 and sum(least) > room:
        least.pop()
    told = []
    for number, offer in enumerate(offers[: len(least)]):
        line = offer.line(ws, room - sum(least[number + 1 :]))
        if len(line) < room:
            told.append((offer, line))
            room -= len(line) + 1
    return told


def tell(ws: Workspace, offers: list[Offer], shown: Shown) -> str:
    told = planned(ws, [offer for offer in offers if not offer.is_in(shown)])
    for offer, _ in told:
        offer.mark(shown)
        if not ws.newer_format:
            usage.note(offer.scope, [offer.card.name])
    return block(dict(told))
