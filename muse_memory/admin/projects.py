"""The projects on this machine: listing them, reading their memory and moving it between them.

The user may do all of that. An agent may only read, with consent.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from muse_memory.config import PERSONAL, SHARED
from muse_memory.dry_run import DryRun, is_dry_run
from muse_memory.errors import UserError
from muse_memory.store import (
    database,
    git,
    overview_notes,
    queue,
    registry,
    tombstones,
    usage,
    versions,
)
from muse_memory.store.change import Change
from muse_memory.store.project import Project
from muse_memory.store.project_record import ProjectRecord
from muse_memory.store.scope import ARCHIVE, LIVE, OVERVIEW, TRASH, Scope, split_shelf
from muse_memory.topics import facts, links
from muse_memory.topics.results import Outcome, outcome
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import KNOWN, Caller, Workspace, personal_scope, project_scopes
from muse_memory.workspace.write import changing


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


def _scope(record: ProjectRecord) -> Scope:
    return personal_scope(record.id, record.topics)


def listed(ws: Workspace) -> list[ListedProject]:
    """This project, and every other that has memory."""
    records, rows = registry.records(), []
    roots = {record.id: record.root for record in records}
    for record in records:
        link, current = record.link, record.id == ws.project.id
        scope = personal_scope(link["id"], link["topics"]) if link else _scope(record)
        if current or link or scope.listing(LIVE, ARCHIVE, TRASH):
            status = "missing" if not current and registry.has_left(record) else "present"
            status = "set-aside" if record.set_aside else status
            about = record.id, record.root, record.origin or None
            linked_to = roots.get(link["id"]) if link else None
            rows.append(ListedProject(*about, status, current, linked_to, len(scope.listing(LIVE))))
    return rows


def _root_of(name: str, records: list[ProjectRecord]) -> str:
    """By id, path or the folder's name; empty if none of these projects is meant."""
    path = os.path.realpath(os.path.expanduser(name)) if name.isprintable() else ""
    exact = [r.root for r in records if r.id == name or r.root == path]
    found = exact or [r.root for r in records if os.path.basename(r.root) == name]
    if len(found) > 1:
        raise UserError(f"several projects are named {name}; say {' or '.join(found)}")
    return found[0] if found else ""


def scopes_elsewhere(ws: Workspace, name: str | None = None) -> list[Scope]:
    """Every other project's own scopes, or those of them with this name."""
    seen, found = {scope.key for scope in ws.scopes(KNOWN)}, []
    for record in registry.records():
        scopes = [_scope(record)]
        if record.id != ws.project.id and not registry.has_left(record):
            scopes = project_scopes(Project(record.root, read_only=True))
        for scope in scopes:
            if scope.key not in seen and name in (None, scope.name):
                seen.add(scope.key)
                scope.project, scope.native = record.root, ""
                found.append(scope)
    return found


def _readable_records(ws: Workspace) -> list[ProjectRecord]:
    allowed = (os.path.expanduser(path) for path in ws.config["readable_projects"])
    folders = tuple(os.path.join(os.path.realpath(path), "") for path in allowed)
    others = (r for r in (registry.present() if folders else ()) if r.id != ws.project.id)
    return [record for record in others if os.path.join(record.root, "").startswith(folders)]


def readable(ws: Workspace) -> list[str]:
    """The projects that the user lets an agent read from here."""
    return [record.root for record in _readable_records(ws)]


@contextmanager
def reading(ws: Workspace, name: str) -> Iterator[Workspace]:
    """A sibling project's own scopes. Nothing can be written inside the block."""
    root = _root_of(name, _readable_records(ws))
    if not root:  # the same answer whether or not it exists
        choice = ", ".join(readable(ws))
        remedy = f"choose from {choice}" if choice else "the user can list it in readable_projects"
        raise UserError(f"the memory of {name[:200]!r} is not open to you; {remedy}")
    with DryRun(), Workspace(root, Caller(ws.caller.actor, wants_pointers=False)) as sibling:
        if not sibling.config["enabled"]:
            raise UserError(f"memory is switched off for {root}")
        own = [scope for scope in sibling.scopes() if scope.name in (PERSONAL, SHARED)]
        sibling.keep_only(own)
        for scope in own:
            scope.project, scope.native = root, ""
        yield sibling


