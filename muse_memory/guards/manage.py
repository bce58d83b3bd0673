"""For the user: listing the guards, trying a call against them, and choosing how firm one is."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from muse_memory import hosts
from muse_memory.errors import Remedy, UserError
from muse_memory.guards import compiled, sources, stops
from muse_memory.guards.build import build
from muse_memory.guards.call import Call
from muse_memory.guards.guard import Guard
from muse_memory.guards.language import fault_in, meaning
from muse_memory.guards.proof import Proof
from muse_memory.search.entry import GUARD
from muse_memory.search.render import escaped
from muse_memory.store import git, known_errors
from muse_memory.store.project_state import GuardCounts, GuardModes
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import store_locked


class ListedGuard(NamedTuple):
    id: str
    guard: str
    mode: str
    source: str
    overridden: int  # in how many sessions
    hosts: list[str]  # in which it holds


def inner_folders(ws: Workspace, host: str) -> set[str]:
    """Those of the checkout that have an instruction file of their own."""
    names = {f"*/{name}" for each in hosts.named_or_every(host) for name in each.instruction_names}
    tracked = git.ask(ws.root, "ls-files", "-z", "--", "*/CLAUDE.md", *names) or ""
    folders = {os.path.dirname(os.path.join(ws.root, path)) for path in tracked.split("\0") if path}
    return compiled.inner_folders(host, ws.root, folders)


def _armed(ws: Workspace, call: Call | None = None) -> list[tuple[Guard, list[str]]]:
    """Each with the hosts whose hook has it."""
    found: dict[tuple[str, str, str], tuple[Guard, list[str]]] = {}
    tracked = inner_folders(ws, "")
    for host in hosts.NAMES:
        inner = compiled.inner_folders(host, ws.root, tracked | (call.folders() if call else set()))
        for guard in build(ws, host, inner).guards():
            found.setdefault((guard.line, guard.folder, guard.source), (guard, []))[1].append(host)
    return [each for each in found.values() if stops.is_armed(ws.project.id, each[0])]


def faults(ws: Workspace) -> list[str]:
    """Of the guards that were written by hand and do not parse."""
    found = build(ws, "", set()).faults
    return [f"{source}: {line!r} stops nothing: {fault}" for line, source, fault in found]


def listed(
    ws: Workspace, command: str = "", path: str = "", text: str = "", host: str = ""
) -> list[ListedGuard]:
    """All of them, or those that this command, or adding this text to this file, goes against."""
    call = Call(ws.root, ws.project.start, command, {path: text} if path else {})
    overridden = GuardCounts(ws.project.id).overridden
    return [
        _listed(guard, len(overridden.get(guard.key, ())), holds_in)
        for guard, holds_in in _armed(ws, call)
        if host in ("", *holds_in) and (not (command or path) or call.breach(guard, is_due=True))
    ]


def _listed(guard: Guard, overridden: int, holds_in: Sequence[str] = hosts.NAMES) -> ListedGuard:
    return ListedGuard(guard.id, guard.line, guard.mode, guard.source, overridden, list(holds_in))


def choose(ws: Workspace, guard_id: str, mode: str) -> ListedGuard:
    guard = next((guard for guard, _ in _armed(ws) if guard.id == guard_id), None)
    if not guard:
        raise UserError(f"no guard has the id {guard_id[:40]}", Remedy("guards"))
    with store_locked(ws):
        GuardModes(ws.project.id).choose(guard.key, mode)
    guard.mode = mode
    return _listed(guard, 0)


def _of_topic(ws: Workspace, ref: str) -> list[Guard]:
    place = ws.place_of(ref) if ws.config["guards_enabled"] else None
    if not (place and (entry := ws.index(place[0]).entry(place[1]))):
        return []
    guards = sources.of_topic(ws, place[0], entry.card, known_errors.of_project(ws.project.id))
    if entry.card.kind == GUARD and (topic := place[0].read(place[1])):
        guards = [Guard(line, ref) for line in topic.items("guard")]
    distinct = {guard.key: guard for guard in guards if not fault_in(guard)}.values()
    return [guard for guard in distinct if stops.is_armed(ws.project.id, guard)]


def listed_for(ws: Workspace, ref: str) -> list[ListedGuard]:
    """One topic's guards. No other topic is read."""
    choices, counts = GuardModes(ws.project.id), GuardCounts(ws.project.id)
    guards = _of_topic(ws, ref)
    for guard in guards:
        guard.mode = choices.modes.get(guard.key, guard.mode)
    return [_listed(guard, len(counts.overridden.get(guard.key, ()))) for guard in guards]


def guards_notice(ws: Workspace, ref: str) -> str:
    """What a topic that has just been saved guards against, if anything."""
    armed = list(dict.fromkeys(map(meaning, _of_topic(ws, ref))))
    more = " and more" if len(armed) > 3 else ""
    return f"Guarded against {', '.join(armed[:3])}{more}" if armed else ""


def proof_of(ws: Workspace, lines: Sequence[str]) -> str:
    """For whoever has just written these guards."""
    proof = Proof(ws) if lines else None
    return "\n".join(f"{escaped(line)}: {proof.of(Guard(line))}" for line in lines if proof)
