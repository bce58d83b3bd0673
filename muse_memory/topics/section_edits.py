"""Rewriting a topic's sections: a decision's outcome, or part of a page of the memory bank."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from muse_memory.errors import UsageError
from muse_memory.redaction import PRIVATE, redact
from muse_memory.store import sections
from muse_memory.store.change import Change
from muse_memory.store.scope import Scope
from muse_memory.store.topic import Topic, as_block, revision
from muse_memory.topics import save
from muse_memory.topics.results import Saved
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

MOST_SECTIONS = 50


def rewrite(
    ws: Workspace,
    ref: str,
    texts: Mapping[str, str],
    scope_name: str | None = None,
    *,
    lead: str = "",
    order: Sequence[str] = (),
    if_revision: str = "",
) -> Saved:
    """An empty text removes its section. `lead` is added above them all."""
    headings = [one_line(heading).strip("#: ") for heading in texts]
    if len(headings) > MOST_SECTIONS or not all(0 < len(heading) <= 100 for heading in headings):
        raise UsageError(f"give at most {MOST_SECTIONS} headings, each of 1 to 100 characters")
    with changing(ws, "edit") as change:
        scope, path = refs.find(ws, ref, scope_name)
        old = refs.to_change(change, scope, path, if_revision)
        body = old.body
        if (lead := prose(lead)) and not save.says(old, lead):
            above = f"{sections.text_of(body, sections.LEAD)}\n\n{as_block(lead)}".strip()
            body = sections.replaced(body, sections.LEAD, above)
        for heading, text in zip(headings, texts.values()):
            body = sections.replaced(body, heading[0].upper() + heading[1:], prose(text), order)
        return written(ws, change, scope, old, old if body == old.body else old.with_body(body))


def written(ws: Workspace, change: Change, scope: Scope, old: Topic | None, new: Topic) -> Saved:
    """Plan the write, if there is one, and describe it as a save is described."""
    is_changed = old is None or new.data != old.data
    if is_changed:
        # Words that an agent had a hand in must not pass for the user's.
        source = {"source": "agent"} if ws.caller.is_agent else {}
        change.put(scope, new.path, new.with_fields(**source).touched())
    saved = change.read(scope, new.path)
    return Saved(
        file=scope.ref(new.path),
        read=scope.pointer(new.path) or None,
        action="created" if old is None else "updated" if is_changed else "duplicate",
        scope=scope.name,
        redacted=bool(change.redacted),
        revision=revision(saved.data if saved else None),
    )


def prose(text: str) -> str:
    # Private text that is left open must end with its section.
    is_private = PRIVATE in redact(text)
    return sections.as_text(save.tidied(redact(text) if is_private else text))


def one_line(text: str) -> str:
    """Redacted first: a secret is recognised partly by the lines that it is on."""
    return " ".join(redact(save.tidied(text)).split())
