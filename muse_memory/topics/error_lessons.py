"""Finding the topics that say what solved an error."""

from __future__ import annotations

import time

from muse_memory.search.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.search.entry import Card
    from muse_memory.store.scope import Scope
    from muse_memory.workspace.scopes import Workspace


def lessons_for(ws: Workspace, signatures: list[str], quoted: str = "") -> list[tuple[Scope, Card]]:
    """Topics tagged with one of the signatures, or fixes that quote the mistake. The user's own first."""

    def is_about(card: Card) -> bool:
        quotes = card.kind == "fix" and quoted and quoted in card.summary
        return bool(quotes or set(signatures).intersection(card.tags))

    hashes = terms(" ".join(signature.partition("-")[2] for signature in signatures))
    found = [
        (index.scope, entry.card)
        for index in ws.hook_indexes()
        for entry in index.candidates(hashes + terms(quoted), 40)
        if is_about(entry.card) and not entry.card.is_expired(time.time())
    ]
    return sorted(found, key=lambda lesson: (lesson[0].shared, -lesson[1].updated))
