"""Which topics a /forget, /archive or /restore is about."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from muse_memory.errors import UserError
from muse_memory.search.terms import terms
from muse_memory.store.scope import ARCHIVE, TRASH
from muse_memory.topics import facts, manage
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace

MOST_READ = 300  # of a scope's topics
_OF_ANY_TOPIC = "note topic memory rule fact thing stuff one old about saying says said please"


def by_user(ws: Workspace, action: str, arguments: str) -> list[str]:
    """Those that they named or, if none, the ones of their own that best fit their words."""
    words = [word.strip("\"'`,@") for word in arguments[:500].split() if word != "--purge"]
    if words[:1] == ["--key"]:
        return list(filter(None, [by_call(ws, action, {"key": " ".join(words[1:])})]))
    if whole := _named(ws, " ".join(words)):
        return [whole]
    named = {word: _named(ws, word) for word in words[:20] if word != "and"}
    files = [ref for word, ref in named.items() if word.endswith(".md") or all(named.values())]
    return list(filter(None, files)) if files else _described(ws, action, " ".join(words))


def by_call(ws: Workspace, action: str, given: dict[str, Any]) -> str:
    """The topic that this call of `memory_manage` would change."""
    ref, key, revision = (str(given.get(name) or "") for name in ("ref", "key", "if_revision"))
    with suppress(UserError, OSError):
        scope, path = manage.target_of(
            ws, action, facts.ref_of(ws, ref, key or None), None, revision
        )
        return scope.ref(path)
    return ""


def _named(ws: Workspace, name: str) -> str:
    with suppress(UserError, OSError):
        scope, path = refs.find(ws, name, None, refs.ANYWHERE, to_read=True)
        return scope.ref(path)
    return ""


def _described(ws: Workspace, action: str, description: str) -> list[str]:
    wanted, fits = set(terms(description)) - set(terms(_OF_ANY_TOPIC)), {}
    for scope in ws.scopes() if wanted else ():
        if action == "restore":
            shelved = scope.listing(TRASH, ARCHIVE)
            paths = sorted(shelved, key=shelved.__getitem__)[-MOST_READ:]
        else:
            paths = [entry.card.path for entry in ws.index(scope).candidates(sorted(wanted), 20)]
        for path in paths:
            with suppress(UserError, OSError):
                if topic := scope.read(path):
                    fits[scope, path] = len(
                        wanted.intersection(terms(f"{path} {topic.text[:20_000]}"))
                    )
    best = max([*fits.values(), (len(wanted) + 1) // 2])
    return [
        scope.ref(path) for (scope, path), fit in fits.items() if fit == best and not scope.shared
    ]
