"""Decision records: what was decided and why, by whom, at which commit, and what came of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from muse_memory.errors import UsageError, UserError
from muse_memory.search.entry import DECISION
from muse_memory.search.lines import clipped
from muse_memory.search.terms import terms
from muse_memory.store import sections
from muse_memory.store.scope import Scope
from muse_memory.store.topic import Topic
from muse_memory.topics import save, section_edits, titles
from muse_memory.topics.results import Saved
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace

SECTIONS = ("Rationale", "Context", "Outcome")
_NO_REASON = "a new decision needs its rationale"


def decide(
    ws: Workspace,
    note: save.Note,
    given: Mapping[str, str],
    scope_name: str | None = None,
    *,
    agent: str = "",
    supersedes: str = "",
    if_revision: str = "",
    write: Callable[..., Saved] = save.save,
) -> Saved:
    """`note.text` is the action. Without a rationale, it or `note.topic` names an earlier record."""
    texts = {name.capitalize(): text for name, text in given.items() if text.strip()}
    if unknown := texts.keys() - set(SECTIONS):
        raise UsageError(
            f"a decision has context, rationale and outcome, not {min(unknown)[:40]!r}"
        )
    action = section_edits.one_line(note.text)
    old = _named(ws, note.topic, scope_name) if note.topic and not supersedes else None
    if old and action and "Rationale" in texts and not _is_of(old, action):
        raise UserError(f"{note.topic} says something else; supersede it, or leave out topic")
    if old or "Rationale" not in texts:
        if not texts or supersedes:
            raise UsageError(_NO_REASON)
        ref = note.topic or _earlier(ws, note.text, scope_name)
        return section_edits.rewrite(
            ws, ref, texts, scope_name, order=SECTIONS, if_revision=if_revision
        )
    if not action:
        raise UsageError("say what was decided")
    if not (note.topic or supersedes) and "Outcome" in texts:
        # The same command again, now with its outcome.
        scope = ws.scope(scope_name)
        record, reason = _record_of(ws, scope, action), section_edits.prose(texts["Rationale"])
        if record and sections.text_of(record.body, "Rationale").strip() == reason.strip():
            return section_edits.rewrite(
                ws, scope.ref(record.path), texts, order=SECTIONS, if_revision=if_revision
            )
    body = f"- {action}"  # as a bullet, it cannot be taken for a heading or frontmatter
    for heading, text in texts.items():
        body = sections.replaced(body, heading, section_edits.prose(text), SECTIONS)
    checkout = ws.project.checkout
    fields = {
        "title": clipped(action, titles.TITLE_CHARS).rstrip("."),
        "agent": section_edits.one_line(agent)[:80] or _who(ws),
        "commit": checkout.head()[:12] if checkout else "",
    }
    result = write(
        ws,
        note._replace(text=body, kind=DECISION, fields=fields),
        scope_name,
        supersedes=supersedes,
        if_revision=if_revision,
    )
    return result._replace(redacted=result.redacted or action != " ".join(note.text.split()))


def _who(ws: Workspace) -> str:
    return (ws.caller.host or "agent") if ws.caller.is_agent else "user"


def _named(ws: Workspace, ref: str, scope_name: str | None) -> Topic | None:
    scope_name, name = refs.split_scope(ref, scope_name)
    scope = ws.scope(scope_name)
    return scope.read(titles.named_path(scope, name))


def _is_of(topic: Topic, action: str) -> bool:
    return "".join(topic.statements()[:1]).rstrip(".").lower() == action.rstrip(".").lower()


def _record_of(ws: Workspace, scope: Scope, action: str) -> Topic | None:
    """The latest record of this very action."""
    entries = ws.index(scope).candidates(terms(action[:1000]), 20)
    for card in sorted((entry.card for entry in entries), key=lambda card: -card.stamp):
        topic = scope.read(card.path) if card.kind == DECISION else None
        if topic and _is_of(topic, action):
            return topic
    return None


def _earlier(ws: Workspace, name: str, scope_name: str | None) -> str:
    """The record of this action, looked for first where it would be saved; or one of this name."""
    for scope in dict.fromkeys([ws.scope(scope_name), *ws.scopes_named(scope_name)[::-1]]):
        if record := _record_of(ws, scope, section_edits.one_line(name)):
            return scope.ref(record.path)
    try:
        scope, path = refs.find(ws, name, scope_name)
    except UserError as error:
        raise UserError(f"{_NO_REASON}, and {error}") from None
    if (topic := scope.read(path)) and topic.kind != DECISION:
        raise UserError(f"{_NO_REASON}, and {scope.ref(path)} is not an earlier one")
    return scope.ref(path)
