"""What a context opens with: the topics that always stand, and what a compaction dropped."""

from __future__ import annotations

import time

from muse_memory.config import GLOBAL
from muse_memory.recall.candidates import Offer, block, fact_stamps, in_force, indexes
from muse_memory.recall.lessons import likely_mistakes
from muse_memory.search import lines
from muse_memory.search.entry import BANK, HANDOFF
from muse_memory.store import usage
from muse_memory.store.recurrence import Recurrence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from muse_memory.store.session import Session
    from muse_memory.workspace.scopes import Workspace

LEFT_OUT = "({} more not shown; memory_recall finds them)"
FRAME_CHARS = lines.FENCE_CHARS + len(LEFT_OUT) + 6
# A session pays for its digest once, so where sessions run longer there is room for more lessons.
LESSON_CHARS_A_PROMPT, LEAST_LESSON_CHARS, MOST_LESSON_CHARS = 500, 1200, 2600


class Digest:
    def __init__(self, text: str, rules_left_out: int) -> None:
        self.text, self.rules_left_out = text, rules_left_out


def opening(ws: Workspace, session: Session, *, compacted: bool = False) -> Digest:
    offers, noted = standing(ws), []
    session.facts = fact_stamps(offers)
    listed = {offer.key for offer in offers}
    mistakes = _lessons(ws, listed)
    if compacted:
        listed.update(offer.key for offer in mistakes)
        noted = [o for o in _noted(ws, session) if not (o.card.is_fact or o.key in listed)]
    session.shown = {}
    told = _fitted(ws, offers, noted, mistakes)
    for offer in told:
        # A prompt may still need more of a long topic.
        is_whole = "…" not in offer.text if _is_page(offer) else offer.card.whole or offer.passage
        if is_whole:
            offer.mark(session.shown)
    order = sorted(told, key=lambda offer: offer.scope.shared or not offer.card.is_fact)
    left_out = [offer for offer in (*offers, *noted) if offer not in told]
    text = block(
        {offer: told[offer] for offer in order},
        [LEFT_OUT.format(len(left_out))] if left_out else [],
    )
    return Digest(text, sum(offer.card.is_rule for offer in left_out))


def _lessons(ws: Workspace, listed: set[str]) -> list[Offer]:
    recurrence = Recurrence(ws.project.id)
    room = int(LESSON_CHARS_A_PROMPT * recurrence.prompts_in_a_session)
    room = min(max(room, LEAST_LESSON_CHARS), MOST_LESSON_CHARS)
    offers = [offer for offer in likely_mistakes(ws, recurrence) if offer.key not in listed]
    for offer in offers:
        offer.heading = lines.MISTAKES if offer.card.kind == "fix" else lines.NOTES
    return list(fit(ws, offers, room, LEAST_LESSON_CHARS // 2))


def _is_page(offer: Offer) -> bool:
    return offer.card.kind in (HANDOFF, BANK)


def _fitted(
    ws: Workspace, offers: list[Offer], noted: list[Offer], mistakes: list[Offer]
) -> dict[Offer, str]:
    """Pins and rules take half of the room at most, and then go on beyond it, as mistakes do."""
    room = ws.config["session_start_max_chars"] - FRAME_CHARS
    elastic = [o for o in offers if (o.card.pinned or o.card.is_rule) and not _is_page(o)]
    if not is_elastic(ws):
        offers, elastic, mistakes = offers + mistakes, [], []
    make_room(ws, elastic)
    beyond = set(elastic[len(fit(ws, elastic, room // 2, room)) :])
    offers = [offer for offer in offers if offer not in beyond]
    if any(map(_is_page, offers)):
        from muse_memory.recall.long_pages import fitted

        offers = fitted(ws, offers, noted, room)
    else:
        offers += noted
    told = fit(ws, offers, room, room)
    more = sorted((o for o in elastic if o not in told), key=lambda offer: not offer.card.is_fact)
    for rest in (more, mistakes):
        told.update(fit(ws, rest, lines.MOST_BYTES, room, beside=told.values()))
    return told


def make_room(ws: Workspace, offers: list[Offer]) -> None:
    """Where rules are many, one that is told whole does without the pointer to its file."""
    if ws.pointers and len(fit(ws, offers, lines.MOST_BYTES // 2, lines.MOST_BYTES)) < len(offers):
        for offer in offers:
            offer.has_pointer = not (offer.card.is_rule and offer.card.whole)


def is_elastic(ws: Workspace) -> bool:
    """Whether pins and rules may go beyond the budget. One that someone has chosen is kept."""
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
            rank = (
                not scope.shared,
                card.is_fact,
                card.pinned,
                not card.automatic,
                card.importance,
            )
            ties = (uses.get(card.name, usage.UNUSED)[0], scope.name != GLOBAL, card.updated)
            ranked.append(((*rank, *ties, card.path), Offer(scope, card, card.summary)))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return in_force(ws, [offer for _, offer in ranked])


def _noted(ws: Workspace, session: Session) -> Iterator[Offer]:
    """What was in context before the compaction, latest first."""
    scopes = {scope.key: scope for scope in ws.scopes}
    before = {**session.before_compaction, **session.shown}
    session.before_compaction = {}
    for key, (stamp, passage) in reversed(before.items()):
        scope_key, _, path = key.partition(":")
        entry = ws.index(scopes[scope_key]).entry(path) if scope_key in scopes else None
        # The work note, if it is still this branch's, is among what stands.
        if entry and not (entry.card.branch or entry.card.is_expired(time.time())):
            passage = passage if stamp == entry.card.stamp else 0
            yield Offer(scopes[scope_key], entry.card, entry.passage(passage), passage)


def note_context(session: Session) -> None:
    """Remember what the model had been told, before a compaction drops it."""
    session.before_compaction = {**session.before_compaction, **session.shown}
    session.shown, session.facts = {}, {}
