"""What a context opens with: the topics that always stand, and what a compaction dropped."""

from __future__ import annotations

import time

from muse_memory.config import GLOBAL
from muse_memory.recall import lines
from muse_memory.recall.entry import BANK, HANDOFF
from muse_memory.service.recall.injecting import Offer, fact_stamps, in_force, indexes
from muse_memory.store import usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from muse_memory.service.workspace import Workspace
    from muse_memory.store.session import Session

LEFT_OUT = "({} more not shown; memory_recall finds them)"
FRAME_CHARS = lines.FENCE_CHARS + len(LEFT_OUT) + 6


def opening(ws: Workspace, session: Session, *, compacted: bool = False) -> str:
    offers, noted = standing(ws), []
    session.state["facts"] = fact_stamps(offers)
    if compacted:
        listed = {offer.key for offer in offers}
        noted = [
            offer
            for offer in _noted(ws, session)
            if not (offer.card.is_fact or offer.key in listed)
        ]
    shown = session.state["shown"] = {}
    room = ws.config["session_start_max_chars"] - FRAME_CHARS
    pages = {offer for offer in offers if offer.card.kind in (HANDOFF, BANK)}
    pins = [o for o in offers if o.card.pinned and o not in pages] if is_elastic(ws) else []
    # Pins take half of the room at most, and go on beyond it.
    beyond = set(pins[len(fit(ws, pins, room // 2, room)) :])
    count, offers = len(offers) + len(noted), [offer for offer in offers if offer not in beyond]
    if pages:
        from muse_memory.service.recall.long_pages import fitted

        offers = fitted(ws, offers, noted, room)
    else:
        offers += noted
    told = fit(ws, offers, room, room)
    more = sorted((pin for pin in pins if pin not in told), key=lambda pin: not pin.card.is_fact)
    told.update(fit(ws, more, lines.MOST_BYTES, room, beside=told.values()))
    for offer in told:
        # A prompt may still need more of a long topic.
        if "…" not in offer.text if offer in pages else offer.card.whole or offer.passage:
            offer.mark(shown)
    order = sorted(told, key=lambda offer: offer.scope.shared or not offer.card.is_fact)
    left_out = [LEFT_OUT.format(count - len(told))] if count > len(told) else []
    return lines.fenced([told[offer] for offer in order] + left_out)


def is_elastic(ws: Workspace) -> bool:
    """Whether what is pinned may go beyond the budget. One that someone has chosen is kept."""
    return "session_start_max_chars" not in ws.config.chosen


def fit(
    ws: Workspace, offers: list[Offer], room: int, longest: int, beside: Iterable[str] = ()
) -> dict[Offer, str]:
    """The leading offers that fit the room, each with its line."""
    return dict(zip(offers, lines.fitting((o.line(ws, longest) for o in offers), room, beside)))


def standing(ws: Workspace) -> list[Offer]:
    """Most useful first."""
    now, ranked = time.time(), []
    for index in indexes(ws):
        scope = index.scope
        cards = [
            card for card in index.standing() if index.shows(card) and not card.is_expired(now)
        ]
        uses = usage.load(scope) if cards else {}
        for card in cards:
            # A repository cannot crowd out the user's own rules by pinning its topics.
            rank = (not scope.shared, card.is_fact, card.pinned, card.importance)
            ties = (uses.get(card.name, usage.UNUSED)[0], scope.name != GLOBAL, card.updated)
            ranked.append(((*rank, *ties, card.path), Offer(scope, card, card.summary)))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return in_force(ws, [offer for _, offer in ranked])


def _noted(ws: Workspace, session: Session) -> Iterator[Offer]:
    """What was in context before the compaction, latest first."""
    scopes = {scope.key: scope for scope in ws.scopes}
    before = {**session.part("noted"), **session.part("shown")}
    session.state["noted"] = {}
    for key, (stamp, passage) in reversed(before.items()):
        scope_key, _, path = key.partition(":")
        entry = ws.index(scopes[scope_key]).entry(path) if scope_key in scopes else None
        # The work note, if it is still this branch's, is among what stands.
        if entry and not (entry.card.branch or entry.card.is_expired(time.time())):
            passage = passage if stamp == entry.card.stamp else 0
            yield Offer(scopes[scope_key], entry.card, entry.passage(passage), passage)


def note_context(session: Session) -> None:
    """Remember what the model had been told, before a compaction drops it."""
    session.state["noted"] = {**session.part("noted"), **session.part("shown")}
    session.state.update(shown={}, facts={})