def copy(
    ws: Workspace, ref: str, project: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    """Put a topic in another project's personal memory, unless its name is taken there."""
    scope, path = refs.find(ws, ref, scope_name, to_read=True)
    root = project if os.path.isdir(project) else _root_of(project, registry.present())
    if not root:
        raise UserError(f"{project[:200]} is not a project; see: muse-memory project list")
    with Workspace(root, ws.caller) as other:
        target = other.scope(PERSONAL)
        with changing(other, "copy") as change:
            topic = refs.to_change(change, scope, path, if_revision)
            if change.exists(target, path):
                raise UserError(
                    f"{other.project.root} already has {target.ref(path)}; rename one of the two"
                )
            facts.require_free_key(other, target, topic)
            topic = topic.with_fields(anchors=None, anchored_in=None)  # they are this checkout's
            # What a repository says of its own origin is believed no more in a copy.
            change.put(target, path, topic.with_fields(source="shared") if scope.shared else topic)
            broken = links.follow_copy(ws, other, change, (scope, path), (target, path))
        hint = f"to take it back, run in that project: muse-memory undo {change.id}"
        copied = outcome("copied", target, path)
        return copied._replace(project=other.project.root, hint=hint, broken_links=broken or None)


def link(ws: Workspace, other: str) -> Moved:
    """Use another project's personal memory from now on, and move this one's topics into it."""
    if ws.project.record.link:
        raise UserError("this project is already linked; first run: muse-memory project unlink")
    if os.path.isdir(other) and not is_dry_run():
        with Workspace(other, ws.caller):
            pass  # opening it registers it, which may never have happened
    owner = _find(other, departed=False)
    if owner.link:
        owner = _find(owner.owner_id, departed=False)
    if owner.id == ws.project.id:
        raise UserError(f"{other} already has this project's memory; name another clone")
    with changing(ws, "link") as change:
        moved = _merge(ws, change, ws.scope(PERSONAL), _scope(owner))
        change.afterwards.append(partial(registry.set_link, ws.project.root, owner))
    return Moved("linked", moved, owner.root)


def unlink(ws: Workspace) -> Moved:
    """Go on with a copy of the linked memory. The other project keeps all of it too."""
    if not ws.project.record.link:
        raise UserError("this project is not linked; see: muse-memory project list")
    source, own = ws.scope(PERSONAL), personal_scope(ws.project.id, ws.project.topics)
    with changing(ws, "unlink") as change:
        copied = _copy(change, source, own, sorted(source.listing(LIVE, ARCHIVE)))
        change.afterwards.append(partial(registry.set_link, ws.project.root, None))
    return Moved("unlinked", list(map(own.ref, copied.values())))


def rebind(ws: Workspace, other: str) -> Moved:
    """Take over the memory of a project that was set aside, or whose folder is gone."""
    record, target = _find(other, departed=True), ws.scope(PERSONAL)
    if record.id == ws.project.id:
        raise UserError(f"{other} is this project; choose another from: muse-memory project list")
    if not registry.has_left(record):
        raise UserError(
            f"{record.root} is still there; to share its memory, run: "
            f"muse-memory project link {record.id}"
        )
    if _scope(record).key == target.key:  # linked to it: the memory comes to this clone
        target = personal_scope(ws.project.id, ws.project.topics)
    with changing(ws, "rebind") as change:
        moved = _merge(ws, change, _scope(record), target)
        heir = target.key.partition("/")[0]
        change.afterwards.append(partial(registry.retire, record, heir, target.directory))
    return Moved("rebound", moved, record.root)


def _find(name: str, *, departed: bool) -> ProjectRecord:
    """By id or by path. A path may have had several projects; `departed` says which is meant."""
    records, path = registry.records(), os.path.realpath(name)
    checkout = git.find_checkout(path) if os.path.isdir(path) else None
    found = (
        [record for record in records if record.id == name]
        or [record for record in records if record.root == path]
        or [record for record in records if checkout and record.root == checkout.main_root]
    )
    found = [record for record in found if bool(record.set_aside) == departed] or found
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
    """With histories, use counts, proposals, notes, and what must not come back."""
    placed = _copy(change, source, target, sorted(source.listing(LIVE, ARCHIVE, TRASH)))
    for old, new in placed.items():
        change.remove(source, old)
        # A twin that is there already keeps its own history, if it has one.
        if not (target.stamp(new) and versions.of(target.key, split_shelf(new)[1])):
            change.follow((source, old), (target, new))
    with database.Deferred(change.statements):
        for entry in queue.entries(source):
            entry.remove()
            entry.scope = target
            entry.save()
        tombstones.carry(source.key, target.key)
    change.afterwards.append(partial(usage.absorb, target.key, usage.load(target).items()))
    change.afterwards.append(partial(_drop_twins_past, source, target, placed))
    change.afterwards.append(
        partial(overview_notes.carry, source.locate(OVERVIEW), target.locate(OVERVIEW))
    )
    change.afterwards.append(ws.index(source).rebuild)  # a later purge would not look there
    return list(map(target.ref, placed.values()))


def _drop_twins_past(source: Scope, target: Scope, placed: dict[str, str]) -> None:
    """Nor would it look for the history that has stayed behind."""
    uses = usage.load(source)
    for old, new in ((split_shelf(old)[1], split_shelf(new)[1]) for old, new in placed.items()):
        usage.absorb(target.key, [(new, uses[old])] if old in uses else [])
        usage.drop(source.key, old)
        for topic_id in versions.ids_at(source.key, old):
            shutil.rmtree(versions.folder(topic_id), ignore_errors=True)
