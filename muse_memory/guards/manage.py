"""For the user: listing the guards, trying a call against them, and choosing how firm one is."""

from __future__ import annotations

from typing import NamedTuple

from muse_memory.errors import Remedy, UserError
from muse_memory.guards import sources, stops
from muse_memory.guards.build import build
from muse_memory.guards.call import Call
from muse_memory.guards.guard import Guard
from muse_memory.store import known_errors
from muse_memory.store.project_state import GuardCounts, GuardModes
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import store_locked


class ListedGuard(NamedTuple):
    id: str
    guard: str
    mode: str
    source: str
    overridden: int  # in how many sessions


def _armed(ws: Workspace) -> list[Guard]:
    return [guard for guard in build(ws).guards() if stops.is_armed(ws.project.id, guard)]


def listed(ws: Workspace, command: str = "", path: str = "", text: str = "") -> list[ListedGuard]:
    """All of them, or those that this command, or adding this text to this file, goes against."""
    call = Call(ws.root, ws.project.start, command, {path: text} if path else {})
    overridden = GuardCounts(ws.project.id).overridden
    return [
        ListedGuard(g.id, g.line, g.mode, g.source, len(overridden.get(g.key, ())))
        for g in _armed(ws)
        if not (command or path) or call.breach(g, is_due=True)
    ]


def choose(ws: Workspace, guard_id: str, mode: str) -> ListedGuard:
    guard = next((guard for guard in _armed(ws) if guard.id == guard_id), None)
    if not guard:
        raise UserError(f"no guard has the id {guard_id[:40]}", Remedy("guards"))
    with store_locked(ws):
        GuardModes(ws.project.id).choose(guard.key, mode)
    return ListedGuard(guard.id, guard.line, mode, guard.source, 0)


def _of_topic(ws: Workspace, ref: str) -> list[Guard]:
    name, _, path = ref.partition("/")
    scope = next((scope for scope in ws.scopes() if scope.name == name), None)
    entry = ws.index(scope).entry(path) if scope and ws.config["guards_enabled"] else None
    errors = known_errors.of_project(ws.project.id)
    guards = sources.of_topic(scope, entry.card, errors) if scope and entry else []
    return [guard for guard in guards if stops.is_armed(ws.project.id, guard)]


def listed_for(ws: Workspace, ref: str) -> list[ListedGuard]:
    """One topic's guards. No other topic is read."""
    choices, counts = GuardModes(ws.project.id), GuardCounts(ws.project.id)
    return [
        ListedGuard(guard.id, guard.line, mode, ref, len(counts.overridden.get(key, ())))
        for key, guard in {guard.key: guard for guard in _of_topic(ws, ref)}.items()
        for mode in [choices.modes.get(key, guard.mode)]
    ]


def guards_notice(ws: Workspace, ref: str) -> str:
    """What a topic that has just been saved guards against, if anything."""
    armed = [guard.description for guard in _of_topic(ws, ref)]
    more = " and more" if len(armed) > 3 else ""
    return f"Guarded against {', '.join(armed[:3])}{more}" if armed else ""
