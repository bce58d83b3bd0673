"""Saving a note on request. Unlike a capture, it is skipped only if it is an exact repeat."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from muse_memory.errors import Remedy, UsageError, UserError
from muse_memory.extract.statements import kind_of
from muse_memory.redaction import PRIVATE, redact, words_beside_secrets
from muse_memory.search.entry import HANDOFF
from muse_memory.search.terms import terms
from muse_memory.search.topic_entry import SUMMARY_CHARS
from muse_memory.store import frontmatter, sections
from muse_memory.store.change import Change, ScopedPath, refuse_secrets
from muse_memory.store.scope import ARCHIVE, LARGEST_TOPIC, Scope
from muse_memory.store.times import as_timestamp, given_time
from muse_memory.store.topic import Topic, as_block, blocks, new_topic, plain
from muse_memory.text import encodable, tidy
from muse_memory.topics import facts, links, manage, titles
from muse_memory.topics.compare import Comparison, claims
from muse_memory.topics.results import Saved, saved
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import BY_AGENT, Workspace
from muse_memory.workspace.write import changing

MOST_TAGS = 100
HEADLINES = {
    "created": "Saved",
    "appended": "Added to",
    "duplicate": "Already in",
    "replaced": "Replaced",
    "updated": "Updated",
    "held": "Not saved yet; it waits for review as",
}


class Note(NamedTuple):
    """What to save. Whatever is left empty is derived, or stays as the topic has it."""

    text: str
    topic: str = ""
    kind: str = ""
    tags: Sequence[str] = ()
    importance: int | None = None
    source: str = ""
    expires: str = ""
    pinned: bool = False
    key: str = ""
    title: str = ""
    description: str = ""
    paths: Sequence[str] = ()
    guard: Sequence[str] = ()
    fields: Mapping[str, Any] = {}  # further frontmatter, if the topic is new


def save(
    ws: Workspace,
    note: Note,
    scope_name: str | None = None,
    *,
    supersedes: str = "",
    is_users_word: bool = False,
    if_revision: str = "",
) -> Saved:
    """`supersedes` names a topic to archive; `is_users_word`: the agent is wording what the user said."""
    if note.kind.strip().lower() == HANDOFF:  # it would belong to no branch
        raise UsageError("to leave a work note, run: muse-memory handoff --status TEXT")
    scope_name, topic = refs.split_scope(note.topic, scope_name)
    scope = ws.scope(scope_name)
    if not scope_name and scope not in ws.scopes():  # it would never be recalled
        raise UserError(f"{scope.name} is not among the scopes in use; name the scope to save to")
    source = "agent" if ws.caller.is_agent else note.source
    note = note._replace(topic=topic, source=source)
    clean = cleaned(note, scope)
    with changing(ws, "save", is_users_word=is_users_word) as change:
        # Archived first, so that the new topic may take its name.
        old = _archive_superseded(ws, change, supersedes, scope) if supersedes else None
        path, action = plan_save(ws, change, scope, clean, if_revision)
        if old:
            _point_to(change, old, "superseded_by", (scope, path))
            _point_to(change, (scope, path), "supersedes", old)
    result = saved(action, change, scope, path, redacted=is_redacted(note, clean))
    written, is_new = change.read(scope, path), action == "created" and not old
    hint = _hint(ws, scope, written, clean, is_new=is_new) if written else ""
    return result._replace(superseded=old[0].ref(old[1]) if old else "", hint=hint)


def is_redacted(given: object, kept: object) -> bool:
    return str(kept).count("[redacted:") > str(given).count("[redacted:")


def _hint(ws: Workspace, scope: Scope, topic: Topic, note: Note, *, is_new: bool) -> Remedy | str:
    if topic.pinned and note.expires:
        return "a pinned topic never expires; its date counts only if you unpin it"
    if topic.expired and not topic.pinned:
        return (
            f"it expired on {topic.field('expires')[:10]}, so it will not be recalled; "
            "to keep it, save it again with a later date or none"
        )
    if note.key and len(" ".join(topic.statements())) > SUMMARY_CHARS:
        return f"sessions are told only the first {SUMMARY_CHARS} characters of a fact"
    said = claims(topic)
    if is_new and len(said) == 1 and len(said[0]) <= SUMMARY_CHARS and scope in ws.scopes():
        for conflict in Comparison(ws, scope, said[0]).conflicts(topic.kind):
            if conflict.clear:  # sessions would be told both
                lead = f"this contradicts {conflict.ref}, which still stands; to retire that"
                return Remedy("archive", conflict.ref, lead=lead)
    return ""


def tidied(text: str) -> str:
    return tidy(encodable(text)).replace("\0", "")


def one_line(text: str) -> str:
    """Redacted first: a secret is recognised partly by the lines that it is on."""
    return " ".join(redact(tidied(text)).split())


def section_text(text: str) -> str:
    """Text fit to go under a heading. Private text that is left open must end with its section."""
    is_private = PRIVATE in redact(text)
    return sections.as_text(tidied(redact(text) if is_private else text))


def cleaned(note: Note, scope: Scope) -> Note:
    """Validate and redact, before any name or title is derived from the text."""
    text = tidied(note.text).strip()
    if not text:
        raise UsageError("there is nothing to save; give the text to remember")
    if len(text) > LARGEST_TOPIC:
        raise UserError("the text is over 1 MiB; split it into smaller topics")
    if note.importance is not None and not 1 <= note.importance <= 5:
        raise UsageError("importance must be from 1 to 5")
    if max(len(note.tags), len(note.paths), len(note.guard)) > MOST_TAGS:
        raise UsageError(f"a save may have at most {MOST_TAGS} tags, and as many paths")
    if note.key and (note.topic or note.expires):
        raise UsageError("a fact goes by its key and never expires; leave out topic and expires")
    given = [note.topic, note.kind, note.source, note.title, note.description]
    labels = [_label(label) for label in (*given, *note.tags, *note.paths, *note.guard)]
    if any(len(label) > 300 for label in labels):
        raise UsageError("a name, description, tag or other label may have at most 300 characters")
    if scope.shared:
        refuse_secrets("\n".join([text, *labels]))
    redacted = redact(text)
    if redacted == PRIVATE:
        raise UserError("all of this is marked private, so it is not kept", action="blocked-secret")
    for name in filter(None, (note.topic, note.title)):
        redacted = _redacted_under(name, redacted, scope)
    if redacted != text and not words_beside_secrets(redacted):
        raise facts.credential_error("this is only a credential")
    topic, kind, source, title, description = (redact(_label(label)) for label in given)
    return note._replace(
        text=redacted,
        topic=topic,
        kind=kind.lower(),
        source=source,
        key=note.key and facts.checked_key(note.key, text),
        title=title,
        description=description,
        tags=_distinct(note.tags, strip="#"),
        paths=_distinct(note.paths),
        guard=_distinct(note.guard),
        expires=as_timestamp(given_time(note.expires)) if note.expires else "",
    )


def _label(text: str) -> str:
    return " ".join(encodable(text).split())


def _distinct(labels: Sequence[str], strip: str = "") -> list[str]:
    return list(filter(None, dict.fromkeys(redact(_label(x)).lstrip(strip) for x in labels)))


def _redacted_under(name: str, text: str, scope: Scope) -> str:
    """The name of a topic may be all that says what its text is: "staging password"."""
    lead = " ".join(name.removesuffix(".md").replace("-", " ").replace("_", " ").split()) + " is "
    whole = redact(lead + text[:2000])
    if not whole.startswith(f"{lead}[redacted:") or text.startswith("[red"):
        return text
    if scope.shared:
        refuse_secrets(lead + text)
    return whole[len(lead) :] + text[2000:]


def plan_save(
    ws: Workspace, change: Change, scope: Scope, note: Note, if_revision: str = ""
) -> tuple[str, str]:
    """Add a clean note to the Change. Returns the topic's path and what was done."""
    if note.key:
        return _set_fact(ws, change, scope, note, if_revision)
    path = titles.named_path(scope, note.topic) if note.topic else _repeated_in(ws, scope, note)
    if note.topic and (proper := titles.proper_path(scope, path, note.topic, note.title)) != path:
        manage.plan_move(ws, change, (scope, path), (scope, change.free_path(scope, proper)))
    if path and (change.exists(scope, path) or if_revision):
        topic = refs.to_change(change, scope, path, if_revision)
        return path, _add_to_topic(change, scope, topic, note)
    if if_revision:
        raise UsageError("a revision needs a topic to compare with; name one")
    subject = note.title or note.fields.get("title", note.text)
    path = path or titles.derived_path(change, scope, subject, note.kind or _kind(note))
    links.make_way(ws, change, scope, path)
    change.put(scope, path, created(path, note))
    return path, "created"


