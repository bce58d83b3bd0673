"""Work notes: where the work on a branch, or in a named phase, stands."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from muse_memory.config import PERSONAL
from muse_memory.errors import UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.search.entry import COMMITS, HANDOFF, STANDING
from muse_memory.store import names, sections
from muse_memory.store.change import Change
from muse_memory.store.scope import Scope
from muse_memory.store.topic import Topic, blocks, new_topic, plain
from muse_memory.topics import section_edits
from muse_memory.topics.results import Saved
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

STATUS, NEXT, CHECKLIST = "Status", "Next steps", "Checklist"
_LISTS = {"question": "Open questions", "decision": "Decisions", "assumption": "Assumptions"}
ORDER = (STATUS, NEXT, CHECKLIST, *_LISTS.values(), COMMITS)
PARTS = ("status", "next", "todo", "done", *_LISTS, "drop")
MOST_ITEMS = 100
_BOX = re.compile(r"\[[ xX]\] ")


def current(ws: Workspace, phase: str = "") -> list[str]:
    """The notes that a session here would open with, or the one of that phase."""
    scope = ws.scope(PERSONAL)
    if phase:
        return (
            [scope.ref(path)] if (path := _path(ws, scope, section_edits.one_line(phase))) else []
        )
    index = ws.index(scope)
    cards = [
        card
        for card in index.labelled(STANDING)
        if card.kind == HANDOFF and index.shows(card, shelved=True)
    ]
    return [scope.ref(card.path) for card in sorted(cards, key=lambda card: card.phase)]


def update(
    ws: Workspace, parts: Mapping[str, Sequence[str]], phase: str = "", *, if_revision: str = ""
) -> Saved:
    """The status and the next steps are replaced. The lists grow, until an item is dropped."""
    if unknown := parts.keys() - set(PARTS):
        raise UsageError(f"a work note has no {min(unknown)[:40]!r}; use {', '.join(PARTS)}")
    if any(len(texts) > MOST_ITEMS for texts in parts.values()) or len(phase) > 100:
        raise UsageError(f"give at most {MOST_ITEMS} items, and a phase of at most 100 characters")
    scope, phase = ws.scope(PERSONAL), section_edits.one_line(phase)
    if scope not in ws.scopes:
        raise UserError(f"work notes are kept in {PERSONAL}, which is not among the scopes in use")
    if redact(ws.project.branch) != ws.project.branch:
        raise UserError("this branch's name looks like a credential; rename the branch")
    with changing(ws, "handoff") as change:
        ws.index(scope).refresh()  # another session may have started the note meanwhile
        path = _path(ws, scope, phase) or _free_path(ws, change, scope, phase)
        old = refs.at_revision(change, scope, path, if_revision)
        topic = old or _started(ws, path, phase)
        if (body := _revised(topic.body, parts)) != topic.body:
            topic = topic.with_body(body)
        elif not old:
            raise UsageError("there is nothing to note; give the status or the next steps")
        if topic.field("branch") != ws.project.branch:  # it moves with the work
            is_renamed = ws.project.is_on(topic.field("branch"))
            moved = {"branch": ws.project.branch} if is_renamed else _position(ws)
            topic = topic.with_fields(**moved) if is_renamed or topic.field("phase") else topic
        result = section_edits.written(ws, change, scope, old, topic)
    redacted = any(redact(text) != text for texts in parts.values() for text in texts)
    return result._replace(redacted=redacted, branch=topic.field("branch") or None)


def _path(ws: Workspace, scope: Scope, phase: str) -> str:
    """A phase may also be given as its note's REF."""
    name = refs.split_scope(phase)[1].removesuffix(".md") + ".md"
    notes = [card for card in ws.index(scope).labelled(STANDING) if card.kind == HANDOFF]
    for card in sorted(notes, key=lambda card: (-card.updated, len(card.path))):
        if not phase and not card.phase and ws.project.is_on(card.branch):
            return card.path
        if phase and (card.phase.lower() == phase.lower() or card.path == name):
            return card.path
    return ""


def _free_path(ws: Workspace, change: Change, scope: Scope, phase: str) -> str:
    if refs.split_scope(phase)[1].startswith(f"{HANDOFF}/"):
        raise UserError(f"{phase} is not a work note; leave it out to start this branch's")
    return change.free_path(
        scope, f"{HANDOFF}/{names.slug(phase or ws.project.branch or 'work')}.md"
    )


def _started(ws: Workspace, path: str, phase: str) -> Topic:
    title = f"Work on {phase or ws.project.branch or 'this project'}"
    return new_topic(path, "", title=title, kind=HANDOFF, phase=phase, **_position(ws))


def _position(ws: Workspace) -> dict[str, str]:
    checkout = ws.project.checkout
    return {"branch": ws.project.branch, "commit": checkout.head()[:12] if checkout else ""}


def _revised(body: str, parts: Mapping[str, Sequence[str]]) -> str:
    def given(part: str) -> list[str]:
        lines = (plain(section_edits.one_line(text)) for text in parts.get(part, ()))
        return [line for line in dict.fromkeys(lines) if line]

    # Items are kept as they were written, with whatever a person has nested under them.
    before = {name: blocks(sections.text_of(body, name)) for name in ORDER[1:]}
    lists = {name: list(items) for name, items in before.items()}
    for text in given("drop"):
        found = [(name, item) for name in lists for item in lists[name]]
        if (place := _only([item for _, item in found], text)) is None:
            raise UserError(f"the work note has no item like {text[:80]!r}")
        lists[found[place][0]].remove(found[place][1])
    if "next" in parts:
        lists[NEXT] = [f"- {text}" for text in given("next")]
    for part, heading in _LISTS.items():
        known = set(map(_words, lists[heading]))
        lists[heading] += [f"- {text}" for text in given(part) if _words(text) not in known]
    checklist = lists[CHECKLIST]
    for part, box in (("todo", "[ ] "), ("done", "[x] ")):
        for text in given(part):
            place = _only(checklist, text, exactly=part == "todo")
            if place is None:
                checklist.append(f"- {text}" if _BOX.match(text) else f"- {box}{text}")
            else:
                mark = text[:4] if _BOX.match(text) else box
                checklist[place] = _BOX.sub(mark, checklist[place], count=1)
    if "status" in parts:
        body = sections.replaced(
            body, STATUS, section_edits.prose("\n".join(parts["status"])), ORDER
        )
    for name, items in lists.items():
        if items != before[name]:
            body = sections.replaced(body, name, "\n".join(items), ORDER)
    return body


def _only(items: list[str], text: str, *, exactly: bool = False) -> int | None:
    """The place of the item that says this or, failing that, of the only one with these words."""
    said, wanted = list(map(_words, items)), _words(text)
    if wanted in said:
        return said.index(wanted)
    phrase = re.compile(rf"(?<![A-Za-z0-9]){re.escape(wanted)}(?![A-Za-z0-9])")
    places = [] if exactly else [n for n, words in enumerate(said) if phrase.search(words)]
    if len(places) > 1:
        raise UserError(f"{len(places)} items have {text[:80]!r}; give more of the one you mean")
    return next(iter(places), None)


def _words(item: str) -> str:
    return _BOX.sub("", plain(item), count=1).rstrip(".").lower()
