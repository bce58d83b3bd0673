"""Topics for the web page: all of them at once, one with its links, and one as a form."""

from __future__ import annotations

import re
import time
from typing import NamedTuple

from muse_memory.errors import UsageError, UserError
from muse_memory.search.render import clipped, origin
from muse_memory.search.topic_entry import read_entry
from muse_memory.store import files, names, registry, usage, versions
from muse_memory.store.scope import LARGEST_TOPIC, LIVE
from muse_memory.store.times import as_date
from muse_memory.store.topic import Topic, revision
from muse_memory.topics import browse, edit, links, save, titles
from muse_memory.topics.results import Outcome, outcome
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import BROWSED, Workspace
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


def roots() -> dict[str, str]:
    """The folder of each known project, by its id."""
    return {record.id: record.root for record in registry.present()}


def directory_of(project_id: str) -> str:
    """By id alone, so that a request cannot name a folder."""
    if root := roots().get(project_id):
        return root
    raise UserError("that is not the id of a known project; see: muse-memory project list")


def shelf_of(state: str) -> str:
    if state not in browse.SHELVES:
        raise UsageError(f"state must be one of {', '.join(browse.SHELVES)}")
    return browse.SHELVES[state]


def topics(ws: Workspace, state: str) -> list[Row]:
    """Times are in seconds since 1970."""
    shelf, uses = shelf_of(state), {scope: usage.load(scope) for scope in ws.scopes(BROWSED)}
    return [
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
            uses=int(uses[scope].get(card.name, usage.UNUSED)[0]),
            last_used=uses[scope].get(card.name, usage.UNUSED)[1],
            stale=ws.staleness(scope, card) or None,
        )
        for scope in ws.scopes(BROWSED)
        for card in browse.cards_on(ws, scope, shelf)
    ]


def as_prose(text: str) -> str:
    """Without the commonest marks of Markdown, for a line in a list."""
    return _MARKS.sub(lambda found: found[1] or found[2] or "", text)


class Details(NamedTuple):
    """What the page shows of a topic, beyond `ShownTopic` or in the place of its fields."""

    ref: str
    expired: bool
    last_used: float
    successor: str | None
    links: list[dict[str, str]]
    backlinks: list[dict[str, str]]
    targets: dict[str, str]


def topic(ws: Workspace, ref: str, state: str) -> tuple[browse.ShownTopic, Details]:
    """`state` chooses, where topics on several shelves have this name."""
    scope, path = refs.find(ws, ref, None, (shelf_of(state), *refs.ANYWHERE), to_read=True)
    shown, linked = browse.with_links(ws, scope, path)
    successor, card = shown.superseded_by, read_entry(scope, path, 0).card
    return shown, Details(
        ref=scope.ref(path),
        expired=shown.state == "live" and card.is_expired(time.time()),
        last_used=usage.load(scope).get(shown.file, usage.UNUSED)[1],
        successor=successor and "/".join(map(str, refs.split_scope(successor, scope.name))),
        links=[{"ref": ref, "title": title} for ref, title in linked.links.items()],
        backlinks=[{"ref": ref, "title": title} for ref, title in linked.backlinks.items()],
        targets=linked.targets,
    )


def whereabouts(ws: Workspace, ref: str, seen: str = "", identity: str = "") -> dict[str, str]:
    """Where a topic has gone. One that was moved by hand is known by `seen`, its last revision."""
    live = [(scope, path) for scope in ws.scopes(BROWSED) for path in scope.listing(LIVE)]
    for scope, path in live if identity else ():
        if versions.id_at(scope.key, path) == identity:
            return {"ref": scope.ref(path)}
    for scope, path in live if seen else ():
        if revision(files.read_bytes(scope.locate(path), LARGEST_TOPIC)) == seen:
            return {"ref": scope.ref(path)}
    return {"ref": "" if identity else links.moved_to(ws, ref)}


class Form(NamedTuple):
    identity: str  # it stays through a rename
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
    topic, (scope, path) = Topic(ref, data), refs.find(ws, ref, None)
    return Form(
        identity=versions.id_at(scope.key, path),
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


def create(ws: Workspace, note: save.Note, scope_name: str) -> Outcome:
    """Unlike a save, this never adds to a topic that is there."""
    scope = ws.scope(scope_name)
    clean = save.cleaned(note, scope)
    with changing(ws, "save") as change:
        if clean.topic:
            path = names.path_for(clean.topic)
            if change.exists(scope, path):
                raise UserError(f"{scope.ref(path)} already exists; choose another file name")
            links.make_way(ws, change, scope, path)
        elif clean.title:
            path = change.free_path(scope, f"{names.slug(clean.title)}.md")
        else:
            path = titles.derived_path(change, scope, clean.text, clean.kind or "note")
        topic = save.created(path, clean)
        if "\n" not in clean.text:  # as it was typed, where a save would make a bullet of it
            topic = topic.with_body(f"{clean.text}\n")
        change.put(scope, path, topic.with_fields(title=clean.title) if clean.title else topic)
    return outcome("created", scope, path)._replace(redacted=save.is_redacted(note, clean))
