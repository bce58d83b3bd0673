"""The memory bank: six pages that tell each new session what the project is and where it stands."""

from __future__ import annotations

from typing import NamedTuple

from muse_memory.search.entry import BANK
from muse_memory.store.topic import new_topic
from muse_memory.workspace.scopes import WRITTEN, Workspace
from muse_memory.workspace.write import changing

# What to write is said in the description, so a page is filled in exactly when it has a body.
PAGES = {
    "bank/brief.md": "What is being built, its goals, and what is out of scope",
    "bank/product-context.md": "Who it is for, which problem it solves, and how it should feel",
    "bank/system-patterns.md": "The architecture, its main parts, and the patterns to follow",
    "bank/tech-context.md": "The stack, how to set it up, and its constraints",
    "bank/active-context.md": "The present focus, recent changes, and what comes next",
    "bank/progress.md": "What works, what is left to build, and known problems",
}


class Page(NamedTuple):
    file: str
    filled: bool
    description: str


class Bank(NamedTuple):
    scope: str
    pages: list[Page]


def start(ws: Workspace, scope_name: str | None = None) -> Bank:
    """Add the pages that are missing. Unless told where, a project keeps the bank that it has."""
    having = (s for s in reversed(ws.scopes(WRITTEN)) if any(map(s.stamp, PAGES)))
    scope = ws.scope(scope_name) if scope_name else next(having, None) or ws.scope()
    pages = []
    with changing(ws, "init") as change:
        for path, about in PAGES.items():
            old = change.read(scope, path)
            if old is None:
                title = path.removeprefix("bank/").removesuffix(".md").replace("-", " ")
                fields = {"title": title.capitalize(), "kind": BANK, "description": about}
                change.put(scope, path, new_topic(path, "", **fields))
            elif old.kind != BANK:
                change.put(scope, path, old.with_fields(kind=BANK))
            filled = bool(old and old.statements())
            pages.append(Page(scope.ref(path), filled, about))
    return Bank(scope.name, pages)
