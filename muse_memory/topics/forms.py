"""A topic as a form: the fields to edit, and a new topic from them."""

from __future__ import annotations

from typing import NamedTuple

from muse_memory.errors import UserError
from muse_memory.store import names
from muse_memory.store.times import as_date
from muse_memory.store.topic import Topic
from muse_memory.topics import edit, save, titles
from muse_memory.topics.results import Outcome, outcome
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing


class Form(NamedTuple):
    revision: str
    title: str
    description: str
    kind: str
    tags: list[str]
    importance: int
    expires: str
    text: str


def form_of(ws: Workspace, ref: str) -> Form:
    """Not redacted, or saving it would wipe a secret that someone typed into the file."""
    ref, data, revision = edit.draft(ws, ref)
    topic = Topic(ref, data)
    return Form(
        revision=revision,
        title=topic.field("title", "name"),
        description=topic.field("description"),
        kind=topic.kind,
        tags=topic.tags,
        importance=topic.importance,
        expires=as_date(topic.expires) if topic.expires else "",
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
        change.put(scope, path, topic.with_fields(title=clean_title) if clean_title else topic)
    marks = [str(parts).count("[redacted:") for parts in ((clean, clean_title), (note, title))]
    return outcome("created", scope, path)._replace(redacted=marks[0] > marks[1])
