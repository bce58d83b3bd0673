"""The projects on this machine, and moving memory between them."""

from __future__ import annotations

import os
import shutil
from functools import partial
from typing import Any, NamedTuple

from muse_memory.config import PERSONAL
from muse_memory.dry_run import is_dry_run
from muse_memory.errors import UserError
from muse_memory.store import files, git, history, overview_notes, queue, registry, usage
from muse_memory.store.change import Change
from muse_memory.store.scope import ARCHIVE, LIVE, OVERVIEW, QUEUE, TRASH, Scope, split_shelf
from muse_memory.workspace import settled
from muse_memory.workspace.scopes import Workspace, personal_scope
from muse_memory.workspace.write import changing

Record = dict[str, Any]


class ListedProject(NamedTuple):
    id: str
    root: str
    origin: str | None
    status: str
    current: bool
    linked_to: str | None
    topics: int


class Moved(NamedTuple):
    action: str
    files: list[str]
    project: str = ""


def listed(ws: Workspace) -> list[ListedProject]:
    """This project, and every other that has memory."""
    records = sorted(registry.records().values(), key=lambda record: record["root"])
    roots = {record["id"]: record["root"] for record in records}
    rows = []
    for record in records:
        link, current = record.get("link"), record["id"] == ws.project.id
        scope = personal_scope(link["id"], link["topics"]) if link else _scope(record)
        if current or link or scope.listing(LIVE, ARCHIVE, TRASH):
            gone = "missing" if not current and registry.has_left(record) else "present"
            rows.append(
                ListedProject(
                    id=record["id"],
                    root=record["root"],
                    origin=record["origin"] or None,
                    status="set-aside" if record.get("set_aside") else gone,
                    current=current,
                    linked_to=roots.get(link["id"]) if link else None,
                    topics=len(scope.listing(LIVE)),
                )
            )
    return rows


def link(ws: Workspace, other: str) -> Moved:
    """Use another project's personal memory from now on, and move this one's topics into it."""
    if ws.project.record.get("link"):
        raise UserError("this project is already linked; first run: muse-memory project unlink")
    if os.path.isdir(other) and not is_dry_run():
        with Workspace(other, ws.caller):
            pass  # opening it registers it, which may never have happened
    owner = _find(other, departed=False)
    if owner.get("link"):
        owner = _find(owner["link"]["id"], departed=False)
    if owner["id"] == ws.project.id:
        raise UserError(f"{other} already has this project's memory; name another clone")
    with changing(ws, "link") as change:
        moved = _merge(ws, change, ws.scope(PERSONAL), _scope(owner))
        change.afterwards.append(partial(registry.set_link, ws.project.root, owner))
    return Moved("linked", moved, owner["root"])


def unlink(ws: Workspace) -> Moved:
    """Go on with a copy of the linked memory. The other project keeps all of it too."""
    if not ws.project.record.get("link"):
        raise UserError("this project is not linked; see: muse-memory project list")
    source, own = ws.scope(PERSONAL), personal_scope(ws.project.id, ws.project.topics)
    with changing(ws, "unlink") as change:
        copied = _copy(change, source, own, sorted(source.listing(LIVE, ARCHIVE)))
        change.afterwards.append(partial(registry.set_link, ws.project.root, None))
    return Moved("unlinked", list(map(own.ref, copied.values())))


def rebind(ws: Workspace, other: str) -> Moved:
    """Take over the memory of a project that was set aside, or whose folder is gone."""
    record, target = _find(other, departed=True), ws.scope(PERSONAL)
    if record["id"] == ws.project.id:
        raise UserError(f"{other} is this project; choose another from: muse-memory project list")
    if not registry.has_left(record):
        raise UserError(
            f"{record['root']} is still there; to share its memory, run: "
            f"muse-memory project link {record['id']}"
        )
    if _scope(record).key == target.key:  # linked to it: the memory comes to this clone
        target = personal_scope(ws.project.id, ws.project.topics)
    with changing(ws, "rebind") as change:
        moved = _merge(ws, change, _scope(record), target)
        heir = target.key.partition("/")[0]
        change.afterwards.append(partial(registry.retire, record, heir, target.directory))
    return Moved("rebound", moved, record["root"])


def _scope(record: Record) -> Scope:
    return personal_scope(record["id"], registry.topics_of(record))


def _find(name: str, *, departed: bool) -> Record:
    """By id or by path. A path may have had several projects; `departed` says which is meant."""
    records = list(registry.records().values())
    path = os.path.realpath(name)
    checkout = git.find_checkout(path) if os.path.isdir(path) else None
    found = (
        [record for record in records if record["id"] == name]
        or [record for record in records if record["root"] == path]
        or [record for record in records if checkout and record["root"] == checkout.main_root]
    )
    found = [record for record in found if bool(record.get("set_aside")) == departed] or found
    if len(found) != 1:
        problem = "has had several projects" if found else "is not a known project"
        raise UserError(f"{name[:200]} {problem}; give an id from: muse-memory project list")
    return found[0]


def _copy(change: Change, source: Scope, target: Scope, paths: list[str]) -> dict[str, str]:
    """Where each topic went. A taken name is numbered, unless it holds the same bytes."""
    placed = {}
    for topic in filter(None, map(source.read, paths)):
        there = change.read(target, topic.path)
        path = topic.path
        if not (there and there.data == topic.data):
            path = change.free_path(target, path)
            change.set_bytes(target, path, topic.text.encode())
            change.backdate(target, path, topic.modified)
        placed[topic.path] = path
    return placed


def _merge(ws: Workspace, change: Change, source: Scope, target: Scope) -> list[str]:
    placed = _copy(change, source, target, sorted(source.listing(LIVE, ARCHIVE, TRASH)))
    waiting = [f"{QUEUE}{proposal_id}.json" for proposal_id in queue.ids(source)]
    for path in waiting:
        change.set_bytes(target, path, files.read_bytes(source.locate(path)))
    for path in (*placed, *waiting):
        change.remove(source, path)
    renamed = {split_shelf(old)[1]: split_shelf(new)[1] for old, new in placed.items()}
    with_past = {new for new in renamed.values() if os.path.isdir(history.folder(target, new))}
    change.afterwards.append(partial(_carry_state, source, target, renamed, with_past))
    change.afterwards.append(ws.index(source).rebuild)  # a later purge would not look there
    return list(map(target.ref, placed.values()))


def _carry_state(source: Scope, target: Scope, names: dict[str, str], with_past: set[str]) -> None:
    """Histories, use counts, notes, and what must not come back."""
    for old, new in names.items():
        past, place = history.folder(source, old), history.folder(target, new)
        if new not in with_past and os.path.isdir(past):
            shutil.rmtree(place, ignore_errors=True)
            files.make_directory(os.path.dirname(place))
            os.rename(past, place)
        shutil.rmtree(past, ignore_errors=True)
    uses = usage.load(source)
    usage.absorb(target, ((new, uses[old]) for old, new in names.items() if old in uses))
    usage.save(source, {})
    settled.carry_settled(source, target)
    overview_notes.carry(source.locate(OVERVIEW), target.locate(OVERVIEW))
