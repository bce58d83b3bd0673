"""Decision records: what was decided and why, by whom, at which commit, and what came of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from muse_memory.errors import UsageError, UserError
from muse_memory.search.entry import DECISION
from muse_memory.search.render import clipped
from muse_memory.search.terms import terms
from muse_memory.store import sections
from muse_memory.store.scope import Scope
from muse_memory.store.topic import Topic
from muse_memory.topics import edit, save, titles
from muse_memory.topics.results import Saved
from muse_memory.topics.work_notes import head_commit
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
        name = min(unknown)[:40]
        raise UsageError(f"a decision has context, rationale and outcome, not {name!r}")
    amend = partial(edit.rewrite_sections, ws, texts=texts, order=SECTIONS, if_revision=if_revision)
    action, old = save.one_line(note.text), None
    if note.topic and not supersedes:
        named_scope, name = refs.split_scope(note.topic, scope_name)
        scope = ws.scope(named_scope)
        old = scope.read(titles.named_path(scope, name))
    if old and action and "Rationale" in texts and not _is_of(old, action):
        raise UserError(f"{note.topic} says something else; supersede it, or leave out topic")
    if old or "Rationale" not in texts:
        if not texts or supersedes:
            raise UsageError(_NO_REASON)
        return amend(note.topic or _earlier(ws, note.text, scope_name), scope_name=scope_name)
    if not action:
        raise UsageError("say what was decided")
    if not (note.topic or supersedes) and "Outcome" in texts:
        # The same command again, now with its outcome.
        scope = ws.scope(scope_name)
        record, reason = _record_of(ws, scope, action), save.section_text(texts["Rationale"])
        if record and sections.text_of(record.body, "Rationale").strip() == reason.strip():
            return amend(scope.ref(record.path))
    body = f"- {action}"  # as a bullet, it cannot be taken for a heading or frontmatter
    for heading, text in texts.items():
        body = sections.replaced(body, heading, save.section_text(text), SECTIONS)
    caller = (ws.caller.host or "agent") if ws.caller.is_agent else "user"
    title, agent = clipped(action, titles.TITLE_CHARS).rstrip("."), save.one_line(agent)[:80]
    fields = {"title": title, "agent": agent or caller, "commit": head_commit(ws)}
    decision = note._replace(text=body, kind=DECISION, fields=fields)
    result = write(ws, decision, scope_name, supersedes=supersedes, if_revision=if_revision)
    return result._replace(redacted=result.redacted or action != " ".join(note.text.split()))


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
    for scope in dict.fromkeys([ws.scope(scope_name), *ws.scopes(scope_name)[::-1]]):
        if record := _record_of(ws, scope, save.one_line(name)):
            return scope.ref(record.path)
    try:
        scope, path = refs.find(ws, name, scope_name)
    except UserError as error:
        raise UserError(f"{_NO_REASON}, and {error}") from None
    if (topic := scope.read(path)) and topic.kind != DECISION:
        raise UserError(f"{_NO_REASON}, and {scope.ref(path)} is not an earlier one")
    return scope.ref(path)
