"""Stop adds the commits made on a branch to its work notes. Git starts only if HEAD has moved."""

from __future__ import annotations

import time

from muse_memory.config import PERSONAL
from muse_memory.search.entry import HANDOFF, STANDING
from muse_memory.store import files, records
from muse_memory.workspace.scopes import Workspace


def catch_up(ws: Workspace) -> None:
    scope = ws.scope(PERSONAL)
    if not ws.project.checkout or scope not in ws.scopes():
        return
    notes = (card for card in ws.index(scope).labelled(STANDING) if card.kind == HANDOFF)
    cards = [card for card in notes if ws.project.is_on(card.branch)]
    head = ws.project.checkout.head()[:12] if cards else ""
    for card in cards:
        # Kept here too, so that a pull need not change the note, and an undo stays undone.
        cursor = scope.key, f"head {files.fingerprint(card.path)}"
        if head in ("", card.commit, records.CURSORS.get(*cursor).get("commit")):
            continue
        from muse_memory.topics.work_notes import add_commits

        if time.monotonic() < ws.caller.deadline and add_commits(ws, scope, card, head):
            records.CURSORS.put(*cursor, {"commit": head})
