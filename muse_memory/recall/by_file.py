"""Injecting the topics about a file, when the agent reads or edits it."""

from __future__ import annotations

import os

from muse_memory.hosts.event import READ, Event
from muse_memory.recall.candidates import Candidate, inject, is_overridden, that_fit
from muse_memory.recall.host_rules import not_loaded
from muse_memory.search.entry import ABOUT_FILE, BY_GLOB, Card
from muse_memory.search.globs import covers
from muse_memory.store import project_state
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session


def for_files(ws: Workspace, session: Session, event: Event) -> str:
    ranks: dict[Candidate, tuple[float, ...]] = {}
    forms: set[str] = set()
    for path in filter(None, (_in_checkout(ws, event.cwd, path) for path in event.tool.paths[:20])):
        names, marked = path.split("/")[-50:], f"^/{path}$"
        forms.add(marked)
        for index in ws.hook_indexes():
            cards = {c.path: c for name in ("", *names) for c in index.labelled(ABOUT_FILE + name)}
            forms.update(form for c in cards.values() for form in c.file_forms() if form in marked)
            for card in filter(index.shows, cards.values()):
                if (close := _closeness(card, path)) and (entry := index.entry(card.path)):
                    texts = entry.text.split("\n")
                    passage = next((n for n, text in enumerate(texts) if names[-1] in text), 0)
                    text, terms = entry.passage(passage), {names[-1].lower()}
                    candidate = Candidate(index.scope, card, text, passage, terms)
                    ranks[candidate] = close, card.whole, card.importance, card.updated
    found = {candidate.key: candidate for candidate in ranks}
    shown = session.shown_to(event.child) if found else {}
    ranked = sorted(found.values(), key=ranks.__getitem__, reverse=True)
    due = [each for each in ranked if not (each.is_in(shown) or is_overridden(ws, each))]
    if due and event.tool.kind == READ:
        due = not_loaded(ws, due, shown)
    told = that_fit(ws, due)
    if len(told) == len(due) and not event.child:
        project_state.note_files_told(session.id, forms)
    return inject(ws, told, shown)


def _in_checkout(ws: Workspace, directory: str, path: str) -> str:
    if "\0" in path:
        return ""
    place, root = os.path.realpath(os.path.join(directory, path)), os.path.join(ws.root, "")
    return place[len(root) :].replace(os.sep, "/") if place.startswith(root) else ""


def _closeness(card: Card, path: str) -> int:
    """How surely the topic is about this file; 0 if it is not."""
    if (is_covered := covers(card.globs, path)) is not None:
        return BY_GLOB if is_covered else 0
    return max(
        (rank for form, rank in card.file_forms().items() if form in f"^/{path}$"), default=0
    )
