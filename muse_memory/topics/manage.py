"""Forgetting, archiving, restoring, pinning, renaming and moving a topic. Each can be undone."""

from __future__ import annotations

from functools import partial

from muse_memory.errors import Remedy, UserError
from muse_memory.redaction import redact
from muse_memory.store import names, turns, usage
from muse_memory.store.change import Change, ScopedPath, refuse_secrets
from muse_memory.store.scope import ARCHIVE, LIVE, TRASH, Scope, split_shelf
from muse_memory.store.topic import Topic
from muse_memory.topics import facts, links
from muse_memory.topics.results import Outcome, outcome
from muse_memory.workspace import refs, tombstones
from muse_memory.workspace.scopes import BY_USER, WRITTEN, Workspace
from muse_memory.workspace.write import changing

MOST_KEPT_OUT = 1000  # statements; more would push what else was rejected out of the queue's log
ACTIONS = {
    "forget": "trashed",
    "archive": "archived",
    "restore": "restored",
    "pin": "pinned",
    "unpin": "unpinned",
}


def target_of(
    ws: Workspace, action: str, ref: str, scope_name: str | None, if_revision: str
) -> ScopedPath:
    if action == "restore":
        return refs.find_shelved(ws, ref, scope_name, if_revision)
    return refs.find(ws, ref, scope_name, (LIVE, ARCHIVE) if action == "forget" else (LIVE,))


def act(
    ws: Workspace, action: str, ref: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    """Do one of the ACTIONS to a topic."""
    with changing(ws, action) as change:
        scope, path = target_of(ws, action, ref, scope_name, if_revision)
        topic = refs.to_change(change, scope, path, if_revision)
        if action == "restore":
            path = _restore(ws, change, scope, topic)
        elif action in ("forget", "archive"):
            keep_from_returning(ws, change, topic)
            path = change.shelve(scope, path, TRASH if action == "forget" else ARCHIVE)
        elif topic.pinned != (action == "pin"):
            _toggle_pin(ws, change, scope, topic)
    hint = Remedy("restore", scope.ref(path), lead="to bring it back")
    return outcome(ACTIONS[action], scope, path)._replace(hint=hint if action == "forget" else "")


def keep_from_returning(ws: Workspace, change: Change, topic: Topic) -> None:
    """Leave tombstones, so that a reflection or an old transcript cannot bring the topic back."""
    errors = [tag for tag in topic.tags if tag.startswith("error-")]
    statements = [*topic.statements()[:MOST_KEPT_OUT], *errors]
    change.afterwards.append(partial(turns.withdraw, topic.items("turn")))
    for scope in ws.scopes(WRITTEN):
        if not scope.shared:
            change.afterwards.append(partial(tombstones.add, scope, statements))


def _restore(ws: Workspace, change: Change, scope: Scope, topic: Topic) -> str:
    """Returns its live path, which is a new one if its own is taken."""
    shelf, path = split_shelf(topic.path)
    path = change.own_or_free_path(scope, path)
    change.move(scope, topic.path, path)
    # Otherwise the next sweep would put it straight back.
    lapsed = {"expires": None} if topic.expired else {}
    revived = topic.with_fields(superseded_by=None, **lapsed)
    if facts.key_conflict(ws, scope, topic):
        revived = revived.with_fields(key=None, pinned=None)  # the key has a later value
    if topic.automatic and shelf == ARCHIVE:
        change.afterwards.append(lambda: usage.note(scope, [path]))
    if revived.fields != topic.fields:
        change.put(scope, path, revived)
    return path


def _toggle_pin(ws: Workspace, change: Change, scope: Scope, topic: Topic) -> None:
    changed = topic.with_fields(pinned=None if topic.pinned else True)
    if changed.pinned == topic.pinned:  # the pin is under `metadata:`, which stays as it is
        changed = topic.with_fields(pinned=not topic.pinned)
    facts.require_free_key(ws, scope, changed)
    change.put(scope, topic.path, changed)


def rename(
    ws: Workspace, ref: str, new_name: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    with changing(ws, "rename") as change:
        scope, path = refs.find(ws, ref, scope_name)
        refs.to_change(change, scope, path, if_revision)
        target_scope, new_name = refs.split_scope(new_name, scope.name)
        if target_scope != scope.name:
            remedy = Remedy("move", f"{ref} {target_scope}")
            raise UserError(f"rename keeps a topic in {scope.name}", remedy)
        target = names.path_for(redact(new_name))
        relinked, _ = plan_move(ws, change, (scope, path), (scope, target))
    return outcome("renamed", scope, target)._replace(was=scope.ref(path), relinked=relinked)


def move(
    ws: Workspace, ref: str, to: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    """To another scope, under the same name."""
    with changing(ws, "move") as change:
        scope, path = refs.find(ws, ref, scope_name, to_read=True)
        topic, target = refs.to_change(change, scope, path, if_revision), ws.scope(to)
        if target.name == scope.name:
            raise UserError(f"{scope.ref(path)} is there already")
        if scope.shared and ws.caller.actor != BY_USER:  # its rules would pass for the user's
            raise UserError("only the user can take a topic out of the repository", Remedy("move"))
        facts.require_free_key(ws, target, topic)
        relinked, broken = plan_move(ws, change, (scope, path), (target, path))
    moved = outcome("moved", target, path)
    return moved._replace(was=scope.ref(path), relinked=relinked, broken_links=broken or None)


def plan_move(
    ws: Workspace, change: Change, old: ScopedPath, new: ScopedPath
) -> tuple[list[str], list[str]]:
    """With its history, links and use count. Returns the topics relinked, and the links that break."""
    require_free(change, *new)
    if new[0].shared and not old[0].shared and (topic := change.read(*old)):
        refuse_secrets(topic.text)
    displaced = change.make_way(*new)
    change.move(*old, new[1], into=new[0])
    return links.follow(ws, change, {old: new, **displaced})


def require_free(change: Change, scope: Scope, path: str) -> None:
    if change.exists(scope, path):
        remedy = "choose another name, or rename that one"
        raise UserError(f"{scope.ref(path)} already exists", remedy)
