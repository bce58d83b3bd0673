"""Listing, showing and counting topics. None of this counts as use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from muse_memory import hosts
from muse_memory.errors import Remedy, UserError
from muse_memory.redaction import redact
from muse_memory.search.entry import Card
from muse_memory.search.render import NOTES, escaped, fenced, origin
from muse_memory.search.topic_entry import read_entry
from muse_memory.store import queue, turns, usage
from muse_memory.store.scope import ARCHIVE, LIVE, TRASH, Scope, split_shelf
from muse_memory.store.times import as_date, as_timestamp
from muse_memory.store.topic import Topic, revision
from muse_memory.topics import links
from muse_memory.workspace import refs
from muse_memory.workspace.overview import markdown_text
from muse_memory.workspace.scopes import WRITTEN, Workspace

SHELVES = {"live": LIVE, "archived": ARCHIVE, "trash": TRASH}
_COLUMNS = {"Scope": "scope", "File": "file", "Imp": "importance", "Updated": "updated"}
FACT_COLUMNS = {"Scope": "scope", "Key": "key", "Fact": "summary", "Updated": "updated"}


class ListedTopic(NamedTuple):
    scope: str
    file: str
    title: str
    kind: str
    importance: int
    tags: list[str]
    pinned: bool
    summary: str
    key: str | None
    origin: str
    stale: str | None
    access_count: int
    updated: str
    read: str | None


class ShownTopic(NamedTuple):
    scope: str
    file: str
    state: str
    title: str
    kind: str
    tags: list[str]
    importance: int
    pinned: bool
    source: str
    description: str | None
    key: str | None
    expires: str | None
    supersedes: str | None
    superseded_by: str | None
    paths: list[str]
    origin: str
    stale: str | None
    created: str
    updated: str
    access_count: int
    revision: str
    path: str
    read: str | None
    links: list[str]
    backlinks: list[str]
    broken_links: list[str]
    text: str
    agent: str = ""
    commit: str = ""
    branch: str = ""
    turn: str = ""  # which one it came from, in words


class IndexStats(NamedTuple):
    indexed: int
    chunks: int
    stale: int
    engine: str


class ScopeStats(NamedTuple):
    dir: str
    files: int
    bullets: int
    chars: int
    importance: dict[str, int]
    pending: int
    archived: int
    trashed: int
    index_: IndexStats
    oversized: list[str] | None = None  # for `doctor`


def columns(ws: Workspace) -> dict[str, str]:
    """Each heading of a list of topics, with the field of `ListedTopic` that goes under it."""
    return {**_COLUMNS, "Title": "title", **({"Read": "read"} if ws.caller.wants_pointers else {})}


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
) -> list[ListedTopic]:
    """By scope, then pins, importance and recency."""
    rows = []
    for scope in ws.scopes(scope_name):
        uses = usage.load(scope)
        cards = cards_on(ws, scope, SHELVES[state])
        cards.sort(key=lambda card: (not card.pinned, -card.importance, -card.updated, card.name))
        rows += [
            ListedTopic(
                scope=scope.name,
                file=card.name,
                title=card.title,
                kind=card.kind,
                importance=card.importance,
                tags=card.tags,
                pinned=card.pinned,
                summary=card.summary,
                key=card.key if card.is_fact else None,
                origin=origin(scope, card.source),
                stale=ws.staleness(scope, card) or None,
                access_count=int(uses.get(card.name, usage.UNUSED)[0]),
                updated=as_date(card.updated),
                read=scope.pointer(card.path) or None,
            )
            for card in cards
            if card.importance >= min_importance
            and (not tag or tag.lstrip("#").lower() in map(str.lower, (*card.tags, card.kind)))
        ]
    return rows


def facts_among(rows: list[ListedTopic]) -> list[ListedTopic]:
    return sorted((row for row in rows if row.key), key=lambda row: str(row.key).casefold())


def markdown_table(rows: Sequence[object], columns: dict[str, str]) -> str:
    cells = [[markdown_text(str(getattr(r, key) or "")) for key in columns.values()] for r in rows]
    lines = [list(columns), ["---"] * len(columns), *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def show(ws: Workspace, ref: str, scope_name: str | None = None) -> ShownTopic:
    return with_links(ws, *refs.find(ws, ref, scope_name, refs.ANYWHERE, to_read=True))[0]


def _turn_of(topic: Topic) -> str:
    """Never the turn's words, which are not for every host's model."""
    taught = topic.items("turn")
    turn = next(filter(None, map(turns.by_id, taught)), None)
    if not turn:
        return "a turn that is not in this machine's log" if taught else ""
    when = as_timestamp(turn.time)[:16].replace("T", " ")
    session = f"{hosts.named(turn.host).label} session {turn.session}".lstrip()
    return f"turn {turns.number_in_session(turn)} of {session}, {when} UTC"


def with_links(ws: Workspace, scope: Scope, path: str) -> tuple[ShownTopic, links.Links]:
    if not (stored := scope.read(path)):
        raise UserError(f"{scope.ref(path)} is not a file", Remedy("list"))
    topic = stored.with_text(redact(stored.text))
    shelf, name = split_shelf(path)
    linked = links.of_topic(ws, scope, path, topic.text)
    shown = ShownTopic(
        scope=scope.name,
        file=name,
        state=next(state for state in SHELVES if SHELVES[state] == shelf),
        title=topic.title,
        kind=topic.kind,
        tags=topic.tags,
        importance=topic.importance,
        pinned=topic.pinned,
        source=topic.source,
        description=topic.field("description") or None,
        key=topic.field("key") or None,
        expires=topic.field("expires") or None,
        supersedes=topic.field("supersedes") or None,
        superseded_by=topic.field("superseded_by") or None,
        paths=topic.items("paths"),
        agent=topic.field("agent"),
        commit=topic.field("commit"),
        branch=topic.field("branch"),
        turn=_turn_of(topic),
        origin=origin(scope, topic.source),
        stale="; ".join(ws.freshness.gone_from(scope, topic).values()) or None,
        created=as_timestamp(topic.created),
        updated=as_timestamp(topic.updated),
        access_count=int(usage.load(scope).get(name, usage.UNUSED)[0]),
        revision=revision(stored.data),
        path=scope.locate(path),
        read=scope.pointer(path) or None,
        links=list(linked.links),
        backlinks=list(linked.backlinks),
        broken_links=linked.broken,
        text=topic.body,
    )
    return shown, linked


def for_agent(*texts: str) -> str:
    """Stored text, fenced as reference material."""
    return fenced({NOTES: [escaped(text) for text in texts]})


def stats(ws: Workspace) -> dict[str, ScopeStats]:
    return {scope.name: _scope_stats(ws, scope) for scope in ws.scopes(WRITTEN)}


def _scope_stats(ws: Workspace, scope: Scope) -> ScopeStats:
    index = ws.index(scope)
    cards = index.cards()
    indexed, _, passages, *_ = index.totals()
    return ScopeStats(
        dir=scope.directory,
        files=len(cards),
        bullets=sum(card.statements for card in cards),
        chars=sum(card.chars for card in cards),
        importance=dict(sorted(Counter(str(card.importance) for card in cards).items())),
        pending=len(queue.entries(scope)),
        archived=indexed - len(cards),
        trashed=len(scope.listing(TRASH)),
        index_=IndexStats(indexed, passages, index.stale, "memory" if index.fallback else "fts5"),
    )
