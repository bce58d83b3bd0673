"""Keyed facts: pinned topics that are found, replaced and forgotten by their `key`."""

from __future__ import annotations

import difflib

from muse_memory.config import PERSONAL
from muse_memory.errors import Remedy, UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.search.entry import KEYED, Card
from muse_memory.store import names
from muse_memory.store.change import Change
from muse_memory.store.scope import ARCHIVE, Scope
from muse_memory.store.topic import Topic
from muse_memory.text import encodable
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace

LONGEST_KEY = 80


def checked_key(key: str, text: str) -> str:
    key = " ".join(encodable(key).split())
    if not (0 < len(key) <= LONGEST_KEY and key.isprintable() and any(map(str.isalnum, key))):
        raise UsageError(f"a key is a short name, such as auth, of up to {LONGEST_KEY} characters")
    refuse_credential(key, text)
    return key


def refuse_credential(key: str, text: str) -> None:
    """A key can make a secret of a text that is harmless alone: `password`, then a word."""
    if redact(f"{key}: {text}") != f"{key}: {redact(text)}":
        raise credential_error("this looks like a credential")


def credential_error(problem: str) -> UserError:
    return UserError(problem, "save where it is kept instead", action="blocked-secret")


def _keyed(ws: Workspace, scope: Scope) -> list[Card]:
    """Latest first. Other notes may have a `key` property that means something else."""
    index = ws.index(scope)
    index.catch_up()  # another process may have saved while we waited for the lock
    cards = (card for card in index.labelled(KEYED) if card.pinned or card.kind == "fact")
    return sorted(cards, key=lambda card: (card.updated, card.path), reverse=True)


def holders(ws: Workspace, scope: Scope, key: str) -> list[str]:
    """The live topics with this key. There is one, unless a merge or a person added another."""
    wanted = " ".join(key.casefold().split())
    return [card.path for card in _keyed(ws, scope) if card.key.casefold() == wanted]


def place_for(
    ws: Workspace, change: Change, scope: Scope, key: str, if_revision: str
) -> tuple[str, Topic | None]:
    """Where the fact goes, and what is there now. Any other topic with its key is archived."""
    # The same name on every machine and branch, so that two values meet in a merge.
    usual = f"fact-{names.slug(key)}.md"
    held = [path for path in holders(ws, scope, key) if change.exists(scope, path)]
    path = held[0] if held else change.own_or_free_path(scope, usual)
    for other in held[1:]:
        change.shelve(scope, other, ARCHIVE, superseded_by=path)
    return path, refs.at_revision(change, scope, path, if_revision)


def ref_of(ws: Workspace, ref: str, key: str | None, scope_name: str | None = None) -> str:
    """The topic that a request names in either way."""
    if key is None:
        return ref
    if ref:
        raise UsageError("name a topic or a key, not both")
    scope, path = holder(ws, key, scope_name)
    return scope.ref(path)


def holder(ws: Workspace, key: str, scope_name: str | None = None) -> tuple[Scope, str]:
    """A key with no scope means the fact that a save would replace, or else a personal one."""
    scopes = ws.scopes(scope_name)
    found = [(scope, path) for scope in scopes for path in holders(ws, scope, key)]
    for name in (ws.config["default_scope"], PERSONAL):
        for scope, path in found:
            if scope_name or scope.name == name:
                return scope, path
    if found:
        places = " or ".join(scope.ref(path) for scope, path in found)
        raise UserError(f"that fact is not in {PERSONAL}; name it as {places}")
    keys = {card.key for scope in scopes for card in _keyed(ws, scope)}
    near = difflib.get_close_matches(key[:LONGEST_KEY], keys, 3, 0.5)
    hint = f"nearest: {', '.join(near)}" if near else Remedy("list --facts")
    raise UserError(f"no fact has the key {key[:LONGEST_KEY]!r}", hint)


def key_conflict(ws: Workspace, scope: Scope, topic: Topic) -> str:
    """The fact that already has this one's key in a scope that it is about to join."""
    held = holders(ws, scope, topic.field("key")) if topic.pinned and topic.field("key") else []
    return next((path for path in held if path != topic.path), "")


def require_free_key(ws: Workspace, scope: Scope, topic: Topic) -> None:
    if path := key_conflict(ws, scope, topic):
        key = topic.field("key")[:LONGEST_KEY]
        raise UserError(f"{scope.ref(path)} already has the key {key!r}; forget one of the two")
