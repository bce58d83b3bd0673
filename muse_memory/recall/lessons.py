"""Lessons about errors: told beside the error, and at the start if it keeps coming back."""

from __future__ import annotations

import time

from muse_memory.recall.candidates import Offer, block, indexes
from muse_memory.search.terms import terms
from muse_memory.store import usage
from muse_memory.store.recurrence import Recurrence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.extract.failures import Failure
    from muse_memory.search.entry import Card
    from muse_memory.store.session import Shown
    from muse_memory.workspace.scopes import Workspace

MOST_BESIDE_AN_ERROR = 2
MOST_RECURRING, LATEST_FIXES = 10, 15
NEW_SECONDS = 14 * 86_400


def lessons_for(ws: Workspace, signatures: list[str], quoted: str = "") -> list[Offer]:
    """Topics tagged with one of the signatures, or fixes that quote the mistake. The user's own first."""

    def is_about(card: Card) -> bool:
        quotes = card.kind == "fix" and quoted and quoted in card.summary
        return bool(quotes or set(signatures).intersection(card.tags))

    hashes = terms(" ".join(signature.partition("-")[2] for signature in signatures))
    found = [
        Offer(index.scope, entry.card, entry.card.summary)
        for index in indexes(ws)
        for entry in index.candidates(hashes + terms(quoted), 40)
        if is_about(entry.card) and not entry.card.is_expired(time.time())
    ]
    return sorted(found, key=lambda offer: (offer.scope.shared, -offer.card.updated))


def beside_error(ws: Workspace, failure: Failure, shown: Shown) -> str:
    """Once in a context. A line that was told earlier is still worth having beside the error."""
    told = {}
    for offer in lessons_for(ws, failure.signatures, failure.quoted)[:MOST_BESIDE_AN_ERROR]:
        offer.key = f"solved:{offer.key}"
        if not offer.is_in(shown):
            offer.mark(shown)
            told[offer] = offer.framed(ws, offer.text)
            if not ws.newer_format:
                usage.note(offer.scope, [offer.card.name])
    return block(told)


def likely_mistakes(ws: Workspace, recurrence: Recurrence) -> list[Offer]:
    """Lessons whose error has recurred, the commonest first. Then those too new to tell yet."""
    errors = recurrence.errors
    recurring = sorted((s for s in errors if errors[s].sessions > 1), key=lambda s: -errors[s].seen)
    found = {offer.key: offer for offer in lessons_for(ws, recurring[: 3 * MOST_RECURRING])}
    for index in indexes(ws):
        for card in () if index.scope.shared else index.latest_lessons(LATEST_FIXES):
            if card.updated > time.time() - NEW_SECONDS and not card.is_expired(time.time()):
                offer = Offer(index.scope, card, card.summary)
                found.setdefault(offer.key, offer)

    def rank(offer: Offer) -> tuple[int, float]:
        sessions = [errors[tag].sessions for tag in offer.card.tags if tag in errors]
        return max(sessions, default=1), offer.card.updated

    return sorted(found.values(), key=rank, reverse=True)
