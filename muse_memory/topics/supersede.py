"""Archiving a topic in favour of a new one, each naming the other."""

from __future__ import annotations

from muse_memory.errors import UserError
from muse_memory.store.change import Change
from muse_memory.store.scope import ARCHIVE, Scope
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace


def archive(ws: Workspace, change: Change, ref: str, scope: Scope) -> tuple[Scope, str]:
    """A bare name means the scope being saved to, if it is there."""
    is_here = scope.stamp(ref.removesuffix(".md") + ".md") is not None
    old_scope, path = refs.find(ws, ref, scope.name if is_here else None)
    if scope.shared and not old_scope.shared:
        raise UserError("a shared topic cannot supersede a personal one; archive that one instead")
    return old_scope, change.shelve(old_scope, path, ARCHIVE)


def link(change: Change, old: tuple[Scope, str], new: tuple[Scope, str]) -> None:
    for (scope, path), key, (other_scope, other) in (
        (old, "superseded_by", new),
        (new, "supersedes", old),
    ):
        name = other_scope.ref(other).removeprefix(f"{scope.name}/")
        if topic := change.read(scope, path):
            change.put(scope, path, topic.with_fields(**{key: name}))
