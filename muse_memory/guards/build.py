"""Compiling a project's guards. The hook does this only after one of their sources has changed."""

from __future__ import annotations

import time
from contextlib import suppress
from functools import partial

from muse_memory.guards import compiled, cues, guard_topics, sources
from muse_memory.guards.compiled import CompiledGuards
from muse_memory.guards.guard import Guard
from muse_memory.guards.language import fault_in
from muse_memory.hosts.instructions import folders_down_to
from muse_memory.search.entry import Card
from muse_memory.search.sqlite_index import path_of
from muse_memory.store import files, known_errors, locations
from muse_memory.store.files import stamp_at
from muse_memory.store.project_state import ABSOLUTE, OFF, ONCE, GuardModes, compiled_guards_folder
from muse_memory.workspace.scopes import Workspace

MOST_GUARDS = 1000
# Any topic may become a rule by an edit in place. The very next call sees that if there are no more
# topics than this in all, or in its scope. Each one that is watched costs every call a little.
ALL_WATCHED, SCOPE_WATCHED = 150, 30
KEPT_SECONDS = 7 * 86_400


def build(
    ws: Workspace, host: str, inner: set[str], named: cues.Files | None = None
) -> CompiledGuards:
    """`named` is filled with the files that the topics are about."""
    named = named or cues.Files()
    choices = GuardModes(ws.project.id)
    result = CompiledGuards(project=ws.project.id, root=ws.root, until=time.time() + KEPT_SECONDS)
    settings = (locations.user_config(), ws.project_config, ws.private_config, choices.path)
    _watch(result, *settings, locations.record_path(ws.project.root))
    result.folders, result.inner = folders_down_to(ws.root, ws.project.start), sorted(inner)
    result.instruction_files = compiled.instruction_files(host, result.folders)
    if not (ws.config["enabled"] and ws.config["guards_enabled"]):
        if ws.config["enabled"]:  # the topics are still told, so they are still watched
            _of_topics(ws, result, {}, named)
        return result
    _watch(result, *result.instruction_files, *inner)
    written = guard_topics.by_wording(ws)
    found = _of_topics(ws, result, written, named)
    lines = sources.instructions(ws, host, inner)
    _watch(result, *{line.path for line in lines})
    for line, following in zip(lines, [*(line.text for line in lines[1:]), ""]):
        read = sources.read_from(ws, line, following)
        by_model = written.get(files.mark_of(sources.wording_of(line))) if written else None
        guards = [sources.for_instruction(ws, line, each) for each in by_model or read]
        chosen = {each: choices.modes.get(Guard(each).key, ONCE) for each in read}
        # The user's choices follow the rule: it stays off, and what is absolute stays.
        for guard in guards if set(chosen.values()) == {OFF} else ():
            guard.mode = OFF
        kept = (each for each in read if chosen[each] == ABSOLUTE)
        found += [*guards, *(sources.for_instruction(ws, line, each) for each in kept)]
    distinct: dict[tuple[str, str], Guard] = {}
    for guard in found[:MOST_GUARDS]:
        guard.mode = str(choices.modes.get(guard.key, guard.mode))
        if fault := fault_in(guard):
            result.faults.append([guard.line[:100], guard.source, fault])
        else:
            distinct.setdefault((guard.line, guard.folder.strip(".")), guard)
    result.rows = [guard.as_row() for guard in distinct.values()]
    return result


def _of_topics(
    ws: Workspace, result: CompiledGuards, written: dict[str, list[str]], named: cues.Files
) -> list[Guard]:
    found, errors = [], known_errors.of_project(ws.project.id)
    total = sum(ws.index(scope).totals()[0] for scope in ws.scopes())
    for scope in sorted(ws.scopes(), key=lambda scope: scope.shared):
        _watch(result, scope.directory)
        index = ws.index(scope)
        if index.skips_scan:  # or an old card would be compiled under its file's new stamp
            index.refresh()
        is_small = total <= ALL_WATCHED or index.totals()[0] <= SCOPE_WATCHED
        if not is_small:  # any other edit in place is seen once it has been indexed
            _watch(result, path_of(scope))
        folders: set[str] = set()
        cards = index.cards_where(partial(_may_guard, named, folders, is_small=is_small))
        _watch(result, *(f"{scope.directory}/{folder}" for folder in folders))
        for card in cards:
            path = f"{scope.directory}/{card.path}"
            if card.is_rule or card.has_guard or is_small:
                _watch(result, path)
            guards = sources.of_topic(ws, scope, card, errors)
            if written and card.is_rule and (topic := sources.in_force(scope, card)):
                guards += [
                    sources.for_topic(scope, card, line, said)
                    for said in topic.statements()
                    if not ws.is_overruled(scope.ref(card.path), said)
                    for line in written.get(files.mark_of(said[: sources.LONGEST_QUOTED]), ())
                ]
            if guards:
                _watch(result, path)
                found += guards
                if card.expires > time.time():
                    result.until = min(result.until, float(card.expires))
        if index.stale:  # the next call carries on
            result.until = 0.0
    return found


def _may_guard(named: cues.Files, folders: set[str], card: Card, *, is_small: bool) -> bool:
    """Notes its files and its folder on the way, so that a large store is read once."""
    named.add(card)
    folders.add(card.path.rpartition("/")[0])
    return is_small or card.is_rule or card.has_guard or card.kind == "fix"


def _watch(result: CompiledGuards, *paths: str) -> None:
    for path in paths:
        result.stamps.setdefault(path, stamp_at(path))


def rebuild(ws: Workspace, start: str, inner: set[str]) -> CompiledGuards:
    named = cues.Files()
    result = build(ws, ws.caller.host, inner, named)
    with suppress(OSError):  # guards work on a read-only store too, only more slowly
        if not ws.newer_format:
            files.remove_older_than(compiled_guards_folder(), KEPT_SECONDS)
            files.write_json(compiled.path_for(ws.caller.host, start), result.as_json())
            logs = bool(ws.config["enabled"] and ws.keeps_log)
            cues.write(ws.caller.host, start, result, named, logs=logs)
    return result
