"""Changing a topic in place. Nothing here creates one, and what is not named stays as it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from muse_memory.errors import Remedy, UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.store import frontmatter, sections, topic_faults
from muse_memory.store.diff import common_ends
from muse_memory.store.scope import Scope
from muse_memory.store.topic import Topic, as_block, revision
from muse_memory.text import NotUtf8Error, is_utf8, with_newlines_of
from muse_memory.topics import facts, links, save, titles
from muse_memory.topics.results import Outcome, Saved, outcome
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

FIELDS = "title description kind tags importance expires paths guard anchors".split()
MOST_SECTIONS = 50
EXCERPT_CHARS = 600
_LEAD_CHARS = 150


class Edit(NamedTuple):
    body: str | None = None
    append: str | None = None
    find: str | None = None
    replace: str = ""
    fields: Mapping[str, Any] = {}  # these are set, or cleared where empty
    added: Mapping[str, list[str]] = {}  # further items for lists, like tags


def edit(
    ws: Workspace, ref: str, wanted: Edit, scope_name: str | None = None, *, if_revision: str = ""
) -> Outcome:
    def revise(scope: Scope, old: Topic) -> Topic:
        topic = old.with_fields(updated="now")  # so that a body cannot pass for frontmatter
        if wanted.body is not None and save.tidied(wanted.body).strip() != old.body.strip():
            topic = topic.with_body(save.tidied(wanted.body).rstrip() + "\n")
        if wanted.find is not None:
            topic = _replaced(topic, save.tidied(wanted.find), save.tidied(wanted.replace))
        if wanted.append is not None:
            text = save.cleaned(save.Note(wanted.append, topic=old.path[-300:]), scope).text
            topic = topic if save.says(topic, text) else topic.with_statement(text)
        fields = dict(wanted.fields)
        for key, items in wanted.added.items():
            if items:
                fields[key] = [*(fields.get(key, old.items(key)) or ()), *items]
        topic = _with_metadata(topic, scope, fields)
        if wanted.append is not None and topic.expired and "expires" not in fields:
            topic = topic.with_fields(expires=None)  # or the new text would never be recalled
        before, after = ({**each.fields, "updated": ""} for each in (old, topic))
        return old if (old.body, before) == (topic.body, after) else topic

    return _change(ws, ref, scope_name, revise, if_revision)


def draft(ws: Workspace, ref: str, scope_name: str | None = None) -> tuple[str, bytes, str]:
    """What an editor starts from: the topic's full REF, its file, and its revision."""
    scope, path = refs.find(ws, ref, scope_name)
    topic = scope.read(path)
    if topic is None:
        raise UserError(f"{scope.ref(path)} is not a file", Remedy("list"))
    return scope.ref(path), topic.text.encode(), revision(topic.data)


def rewrite(ws: Workspace, ref: str, data: bytes, if_revision: str) -> Outcome:
    """Take a whole file, frontmatter and all, as an editor left it."""

    def revise(scope: Scope, old: Topic) -> Topic:
        if not is_utf8(data):
            raise NotUtf8Error("the edited text")
        topic = Topic(old.path, data)
        known = {detail for _, detail, _ in topic_faults.unreadable_parts(old)}
        for line, detail, remedy in topic_faults.unreadable_parts(topic):
            if detail not in known:
                raise UserError(f"line {line}: {detail}; {remedy}")
        return old if data == old.text.encode() else topic

    return _change(ws, ref, None, revise, if_revision)


def rewrite_sections(
    ws: Workspace,
    ref: str,
    texts: Mapping[str, str],
    scope_name: str | None = None,
    *,
    lead: str = "",
    order: Sequence[str] = (),
    if_revision: str = "",
) -> Saved:
    """`texts` are by heading, and an empty one removes its section. `lead` is added above them all."""
    headings = [save.one_line(heading).strip("#: ") for heading in texts]
    if len(headings) > MOST_SECTIONS or not all(0 < len(heading) <= 100 for heading in headings):
        raise UsageError(f"give at most {MOST_SECTIONS} headings, each of 1 to 100 characters")
    with changing(ws, "edit") as change:
        scope, path = refs.find(ws, ref, scope_name)
        old = refs.to_change(change, scope, path, if_revision)
        body = old.body
        if (lead := save.section_text(lead)) and not save.says(old, lead):
            above = f"{sections.text_of(body, sections.LEAD)}\n\n{as_block(lead)}".strip()
            body = sections.replaced(body, sections.LEAD, above)
        for heading, text in zip(headings, map(save.section_text, texts.values())):
            body = sections.replaced(body, heading[0].upper() + heading[1:], text, order)
        new = old if body == old.body else old.with_body(body)
        return save.put_changed(change, scope, old, new)