def _set_fact(
    ws: Workspace, change: Change, scope: Scope, note: Note, if_revision: str
) -> tuple[str, str]:
    path, old = facts.place_for(ws, change, scope, note.key, if_revision)
    value = frontmatter.split(note.text)[3] or note.text
    # As a bullet, "# of workers: 4" or "+ 1" is not read as a heading or a list.
    note = note._replace(text=value if "\n" in value else f"- {value}", pinned=True)
    if old is None:
        change.put(scope, path, created(path, note._replace(kind=note.kind or "fact")))
        return path, "created"
    new = old.with_fields(**_new_metadata(old, note))
    repeat = plain(old.body.strip()) == plain(note.text)
    if not repeat:
        new = new.with_body(as_block(note.text))
        new = new.with_fields(source=note.source or "manual", captured=None)
    if new.fields != old.fields or not repeat:
        change.put(scope, path, new.touched())
    return path, "duplicate" if repeat else "replaced"


def created(path: str, note: Note) -> Topic:
    given = Topic(path, f"{note.text}\n".encode())
    metadata, source = _new_metadata(given, note), note.source or "manual"
    if frontmatter.split(given.text)[0]:  # a whole note, with frontmatter of its own
        return given.with_fields(**metadata, source=source).touched()
    title = note.key or note.title or titles.title_for(note.text, note.topic)
    fields = {"title": title, "kind": _kind(note), "importance": 3, **metadata, **note.fields}
    return new_topic(path, as_block(note.text), **fields, source=source)


