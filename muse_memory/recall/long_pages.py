"""Fitting work notes and the memory bank, which are long, into a digest of short rules."""

from __future__ import annotations

from muse_memory.search.entry import BANK, HANDOFF
from muse_memory.search.excerpt import cut_evenly, shares

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.recall.candidates import Offer
    from muse_memory.workspace.scopes import Workspace

WORK_SHARE = 0.4  # of the digest, however many rules there are
SHORTEST_TEXT = 80
_PAGE_ORDER = ("brief", "active", "progress", "system", "tech", "product")


def fitted(ws: Workspace, standing: list[Offer], noted: list[Offer], room: int) -> list[Offer]:
    """Facts, work notes, the other standing topics, the bank, then what a compaction dropped."""
    # A repository's note does not get ahead of the user's own rules.
    work = [o for o in standing if o.card.kind == HANDOFF and not o.scope.shared]
    bank = sorted((o for o in standing if o.card.kind == BANK), key=_page_rank)
    facts = [o for o in standing if o.card.is_fact and not o.scope.shared and o not in work + bank]
    placed = {*work, *bank, *facts}
    rest = [offer for offer in standing if offer not in placed]
    work.sort(key=lambda offer: (bool(offer.card.phase), -offer.card.updated))
    room_for_work = int(room * WORK_SHARE)
    room -= _size(ws, facts, room)
    rules = _size(ws, rest, room)
    spare = room - rules - min(_size(ws, bank, room), room // 4)
    work, crowded_out = _shared_out(ws, work, min(room, max(room_for_work, spare)))
    room -= _size(ws, work, room) + rules
    bank, more = _shared_out(ws, bank, room - min(_size(ws, noted, room), room // 3))
    return [*facts, *work, *rest, *bank, *noted, *crowded_out, *more]


def _page_rank(offer: Offer) -> tuple[bool, list[bool]]:
    name = offer.card.name.rpartition("/")[2]
    return offer.scope.shared, [not name.startswith(word) for word in _PAGE_ORDER]


def _size(ws: Workspace, offers: list[Offer], room: int) -> int:
    """Counted only until it is clear that they do not all fit."""
    size = 0
    for offer in offers:
        if size > room:
            break
        size += len(offer.framed(ws, offer.text)) + 1
    return size


def _shared_out(ws: Workspace, offers: list[Offer], room: int) -> tuple[list[Offer], list[Offer]]:
    """The leading offers, cut so that each has its part of the room; and the others."""
    kept: list[Offer] = []
    least = 0
    for offer in offers:
        frame = len(offer.framed(ws, "")) + 1
        least += min(len(offer.text), SHORTEST_TEXT)
        if frame + least > room:
            break
        room -= frame
        kept.append(offer)
    for offer, share in zip(kept, shares([len(offer.text) for offer in kept], room)):
        offer.text = " ".join(cut_evenly(offer.card.outline or [offer.text], share))
    return kept, offers[len(kept) :]