def _change(
    ws: Workspace,
    ref: str,
    scope_name: str | None,
    revise: Callable[[Scope, Topic], Topic],
    if_revision: str,
) -> Outcome:
    with changing(ws, "edit") as change:
        scope, path = refs.find(ws, ref, scope_name)
        old = refs.to_change(change, scope, path, if_revision)
        new = revise(scope, old)
        if not scope.shared and (clean := redact(new.text, keep_from=old.text)) != new.text:
            new = new.with_text(clean)  # before a title is derived from it
            change.redacted.append(scope.ref(path))
        if old.body.strip() and not new.body.strip():
            raise UserError(f"that would leave {scope.ref(path)} empty; forget it instead")
        if new.pinned and new.field("key") and new.body != old.body:
            for statement in set(new.statements()) - set(old.statements()):
                facts.refuse_credential(new.field("key"), statement)
        if (new.pinned, new.field("key")) != (old.pinned, old.field("key")):
            facts.require_free_key(ws, scope, new)
        if new is not old:
            change.put(scope, path, _with_derived_fields(ws, old, new).touched())
        relinked = links.follow_title(ws, change, (scope, path), old)
        written = change.read(scope, path) or old
    before, after = (Topic(path, redact(topic.text).encode()).body for topic in (old, written))
    return outcome("unchanged" if new is old else "edited", scope, path)._replace(
        relinked=relinked or None,
        excerpt=_excerpt(before, after),
        redacted=save.is_redacted(before, after) or bool(change.redacted),
        revision=revision(written.data),
    )


def _replaced(topic: Topic, find: str, replacement: str) -> Topic:
    """Works on the file's own text, so that its line endings and all else stay byte for byte."""
    if not find:
        raise UsageError("give the passage to find")
    pattern = re.compile(r"(?:\r\n|\r(?!\n)|(?<!\r)\n)".join(map(re.escape, find.split("\n"))))
    text = topic.text
    body = frontmatter.split(text)[3]
    found = pattern.search(text, len(text) - len(body))
    if not found:
        remedy = "read it, and copy the passage exactly"
        raise UserError("the topic's text has no such passage", remedy)
    if pattern.search(text, found.start() + 1):
        raise UserError("that passage occurs more than once; include more of the text around it")
    replacement = with_newlines_of(body, replacement)
    return topic.with_text(text[: found.start()] + replacement + text[found.end() :])


def _with_metadata(topic: Topic, scope: Scope, wanted: dict[str, Any]) -> Topic:
    given = {key: value for key, value in wanted.items() if value}
    clean = save.cleaned(save.Note("metadata", **given), scope)
    values = {key: getattr(clean, key, None) or None for key in wanted}
    topic = topic.with_fields(**values)
    if stuck := [key for key in values if values[key] is None and topic.field(key)]:
        remedy = "change it in the file, or set a new value"
        raise UserError(f"{stuck[0]} is set under `metadata:`", remedy)
    return topic


def _with_derived_fields(ws: Workspace, old: Topic, new: Topic) -> Topic:
    """Bring along the metadata that followed from the old text, unless it too was changed."""
    fields: dict[str, object] = {}
    was, now = titles.title_from(old.body), titles.title_from(new.body)
    if old.field("title") == new.field("title") == was != now:
        fields["title"] = now
    said, by_agent = old.statements(), ws.caller.is_agent
    is_reworded = len(said) == 1 and said[0] not in new.statements()
    if old.source == new.source and (old.automatic or (is_reworded and by_agent)):
        # Sweeps now leave it alone, and an agent's words do not pass for the user's.
        fields.update(source="agent" if by_agent else "manual", captured=None)
    return new.with_fields(**fields)


def _excerpt(before: str, after: str) -> str:
    """The lines of the new text in which it first differs from the old, with some of their context."""
    if before == after:
        return ""
    start, same = common_ends(before, after)
    end = len(after) - same

    first, last = max(0, start - _LEAD_CHARS), min(end + _LEAD_CHARS, start + EXCERPT_CHARS)
    head, tail = after[first:start], after[end:last]
    opening = head.partition("\n")[2] if "\n" in head else f"…{head}"
    closing = tail.rpartition("\n")[0] if "\n" in tail else f"{tail}…"
    middle = after[start : min(end, last)]
    return f"{opening if first else head}{middle}{closing if last < len(after) else tail}".strip()