def _kind(note: Note) -> str:
    tagged = new_topic("", "", tags=list(note.tags)).kind
    return tagged if tagged != "note" else kind_of(note.text)


def _new_metadata(topic: Topic, note: Note) -> dict[str, object]:
    """The metadata that the note sets, where the topic does not have it already."""
    tags = list(dict.fromkeys([*topic.tags, *note.tags]))
    paths = list(dict.fromkeys([*topic.items("paths"), *note.paths]))
    guards = list(dict.fromkeys([*topic.items("guard"), *note.guard]))
    wanted = {
        "key": (note.key, topic.field("key")),
        "description": (note.description, topic.field("description")),
        "kind": (note.kind, topic.field("kind")),
        "tags": (tags, topic.tags),
        "paths": (paths, topic.items("paths")),
        "guard": (guards, topic.items("guard")),
        "importance": (note.importance, topic.importance),
        "expires": (note.expires, topic.field("expires")),
        "pinned": (note.pinned, topic.pinned),
    }
    return {key: value for key, (value, current) in wanted.items() if value and value != current}


def _add_to_topic(change: Change, scope: Scope, topic: Topic, note: Note) -> str:
    text = frontmatter.split(note.text)[3] or note.text
    repeat = says(topic, text)
    fields = _new_metadata(topic, note)
    if topic.expired and not note.expires:  # or what was just saved would never be recalled
        fields["expires"] = None
    # Someone has now vouched for a capture, so sweeps leave it alone. A blank page had no author.
    if topic.automatic or not topic.body.strip():
        fields.update(source=note.source or "manual", captured=None)
    if fields or not repeat:
        grown = topic if repeat else topic.with_statement(text)
        change.put(scope, topic.path, grown.with_fields(**fields).touched())
    return "duplicate" if repeat else "appended"


def says(topic: Topic, text: str) -> bool:
    """Whether the topic has these very blocks, in a row."""
    wanted = "\n".join(["", *map(plain, blocks(text)), ""])
    held = (map(plain, blocks(topic.body)), topic.statements())
    return any(wanted in "\n".join(["", *lines, ""]) for lines in held)


def _repeated_in(ws: Workspace, scope: Scope, note: Note) -> str:
    index = ws.index(scope)
    index.catch_up()
    for entry in index.candidates(terms(note.text[:1000]), 10):
        topic = scope.read(entry.card.path)
        if topic and topic.kind != HANDOFF and says(topic, frontmatter.split(note.text)[3]):
            return topic.path
    return ""


def _archive_superseded(ws: Workspace, change: Change, ref: str, scope: Scope) -> ScopedPath:
    """A bare name means the scope being saved to, if it is there."""
    is_here = scope.stamp(ref.removesuffix(".md") + ".md") is not None
    old_scope, path = refs.find(ws, ref, scope.name if is_here else None)
    if scope.shared and not old_scope.shared:
        raise UserError("a shared topic cannot supersede a personal one; archive that one instead")
    return old_scope, change.shelve(old_scope, path, ARCHIVE)


def _point_to(change: Change, place: ScopedPath, key: str, other: ScopedPath) -> None:
    name = other[0].ref(other[1]).removeprefix(f"{place[0].name}/")
    if topic := change.read(*place):
        change.put(*place, topic.with_fields(**{key: name}))


def put_changed(change: Change, scope: Scope, old: Topic | None, new: Topic) -> Saved:
    """Plan the write, if anything differs, and describe it as a save is described."""
    action = "created" if old is None else "duplicate" if new.data == old.data else "updated"
    if action != "duplicate":
        # Words that an agent had a hand in must not pass for the user's.
        source = {"source": "agent"} if change.actor == BY_AGENT else {}
        change.put(scope, new.path, new.with_fields(**source).touched())
    return saved(action, change, scope, new.path, redacted=bool(change.redacted))
