"""Looking at what is stored. None of this counts as use."""

from __future__ import annotations

from collections import Counter
from typing import Any

from muse_memory.errors import UserError
from muse_memory.redaction import redact
from muse_memory.search.entry import Card
from muse_memory.search.lines import NOTES, fenced, inert, origin
from muse_memory.search.topic_entry import read_entry
from muse_memory.store import queue, usage
from muse_memory.store.scope import ARCHIVE, LIVE, TRASH, Scope, split_shelf
from muse_memory.store.times import as_date, as_timestamp
from muse_memory.store.topic import revision
from muse_memory.topics import links
from muse_memory.workspace import refs
from muse_memory.workspace.overview import markdown_text
from muse_memory.workspace.scopes import Workspace

SHELVES = {"live": LIVE, "archived": ARCHIVE, "trash": TRASH}
COLUMNS = {
    "Scope": "scope",
    "File": "file",
    "Imp": "importance",
    "Updated": "updated",
    "Title": "title",
    "Read": "read",
}


def columns(ws: Workspace) -> dict[str, str]:
    return {name: key for name, key in COLUMNS.items() if ws.caller.wants_pointers or key != "read"}


def cards_on(ws: Workspace, scope: Scope, shelf: str) -> list[Card]:
    if shelf == TRASH:  # it is not indexed
        return [read_entry(scope, path, 0).card for path in scope.listing(TRASH)]
    return ws.index(scope).cards(archived=shelf == ARCHIVE)


def list_topics(
    ws: Workspace,
    scope_name: str | None = None,
    tag: str | None = None,
    min_importance: int = 0,
    state: str = "live",
) -> list[dict[str, Any]]:
    """By scope, then pins, importance and recency."""
    rows = []
    for scope in ws.scopes_named(scope_name):
        uses = usage.load(scope)
        cards = cards_on(ws, scope, SHELVES[state])
        cards.sort(key=lambda card: (not card.pinned, -card.importance, -card.updated, card.name))
        rows += [
            {
                "scope": scope.name,
                "file": card.name,
                **{
                    key: getattr(card, key)
                    for key in ("title", "kind", "importance", "tags", "pinned", "summary")
                },
                "key": card.key if card.is_fact else None,
                "origin": origin(scope, card.source),
                "stale": ws.staleness(scope, card) or None,
                "access_count": int(uses.get(card.name, usage.UNUSED)[0]),
                "updated": as_date(card.updated),
                "read": scope.pointer(card.path) or None,
            }
            for card in cards
            if card.importance >= min_importance
            and (not tag or tag.lstrip("#").lower() in map(str.lower, (*card.tags, card.kind)))
        ]
    return rows


def markdown_table(rows: list[dict[str, Any]], columns: dict[str, str]) -> str:
    cells = [[markdown_text(str(row[key] or "")) for key in columns.values()] for row in rows]
    return "\n".join(
        f"| {' | '.join(line)} |" for line in [list(columns), ["---"] * len(columns), *cells]
    )


def show(
    ws: Workspace, ref: str, scope_name: str | None = None, shelves: tuple[str, ...] = refs.ANYWHERE
) -> dict[str, Any]:
    scope, path = refs.find(ws, ref, scope_name, shelves, to_read=True)
    stored = scope.read(path)
    if stored is None:
        raise UserError(f"{scope.ref(path)} is not a file; see: muse-memory list")
    topic = stored.with_text(redact(stored.text))
    shelf, name = split_shelf(path)
    return {
        "scope": scope.name,
        "file": name,
        "state": next(state for state in SHELVES if SHELVES[state] == shelf),
        **{
            key: getattr(topic, key)
            for key in ("title", "kind", "tags", "importance", "pinned", "source")
        },
        **{
            key: topic.field(key) or None
            for key in ("description", "key", "expires", "supersedes", "superseded_by")
        },
        "paths": topic.items("paths"),
        **{key: value for key in ("agent", "commit", "branch") if (value := topic.field(key))},
        "origin": origin(scope, topic.source),
        "stale": "; ".join(ws.freshness.gone_from(scope, topic).values()) or None,
        "created": as_timestamp(topic.created),
        "updated": as_timestamp(topic.updated),
        "access_count": int(usage.load(scope).get(name, usage.UNUSED)[0]),
        "revision": revision(stored.data),
        "path": scope.locate(path),
        "read": scope.pointer(path) or None,
        **links.of_topic(ws, scope, path, topic.text),
        "text": topic.body,
    }


def for_agent(*texts: str) -> str:
    """Stored text, fenced as reference material."""
    return fenced({NOTES: [inert(text) for text in texts]})


def stats(ws: Workspace) -> dict[str, Any]:
    return {
        "cwd": ws.project.start,
        "scopes": {scope.name: _scope_stats(ws, scope) for scope in ws.main_scopes},
    }


def _scope_stats(ws: Workspace, scope: Scope) -> dict[str, Any]:
    index = ws.index(scope)
    cards = index.cards()
    indexed, _, passages = index.totals()
    return {
        "dir": scope.directory,
        "files": len(cards),
        "bullets": sum(card.statements for card in cards),
        "chars": sum(card.chars for card in cards),
        "importance": dict(sorted(Counter(str(card.importance) for card in cards).items())),
        "pending": len(queue.entries(scope)),
        "archived": indexed - len(cards),
        "trashed": len(scope.listing(TRASH)),
        "index": {
            "indexed": indexed,
            "chunks": passages,
            "stale": index.stale,
            "engine": "memory" if index.fallback else "fts5",
        },
    }
