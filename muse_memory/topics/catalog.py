"""Topics for the web page: all of them at once, one with its links, and one as a form."""

from __future__ import annotations

import os
import re
import time
from collections import Counter
from typing import Any, NamedTuple

from muse_memory import __version__
from muse_memory.errors import UsageError, UserError
from muse_memory.search.lines import clipped, origin
from muse_memory.search.topic_entry import read_entry
from muse_memory.store import files, names, registry, usage
from muse_memory.store.scope import LIVE, Scope
from muse_memory.store.times import as_date
from muse_memory.store.topic import LARGEST_TOPIC, Topic, revision
from muse_memory.to_json import as_json
from muse_memory.topics import browse, edit, save, titles
from muse_memory.topics import links as linking
from muse_memory.topics.results import Outcome, outcome
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

SUMMARY_CHARS = 160
_MARKS = re.compile(
    r"\*\*|`|\[\[(?:[^\[\]|]{1,200}\|)?([^\[\]]{1,200})\]\]|\[([^\[\]]{1,200})\]\([^\s()]{1,300}\)"
)


class Row(NamedTuple):
    ref: str
    scope: str
    file: str
    title: str
    kind: str
    tags: list[str]
    importance: int
    pinned: bool
    updated: float
    summary: str
    origin: str
    uses: int
    last_used: float
    stale: str | None


def overview(ws: Workspace) -> dict[str, Any]:
    roots = {**_roots(), ws.project.id: ws.project.root}
    names = Counter(map(os.path.basename, roots.values()))
    projects = [
        {"id": key, "root": root, "name": name if name and names[name] == 1 else root}
        for key, root in roots.items()
        for name in [os.path.basename(root)]
    ]
    return {
        "version": __version__,
        "project": ws.project.id,
        "projects": sorted(projects, key=lambda project: project["name"].casefold()),
        "scopes": list(dict.fromkeys(scope.name for scope in ws.every_scope)),
        "default_scope": ws.config["default_scope"],
    }


def _roots() -> dict[str, str]:
    records = (r for r in registry.records().values() if not r.get("set_aside"))
    return {record["id"]: record["root"] for record in records if os.path.isdir(record["root"])}


def directory_of(project_id: str) -> str:
    """By id alone, so that a request cannot name a folder."""
    if root := _roots().get(project_id):
        return root
    raise UserError("that is not the id of a known project; see: muse-memory project list")


def shelf_of(state: str) -> str:
    if state not in browse.SHELVES:
        raise UsageError(f"state must be one of {', '.join(browse.SHELVES)}")
    return browse.SHELVES[state]


def topics(ws: Workspace, state: str) -> list[Row]:
    """Times are in seconds since 1970."""
    shelf, rows = shelf_of(state), []
    for scope in ws.every_scope:
        uses = usage.load(scope)
        for card in browse.cards_on(ws, scope, shelf):
            count, last_used = uses.get(card.name, usage.UNUSED)
            rows.append(
                Row(
                    ref=scope.ref(card.path),
                    scope=scope.name,
                    file=card.name,
                    title=card.title,
                    kind=card.kind,
                    tags=card.tags,
                    importance=card.importance,
                    pinned=card.pinned,
                    updated=card.updated,
                    summary=clipped(as_prose(card.summary), SUMMARY_CHARS),
                    origin=origin(scope, card.source),
                    uses=int(count),
                    last_used=last_used,
                    stale=ws.staleness(scope, card) or None,
                )
            )
    return rows


def as_prose(text: str) -> str:
    """Without the commonest marks of Markdown, for a line in a list."""
    return _MARKS.sub(lambda found: found[1] or found[2] or "", text)


def topic(ws: Workspace, ref: str, state: str) -> dict[str, Any]:
    """`state` chooses, where topics on several shelves have this name."""
    shelves = (shelf_of(state), *refs.ANYWHERE)
    scope, path = refs.find(ws, ref, None, shelves, to_read=True)
    ref = scope.ref(path)
    shown = browse.show(ws, ref, None, shelves)
    successor, card = shown.superseded_by, read_entry(scope, path, 0).card
    return {
        **as_json(shown),
        "ref": ref,
        "expired": shown.state == "live" and card.is_expired(time.time()),
        "last_used": usage.load(scope).get(shown.file, usage.UNUSED)[1],
        "successor": successor and "/".join(map(str, refs.split_scope(successor, scope.name))),
        **{
            key: [_titled(ws, other) for other in getattr(shown, key)]
            for key in ("links", "backlinks")
        },
        "targets": _targets(ws, shown) if "[" in shown.text else {},
    }


