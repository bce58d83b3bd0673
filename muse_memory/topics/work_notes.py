"""Work notes: where the work on a branch, or in a named phase, stands."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from muse_memory.config import PERSONAL
from muse_memory.errors import UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.search.entry import COMMITS, HANDOFF, STANDING, Card
from muse_memory.store import git, names, sections
from muse_memory.store.scope import Scope
from muse_memory.store.topic import blocks, new_topic, plain
from muse_memory.topics.results import Saved
from muse_memory.topics.save import one_line, put_changed, section_text
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

STATUS, NEXT, CHECKLIST = "Status", "Next steps", "Checklist"
_LISTS = {"question": "Open questions", "decision": "Decisions", "assumption": "Assumptions"}
ORDER = (STATUS, NEXT, CHECKLIST, *_LISTS.values(), COMMITS)
PARTS = ("status", "next", "todo", "done", *_LISTS, "drop")
MOST_ITEMS = 100
MOST_COMMITS = 30
_MADE = ("commit", "cherry-pick", "revert", "am")  # as the reflog has it
_IDENTITY = "%at %s"  # what a rebase leaves as it was
_BOX = re.compile(r"\[[ xX]\] ")


def head_commit(ws: Workspace) -> str:
    """As a topic records it; empty outside git."""
    return ws.project.checkout.head()[:12] if ws.project.checkout else ""


def current(ws: Workspace, phase: str = "") -> list[str]:
    """The notes that a session here would open with, or the one of that phase."""
    scope = ws.scope(PERSONAL)
    if phase:
        return [scope.ref(path)] if (path := _path(ws, scope, one_line(phase))) else []
    index = ws.index(scope)
    cards = [card for card in _notes(ws, scope) if index.shows(card, shelved=True)]
    return [scope.ref(card.path) for card in sorted(cards, key=lambda card: card.phase)]


def update(
    ws: Workspace, parts: Mapping[str, Sequence[str]], phase: str = "", *, if_revision: str = ""
) -> Saved:
    """The status and the next steps are replaced. The lists grow, until an item is dropped."""
    if unknown := parts.keys() - set(PARTS):
        raise UsageError(f"a work note has no {min(unknown)[:40]!r}; use {', '.join(PARTS)}")
    if any(len(texts) > MOST_ITEMS for texts in parts.values()) or len(phase) > 100:
        raise UsageError(f"give at most {MOST_ITEMS} items, and a phase of at most 100 characters")
    scope, phase, branch = ws.scope(PERSONAL), one_line(phase), ws.project.branch
    if scope not in ws.scopes():
        raise UserError(f"work notes are kept in {PERSONAL}, which is not among the scopes in use")
    if redact(branch) != branch:
        raise UserError("this branch's name looks like a credential; rename the branch")
    with changing(ws, "handoff") as change:
        ws.index(scope).refresh()  # another session may have started the note meanwhile
        if not (path := _path(ws, scope, phase)):
            if refs.split_scope(phase)[1].startswith(f"{HANDOFF}/"):
                raise UserError(f"{phase} is not a work note; leave it out to start this branch's")
            path = change.free_path(scope, f"{HANDOFF}/{names.slug(phase or branch or 'work')}.md")
        old = refs.at_revision(change, scope, path, if_revision)
        title = f"Work on {phase or branch or 'this project'}"
        here = {"branch": branch, "commit": head_commit(ws)}
        topic = old or new_topic(path, "", title=title, kind=HANDOFF, phase=phase, **here)
        if (body := _revised(topic.body, parts)) != topic.body:
            topic = topic.with_body(body)
        elif not old:
            raise UsageError("there is nothing to note; give the status or the next steps")
        if topic.field("branch") != branch:
            if ws.project.is_on(topic.field("branch")):  # the branch has been renamed
                topic = topic.with_fields(branch=branch)
            elif topic.field("phase"):  # it moves with the work
                topic = topic.with_fields(**here)
        result = put_changed(change, scope, old, topic)
    redacted = any(redact(text) != text for texts in parts.values() for text in texts)
    return result._replace(redacted=redacted, branch=topic.field("branch") or None)


def add_commits(ws: Workspace, scope: Scope, note: Card, head: str) -> bool:
    """List the commits made here since the note's last. False if git did not answer."""
    # It comes from a file, and goes to git.
    since = note.commit if re.fullmatch("[0-9a-f]{7,}", note.commit) else ""
    new = _log(ws, f"%H {_IDENTITY}", "--no-merges", head, *([f"^{since}"] if since else []))
    rewritten = _log(ws, "%H", since, f"^{head}") if since else []
    branch = ws.project.branch
    ref = "HEAD" if branch.startswith(git.DETACHED) else f"refs/heads/{branch}"
    reflog = _log(ws, f"%gs%x00{_IDENTITY}", "-g", ref)
    if new is None or rewritten is None or reflog is None:
        return False
    made = {entry.partition("\0")[2] for entry in reflog if entry.startswith(_MADE)}
    with changing(ws, "handoff") as change:
        if topic := change.read(scope, note.path):
            listed = sections.items(sections.text_of(topic.body, COMMITS))
            subjects = {item.partition(" ")[2] for item in listed}
            added = []
            for commit, _, identity in (line.partition(" ") for line in new):
                subject = one_line(identity.partition(" ")[2])[:200]
                if identity in made or subject in subjects or not reflog:
                    added.append(f"{commit[:7]} {subject}".strip())
            gone = tuple(commit[:7] for commit in rewritten)
            kept = [item for item in listed if not item.startswith(gone)]
            commits = list(dict.fromkeys([*added, *kept]))[:MOST_COMMITS]
            if commits != listed:
                text = "\n".join(f"- {commit}" for commit in commits)
                body = sections.replaced(topic.body, COMMITS, text, ORDER)
                change.put(scope, note.path, topic.with_body(body).with_fields(commit=head))
    return True


