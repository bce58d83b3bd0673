"""The calls under /api/. Each takes the workspace, then its arguments by name.

One that has a `revision` is refused unless the topic is at it. None takes a path.
"""

from __future__ import annotations

from collections.abc import Callable

from muse_memory.admin import doctor, other_projects
from muse_memory.errors import UsageError
from muse_memory.history import undo as undoing
from muse_memory.importers import import_notes
from muse_memory.importers.discover import discover
from muse_memory.learn import review
from muse_memory.learn.pending import described
from muse_memory.recall import preview, typeahead
from muse_memory.to_json import as_json
from muse_memory.topics import catalog, save
from muse_memory.topics import edit as editing
from muse_memory.topics import manage as managing
from muse_memory.topics.share import share
from muse_memory.workspace.scopes import Workspace

Route = Callable[..., object]
_ACTIONS = ("pin", "unpin", "archive", "forget", "restore", "share")


def topics(ws: Workspace, state: str = "live") -> object:
    return {"topics": catalog.topics(ws, state)}


def search(ws: Workspace, query: str, state: str = "live") -> object:
    return {"matches": typeahead.matches(ws, query, state)}


def topic(ws: Workspace, ref: str, state: str = "live") -> object:
    return catalog.topic(ws, ref, state)


def create(
    ws: Workspace,
    text: str = "",
    scope: str = "",
    name: str = "",
    title: str = "",
    description: str = "",
    kind: str = "",
    tags: list[str] | None = None,
    importance: int | None = None,
    expires: str = "",
) -> object:
    note = save.Note(
        text, name, kind, tags or (), importance, expires=expires, description=description
    )
    return catalog.create(ws, note, title, scope)


def edit(
    ws: Workspace,
    ref: str,
    revision: str,
    text: str | None = None,
    title: str | None = None,
    description: str | None = None,
    kind: str | None = None,
    tags: list[str] | None = None,
    importance: int | None = None,
    expires: str | None = None,
) -> object:
    """What is left out stays as it is, and what is empty is cleared."""
    given = {"title": title, "description": description, "kind": kind, "tags": tags}
    fields = {**given, "importance": importance, "expires": expires}
    changed = {key: value for key, value in fields.items() if value is not None}
    return editing.edit(ws, ref, body=text, fields=changed, if_revision=revision)


def manage(ws: Workspace, ref: str, revision: str, action: str) -> object:
    if action not in _ACTIONS:
        raise UsageError(f"action must be one of {', '.join(_ACTIONS)}")
    if action == "share":
        return share(ws, [ref], if_revision=revision)
    return getattr(managing, action)(ws, ref, if_revision=revision)


def copy(ws: Workspace, ref: str, revision: str, to: str) -> object:
    return other_projects.copy(ws, ref, catalog.directory_of(to), if_revision=revision)


def history(ws: Workspace, ref: str) -> object:
    return undoing.versions(ws, ref)


def diff(ws: Workspace, ref: str, old: int | None = None, new: int | None = None) -> object:
    return undoing.diff(ws, ref, old, new)


def revert(ws: Workspace, ref: str, revision: str, version: int) -> object:
    return undoing.revert(ws, ref, version, if_revision=revision)


def undo(ws: Workspace, change: str) -> object:
    if not change:  # `undo` would take it for the last one, whoever made it
        raise UsageError("change is required")
    return undoing.undo(ws, change)


def proposals(ws: Workspace) -> object:
    items = as_json(list(map(described, review.ranked(ws))))
    for item in items:
        item["earlier"] = item["contradicts"] and review.contradicted(ws, item["id"])
    return {"proposals": items}


def accept(
    ws: Workspace, id: str, text: str = "", scope: str = "", supersede: bool = True
) -> object:
    return review.accept(ws, id, text, scope, supersede=supersede)


def reject(ws: Workspace, id: str) -> object:
    review.by_ids(ws, [id])  # refuses "all"
    return {"action": "rejected", "ids": review.reject(ws, [id])}


def overview(ws: Workspace) -> object:
    return {**catalog.overview(ws), "waiting": len(review.waiting(ws))}


def sources(ws: Workspace) -> object:
    return {"sources": discover(ws)}


def import_source(ws: Workspace, source: str, scope: str = "") -> object:
    return import_notes.import_discovered(ws, source, scope)


ROUTES: dict[tuple[str, str], Route] = {
    ("GET", "overview"): overview,
    ("GET", "topics"): topics,
    ("GET", "search"): search,
    ("GET", "topic"): topic,
    ("GET", "draft"): catalog.form_of,
    ("GET", "history"): history,
    ("GET", "diff"): diff,
    ("GET", "proposals"): proposals,
    ("GET", "graph"): catalog.graph,
    ("GET", "health"): doctor.report,
    ("GET", "sources"): sources,
    ("POST", "try"): preview.preview,  # a prompt may be too long for a URL
    ("POST", "topics"): create,
    ("POST", "edit"): edit,
    ("POST", "manage"): manage,
    ("POST", "copy"): copy,
    ("POST", "revert"): revert,
    ("POST", "undo"): undo,
    ("POST", "accept"): accept,
    ("POST", "reject"): reject,
    ("POST", "import"): import_source,
}