def whereabouts(ws: Workspace, ref: str, seen: str = "") -> dict[str, str]:
    """Where a topic has gone. One that was moved by hand is known by `seen`, its last revision."""
    places = ((scope, path) for scope in ws.every_scope for path in scope.listing(LIVE) if seen)
    same = (scope.ref(path) for scope, path in places if _revision_of(scope, path) == seen)
    return {"ref": next(same, "") or linking.moved_to(ws, ref)}


def _revision_of(scope: Scope, path: str) -> str:
    return revision(files.read_bytes(scope.locate(path), LARGEST_TOPIC))


def _titled(ws: Workspace, ref: str) -> dict[str, str]:
    scope_name, name = refs.split_scope(ref)
    found = (ws.index(scope).entry(name) for scope in ws.scopes_named(scope_name))
    return {"ref": ref, "title": next((entry.card.title for entry in found if entry), name)}


def _targets(ws: Workspace, shown: browse.Shown) -> dict[str, str]:
    """Where each link leads, by `[[name]]` or by its Markdown target. A broken one has ""."""
    links = linking.resolved(ws, f"{shown.scope}/{shown.file}", shown.text)
    return {
        f"[[{link.target}]]" if link.wiki else link.target: ref
        for link, ref in links
        if ref or link.target in shown.broken_links
    }


def graph(ws: Workspace) -> dict[str, Any]:
    """The live topics and their links. A topic is `touched` when it is changed or recalled."""
    rows, linked = {row.ref: row for row in topics(ws, "live")}, linking.graph(ws)
    nodes = [
        {
            **{key: getattr(row, key) for key in ("ref", "scope", "title")},
            "touched": max(row.updated, row.last_used),
        }
        for row in rows.values()
    ]
    return {"nodes": nodes, "edges": [e for e in linked.edges if e[0] in rows and e[1] in rows]}


class Form(NamedTuple):
    revision: str
    title: str
    description: str
    kind: str
    tags: list[str]
    importance: int
    expires: str
    guard: list[str]
    text: str


def form_of(ws: Workspace, ref: str) -> Form:
    """Not redacted, or saving it would wipe a secret that someone typed into the file."""
    ref, data, current = edit.draft(ws, ref)
    topic = Topic(ref, data)
    return Form(
        revision=current,
        title=topic.field("title", "name"),
        description=topic.field("description"),
        kind=topic.kind,
        tags=topic.tags,
        importance=topic.importance,
        expires=as_date(topic.expires) if topic.expires else "",
        guard=topic.items("guard"),
        text=topic.body,
    )


def create(ws: Workspace, note: save.Note, title: str, scope_name: str) -> Outcome:
    """Unlike a save, this never adds to a topic that is there."""
    scope = ws.scope(scope_name)
    clean = save.cleaned(note, scope)
    clean_title = save.cleaned(note._replace(topic=title), scope).topic  # checked as a name is
    with changing(ws, "save") as change:
        if clean.topic:
            path = names.path_for(clean.topic)
            if change.exists(scope, path):
                raise UserError(f"{scope.ref(path)} already exists; choose another file name")
        elif clean_title:
            path = change.free_path(scope, f"{names.slug(clean_title)}.md")
        else:
            path = titles.derived_path(change, scope, clean.text, clean.kind or "note")
        topic = save.created(path, clean)
        if "\n" not in clean.text:  # as it was typed, where a save would make a bullet of it
            topic = topic.with_body(f"{clean.text}\n")
        change.put(scope, path, topic.with_fields(title=clean_title) if clean_title else topic)
    marks = [str(parts).count("[redacted:") for parts in ((clean, clean_title), (note, title))]
    return outcome("created", scope, path)._replace(redacted=marks[0] > marks[1])