def _notes(ws: Workspace, scope: Scope) -> list[Card]:
    return [card for card in ws.index(scope).labelled(STANDING) if card.kind == HANDOFF]


def _path(ws: Workspace, scope: Scope, phase: str) -> str:
    """A phase may also be given as its note's REF."""
    name = refs.split_scope(phase)[1].removesuffix(".md") + ".md"
    for card in sorted(_notes(ws, scope), key=lambda card: (-card.updated, len(card.path))):
        if not phase and not card.phase and ws.project.is_on(card.branch):
            return card.path
        if phase and (card.phase.lower() == phase.lower() or card.path == name):
            return card.path
    return ""


def _revised(body: str, parts: Mapping[str, Sequence[str]]) -> str:
    def given(part: str) -> list[str]:
        lines = (plain(one_line(text)) for text in parts.get(part, ()))
        return [line for line in dict.fromkeys(lines) if line]

    # Items are kept as they were written, with whatever a person has nested under them.
    before = {name: blocks(sections.text_of(body, name)) for name in ORDER[1:]}
    lists = {name: list(items) for name, items in before.items()}
    for text in given("drop"):
        found = [(name, item) for name in lists for item in lists[name]]
        if (place := _find_item([item for _, item in found], text)) is None:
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
            place = _find_item(checklist, text, exactly=part == "todo")
            if place is None:
                checklist.append(f"- {text}" if _BOX.match(text) else f"- {box}{text}")
            else:
                mark = text[:4] if _BOX.match(text) else box
                checklist[place] = _BOX.sub(mark, checklist[place], count=1)
    if "status" in parts:
        body = sections.replaced(body, STATUS, section_text("\n".join(parts["status"])), ORDER)
    for name, items in lists.items():
        if items != before[name]:
            body = sections.replaced(body, name, "\n".join(items), ORDER)
    return body


def _find_item(items: list[str], text: str, *, exactly: bool = False) -> int | None:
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


def _log(ws: Workspace, form: str, *revisions: str) -> list[str] | None:
    options = ("-n500", "--no-show-signature", "--ignore-missing", f"--format={form}")
    answer = git.ask(ws.root, "log", *options, *revisions, "--")
    return None if answer is None else [line for line in answer.split("\n") if line]
