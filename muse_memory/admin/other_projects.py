"""Reaching into other projects' memory. The user may; an agent may only read, with consent."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from muse_memory.config import PERSONAL, SHARED
from muse_memory.dry_run import DryRun
from muse_memory.errors import UserError
from muse_memory.store import registry
from muse_memory.store.project import Project
from muse_memory.store.scope import Scope
from muse_memory.topics import facts
from muse_memory.topics.results import Outcome, outcome
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Caller, Workspace, personal_scope, project_scopes
from muse_memory.workspace.write import changing


def _present() -> list[dict[str, Any]]:
    records = sorted(registry.records().values(), key=lambda record: record["root"])
    return [r for r in records if not r.get("set_aside") and os.path.isdir(r["root"])]


def _root_of(name: str, records: list[dict[str, Any]]) -> str:
    """By id, path or the folder's name; empty if none of these projects is meant."""
    path = os.path.realpath(os.path.expanduser(name)) if name.isprintable() else ""
    exact = [r["root"] for r in records if r["id"] == name or r["root"] == path]
    found = exact or [r["root"] for r in records if os.path.basename(r["root"]) == name]
    if len(found) > 1:
        raise UserError(f"several projects are named {name}; say {' or '.join(found)}")
    return str(found[0]) if found else ""


def scopes_elsewhere(ws: Workspace, name: str | None = None) -> list[Scope]:
    """Every other project's own scopes, or those of them with this name."""
    seen, found = {scope.key for scope in ws.all_scopes}, []
    for record in registry.records().values():
        scopes = [personal_scope(record["id"], registry.topics_of(record))]
        if record["id"] != ws.project.id and not registry.has_left(record):
            scopes = project_scopes(Project(record["root"], read_only=True))
        for scope in scopes:
            if scope.key not in seen and name in (None, scope.name):
                seen.add(scope.key)
                scope.project, scope.native = record["root"], ""
                found.append(scope)
    return found


def _consented(ws: Workspace) -> list[dict[str, Any]]:
    allowed = (os.path.expanduser(path) for path in ws.config["readable_projects"])
    folders = tuple(os.path.join(os.path.realpath(path), "") for path in allowed)
    others = (record for record in _present() if record["id"] != ws.project.id) if folders else ()
    return [record for record in others if os.path.join(record["root"], "").startswith(folders)]


def readable(ws: Workspace) -> list[str]:
    """The projects that the user lets an agent read from here."""
    return [record["root"] for record in _consented(ws)]


@contextmanager
def reading(ws: Workspace, name: str) -> Iterator[Workspace]:
    """A sibling project's own scopes. Nothing can be written inside the block."""
    root = _root_of(name, _consented(ws))
    if not root:  # the same answer whether or not it exists
        choice = ", ".join(readable(ws))
        remedy = f"choose from {choice}" if choice else "the user can list it in readable_projects"
        raise UserError(f"the memory of {name[:200]!r} is not open to you; {remedy}")
    with DryRun(), Workspace(root, Caller(ws.caller.actor, wants_pointers=False)) as sibling:
        if not sibling.config["enabled"]:
            raise UserError(f"memory is switched off for {root}")
        sibling.scopes = sibling.all_scopes = [
            scope for scope in sibling.scopes if scope.name in (PERSONAL, SHARED)
        ]
        for scope in sibling.scopes:
            scope.project, scope.native = root, ""
        yield sibling


def copy(
    ws: Workspace, ref: str, project: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    """Put a topic in another project's personal memory, under a name that is free there."""
    scope, path = refs.find(ws, ref, scope_name, to_read=True)
    root = project if os.path.isdir(project) else _root_of(project, _present())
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
        hint = f"to take it back, run in that project: muse-memory undo {change.id}"
        return outcome("copied", target, path)._replace(project=other.project.root, hint=hint)
