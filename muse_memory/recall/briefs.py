"""Short injections outside the opening: facts that have changed, and a subagent's start."""

from __future__ import annotations

import time

from muse_memory.config import AGENT
from muse_memory.hosts.event import Event
from muse_memory.recall import opening
from muse_memory.recall.candidates import Candidate, block, fact_stamps
from muse_memory.recall.opening import FRAME_CHARS, LEFT_OUT, fit
from muse_memory.search import render
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session, Shown

BRIEF_CHARS = 2000


def changed_facts(ws: Workspace, session: Session, facts: list[Candidate]) -> str:
    """The facts that were set, replaced or withdrawn since this context last heard of them."""
    known, current = session.facts, fact_stamps(facts)
    scopes = {scope.key: scope for scope in ws.scopes()}
    gone = [key.partition(":") for key in known if key not in current]
    withdrawn = [
        render.escaped(f"({scopes[scope].ref(path)} is no longer among the facts)")
        for scope, _, path in gone
        # An index that is catching up may only have lost sight of it.
        if scope in scopes and not ws.index(scopes[scope]).stale and path.isprintable()
    ]
    changed = [fact for fact in facts if known.get(fact.key) != fact.card.stamp]
    changed.sort(key=lambda fact: (not fact.scope.shared, fact.card.updated), reverse=True)
    session.facts = current
    withdrawn = render.lines_that_fit(withdrawn, BRIEF_CHARS // 4)
    told = _brief(ws, changed, session.shown, BRIEF_CHARS, withdrawn)
    return block(told, _left_out(changed, told) + withdrawn)


def for_subagent(ws: Workspace, session: Session, event: Event) -> list[str]:
    """Facts, pins and rules, then its own notebook. Neither can crowd out the other."""
    # Unnamed ones may be the host's own, which start on every turn: nothing is kept for those.
    shown = session.shown_to(event.child) if event.agent and event.child else {}
    pins = [each for each in opening.standing(ws) if each.card.pinned or each.card.is_rule]
    for pin in pins:  # the timeline counts what a hit line names
        pin.is_short = False
    notes = _notebook(ws, event.agent)
    room = ws.config["session_start_max_chars"] // (2 if pins and notes else 1)
    own = _brief(ws, notes, shown, room)
    told = {**_brief(ws, pins, shown, room, list(own.values())), **own}
    text = block(told, _left_out([*pins, *notes], told))
    if not (told and notes):
        return [text]
    scope = f'scope="{notes[0].scope.name}"'
    notebook = f"muse-memory: your own notebook is {scope}, when you recall or save."
    return [text, notebook]


def _notebook(ws: Workspace, agent: str) -> list[Candidate]:
    if not any(map(str.isalnum, agent[:50])):
        return []
    scope, now = ws.scope(f"{AGENT}:{agent}"), time.time()
    cards = [card for card in ws.index(scope).cards() if not card.is_expired(now)]
    cards.sort(key=lambda c: (c.pinned, c.standing, c.importance, c.updated, c.path), reverse=True)
    return [Candidate(scope, card) for card in cards if card.summary]


def _brief(
    ws: Workspace,
    candidates: list[Candidate],
    shown: Shown,
    room: int,
    beside: list[str] | None = None,
) -> dict[Candidate, str]:
    """The lines that fit. With `beside`, facts and rules may exceed `room`, up to the host's limit."""
    taken = 0 if opening.may_exceed_budget(ws) else len("\n".join(beside or ()))
    room = min(room, BRIEF_CHARS, ws.config["session_start_max_chars"] - taken) - FRAME_CHARS
    told = fit(ws, candidates, room, room, beside or ())
    if beside is not None and opening.may_exceed_budget(ws):
        rest = (each for each in candidates if each not in told)
        more = [each for each in rest if each.card.is_fact or each.card.is_rule]
        told.update(fit(ws, more, render.MOST_BYTES, room, [*beside, *told.values()]))
    for candidate in told:
        if candidate.card.whole:
            candidate.mark(shown)
    return told


def _left_out(candidates: list[Candidate], told: dict[Candidate, str]) -> list[str]:
    return [LEFT_OUT.format(len(candidates) - len(told))] if 0 < len(told) < len(candidates) else []
