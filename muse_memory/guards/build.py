"""Compiling a project's guards. The hook does this only after one of their sources has changed."""

from __future__ import annotations

import time
from contextlib import suppress

from muse_memory.guards import compiled, sources
from muse_memory.guards.compiled import CompiledGuards
from muse_memory.hosts.instructions import folders_down_to
from muse_memory.store import files, known_errors, locations
from muse_memory.store.files import stamp_at
from muse_memory.store.project_record import record_path
from muse_memory.store.project_state import ONCE, GuardModes, compiled_guards_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.guards.guard import Guard
    from muse_memory.workspace.scopes import Workspace

MOST_GUARDS = 1000
# In a scope up to this size, any topic may become a rule by an edit in place and be seen at once.
ALL_WATCHED = 150
KEPT_SECONDS = 7 * 86_400


def build(ws: Workspace) -> CompiledGuards:
    choices = GuardModes(ws.project.id)
    result = CompiledGuards(project=ws.project.id, root=ws.root, until=time.time() + KEPT_SECONDS)
    settings = (locations.user_config(), ws.project_config, ws.private_config, choices.path)
    _watch(result, *settings, record_path(ws.project.root))
    result.folders = folders_down_to(ws.root, ws.project.start)
    result.instruction_files = compiled.instruction_files(ws.caller.host, result.folders)
    if not (ws.config["enabled"] and ws.config["guards_enabled"]):
        return result
    _watch(result, *result.instruction_files)
    found = _of_topics(ws, result)
    guards, paths = sources.of_instructions(ws)
    _watch(result, *paths)
    by_line: dict[str, Guard] = {}
    for guard in [*found, *guards][:MOST_GUARDS]:
        guard.mode = str(choices.modes.get(guard.key, ONCE))
        by_line.setdefault(guard.line, guard)
    result.rows = [guard.as_row() for guard in by_line.values()]
    return result


def _of_topics(ws: Workspace, result: CompiledGuards) -> list[Guard]:
    found, errors = [], known_errors.of_project(ws.project.id)
    for scope in sorted(ws.scopes(), key=lambda scope: scope.shared):
        _watch(result, scope.directory)
        index = ws.index(scope)
        cards = index.cards()
        _watch(result, *{f"{scope.directory}/{c.path.rpartition('/')[0]}" for c in cards})
        for card in cards:
            path = f"{scope.directory}/{card.path}"
            if card.is_rule or card.has_guard or len(cards) <= ALL_WATCHED:
                _watch(result, path)
            if guards := sources.of_topic(scope, card, errors):
                _watch(result, path)
                found += guards
                if card.expires > time.time():
                    result.until = min(result.until, float(card.expires))
        if index.stale:  # the next call carries on
            result.until = 0.0
    return found


def _watch(result: CompiledGuards, *paths: str) -> None:
    for path in paths:
        result.stamps.setdefault(path, stamp_at(path))


def rebuild(ws: Workspace, start: str) -> CompiledGuards:
    result = build(ws)
    with suppress(OSError):  # guards work on a read-only store too, only more slowly
        if not ws.newer_format:
            files.remove_older_than(compiled_guards_folder(), KEPT_SECONDS)
            files.write_json(compiled.path_for(ws.caller.host, start), result.as_json())
    return result
