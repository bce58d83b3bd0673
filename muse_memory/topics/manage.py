"""Reversible things to do with a topic."""

from __future__ import annotations

from functools import partial

from muse_memory.errors import Remedy, UserError
from muse_memory.redaction import redact
from muse_memory.store import names, usage
from muse_memory.store.change import Change
from muse_memory.store.scope import ARCHIVE, LIVE, TRASH, Scope, split_shelf
from muse_memory.store.topic import Topic
from muse_memory.topics import facts, links
from muse_memory.topics.results import Outcome, outcome
from muse_memory.workspace import refs, settled
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

MOST_KEPT_OUT = 1000  # statements; more would push what else was rejected out of the queue's log


def forget(
    ws: Workspace, ref: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    with changing(ws, "forget") as change:
        scope, path = refs.find(ws, ref, scope_name, (LIVE, ARCHIVE))
        keep_from_returning(ws, change, refs.to_change(change, scope, path, if_revision))
        path = change.shelve(scope, path, TRASH)
    return outcome("trashed", scope, path)._replace(
        hint=Remedy("restore", scope.ref(path), lead="to bring it back")
    )


def archive(
    ws: Workspace, ref: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    with changing(ws, "archive") as change:
        scope, path = refs.find(ws, ref, scope_name)
        keep_from_returning(ws, change, refs.to_change(change, scope, path, if_revision))
        path = change.shelve(scope, path, ARCHIVE)
    return outcome("archived", scope, path)


def keep_from_returning(ws: Workspace, change: Change, topic: Topic) -> None:
    """A tool or an old transcript may repeat what was put away; that must not bring it back."""
    statements = topic.statements()[:MOST_KEPT_OUT]
    for scope in ws.main_scopes:
        if not scope.shared:
            change.afterwards.append(partial(settled.settle, scope, statements))


def restore(
    ws: Workspace, ref: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    """Bring a topic back from the trash or the archive, under a new name if its own is taken."""
    with changing(ws, "restore") as change:
        scope, shelved = refs.find_shelved(ws, ref, scope_name, if_revision)
        topic = refs.to_change(change, scope, shelved, if_revision)
        path = split_shelf(shelved)[1]
        path = change.free_path(scope, path) if change.exists(scope, path) else path
        change.move(scope, shelved, path)
        # Otherwise the next sweep would put it straight back.
        lapsed = {"expires": None} if topic.expired else {}
        revived = topic.with_fields(superseded_by=None, **lapsed)
        if facts.key_conflict(ws, scope, topic):
            revived = revived.with_fields(key=None, pinned=None)  # the key has a later value
        if topic.automatic and shelved.startswith(ARCHIVE):
            change.afterwards.append(lambda: usage.note(scope, [path]))
        if revived.fields != topic.fields:
            change.put(scope, path, revived)
    return outcome("restored", scope, path)


def pin(
    ws: Workspace, ref: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    return _set_pin(ws, ref, scope_name, "pin", if_revision)


def unpin(
    ws: Workspace, ref: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    return _set_pin(ws, ref, scope_name, "unpin", if_revision)


def _set_pin(
    ws: Workspace, ref: str, scope_name: str | None, verb: str, if_revision: str
) -> Outcome:
    with changing(ws, verb) as change:
        scope, path = refs.find(ws, ref, scope_name)
        topic = refs.to_change(change, scope, path, if_revision)
        wanted = verb == "pin"
        if topic.pinned != wanted:
            changed = topic.with_fields(pinned=wanted or None)
            if changed.pinned != wanted:  # the pin is under `metadata:`, which stays as it is
                changed = topic.with_fields(pinned=wanted)
            facts.require_free_key(ws, scope, changed)
            change.put(scope, path, changed)
    return outcome("pinned" if wanted else "unpinned", scope, path)


def rename(
    ws: Workspace, ref: str, new_name: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    with changing(ws, "rename") as change:
        scope, path = refs.find(ws, ref, scope_name)
        refs.to_change(change, scope, path, if_revision)
        target_scope, new_name = refs.split_scope(new_name, scope.name)
        if target_scope != scope.name:
            raise UserError(f"rename keeps a topic in {scope.name}; leave the scope out of NAME")
        target = names.path_for(redact(new_name))
        require_free(change, scope, target)
        change.make_way(scope, target)
        change.move(scope, path, target)
        relinked, _ = links.follow(ws, change, {(scope, path): (scope, target)})
        change.afterwards.append(lambda: usage.carry((scope, path), (scope, target)))
    return outcome("renamed", scope, target)._replace(was=scope.ref(path), relinked=relinked)


def require_free(change: Change, scope: Scope, path: str) -> None:
    if change.exists(scope, path):
        raise UserError(
            f"{scope.ref(path)} already exists; choose another name, or rename that one"
        )
