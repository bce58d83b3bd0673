"""What is told when the agent reads or edits a file: the topics that are about it."""

from __future__ import annotations

import os
import time

from muse_memory.hosts.event import READ
from muse_memory.recall.candidates import Candidate, inject, is_overridden, that_fit
from muse_memory.recall.host_rules import not_loaded
from muse_memory.search.paths import closeness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.hosts.event import Event
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session


def for_files(ws: Workspace, session: Session, event: Event) -> str:
    now, found = time.time(), {}
    for path in filter(None, (_in_checkout(ws, event.cwd, path) for path in event.tool.paths[:20])):
        name = path.rpartition("/")[2]
        for index in ws.quick_indexes():
            for entry in index.about(path.split("/")[-50:]):
                card = entry.card
                is_told = index.shows(card) and not card.is_expired(now)
                if is_told and (close := closeness(card, path)):
                    texts = entry.text.split("\n")
                    passage = next((n for n, text in enumerate(texts) if name in text), 0)
                    candidate = Candidate(
                        index.scope, card, entry.passage(passage), passage, {name.lower()}
                    )
                    found[candidate.key] = (
                        (close, card.whole, card.importance, card.updated),
                        candidate,
                    )
    ranked = sorted(found.values(), key=lambda pair: pair[0], reverse=True)
    shown = session.shown_to(event.child) if found else {}
    due = [
        candidate
        for _, candidate in ranked
        if not (candidate.is_in(shown) or is_overridden(ws, candidate))
    ]
    if due and event.tool.kind == READ:
        due = not_loaded(ws, due, shown)
    return inject(ws, that_fit(ws, due), shown)


def _in_checkout(ws: Workspace, directory: str, path: str) -> str:
    if "\0" in path:
        return ""
    place, root = os.path.realpath(os.path.join(directory, path)), os.path.join(ws.root, "")
    return place[len(root) :].replace(os.sep, "/") if place.startswith(root) else ""
