"""The `recall` command and tool: the best matches, however weak."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from muse_memory.recall import semantic
from muse_memory.recall.candidates import Candidate
from muse_memory.recall.prompt import answer
from muse_memory.search import render
from muse_memory.search.matches import Search
from muse_memory.search.rank import Hit
from muse_memory.search.render import cut_around
from muse_memory.store import timeline, usage
from muse_memory.store.scope import Scope
from muse_memory.store.times import period_of
from muse_memory.workspace import session
from muse_memory.workspace.scopes import Workspace

NOTHING = "(no relevant memory)"
MOST_HITS = 20
CANDIDATES = 50


class RecallHit(NamedTuple):
    chunk_id: str
    scope: str
    project: str | None
    file: str
    title: str
    text: str
    importance: int
    archived: bool
    stale: str | None
    origin: str
    lexical: float
    semantic_boost: float
    importance_boost: float
    recency_boost: float
    use_boost: float
    score: float
    final: float
    line: str
    injected: bool | None = None  # these two are set by `explained`
    why: str = ""


def recall(
    ws: Workspace,
    query: str,
    top_k: int = 0,
    scopes: list[Scope] | None = None,
    *,
    include_archive: bool = False,
    since: str | None = None,
    until: str | None = None,
    count_use: bool = True,
) -> list[RecallHit]:
    period = period_of(since, until)
    indexes = [ws.index(scope) for scope in (ws.scopes() if scopes is None else scopes)]
    search = Search(indexes, query, CANDIDATES, archived=include_archive, period=period)
    semantic.add_by_meaning(ws, search, query)
    hits = [hit for hit in search.hits if hit.final >= ws.config["min_score"]]
    hits = hits[: min(top_k or ws.config["recall_top_k"], MOST_HITS)]
    for hit in hits:
        if count_use and not (ws.newer_format or hit.scope.project):
            usage.note(hit.scope, [hit.card.name])
    return [_described(ws, hit, ws.config["recall_max_chars"] // len(hits)) for hit in hits]


def explained(ws: Workspace, query: str, hits: list[RecallHit]) -> list[RecallHit]:
    """The hits, each with whether the prompt hook would have injected it, and why."""
    found = answer(ws, query, {}, explain=True)
    verdicts = {
        (match.scope.name, match.card.name): (match in found.told, why)
        for match, why in reversed(found.reasons.items())
    }
    unseen = False, "the hook looks only at this project's closest live topics"
    rows = []
    for hit in hits:
        is_in_view = not (hit.archived or hit.project)
        injected, why = verdicts.get((hit.scope, hit.file), unseen) if is_in_view else unseen
        rows.append(hit._replace(injected=injected, why=why))
    return rows


def note_lookup(ws: Workspace, refs: list[str], text: str) -> str:
    """Count the text that the agent has fetched for itself, and return it."""
    if not any(scope.project for scope in ws.scopes()):  # a sibling project is only read
        session.note_in_timeline(ws, timeline.LOOKED_UP, refs, chars=len(text))
    return text


def as_text(ws: Workspace, hits: list[RecallHit]) -> str:
    shown: list[str] = []
    room = ws.config["recall_max_chars"]
    for hit in hits:
        room -= len(hit.line) + 1
        if room >= 0 or not shown:
            shown.append(hit.line)
    return "\n".join(shown) or NOTHING


def _described(ws: Workspace, hit: Hit, share: int) -> RecallHit:
    card, stale = hit.card, ws.staleness(hit.scope, hit.card)
    line = partial(Candidate(hit.scope, card).framed, ws)
    room = share - len(line("")) - 1
    return RecallHit(
        chunk_id=f"{hit.scope.ref(card.path)}#{hit.passage}",
        scope=hit.scope.name,
        project=hit.scope.project or None,
        file=card.name,
        title=card.title,
        text=hit.excerpt,
        importance=card.importance,
        archived=card.archived,
        stale=stale or None,
        origin=render.origin(hit.scope, card.source),
        lexical=round(hit.lexical, 4),
        semantic_boost=round(hit.semantic_boost, 4),
        importance_boost=round(hit.importance_boost, 4),
        recency_boost=round(hit.recency_boost, 4),
        use_boost=round(hit.use_boost, 4),
        score=round(hit.score, 4),
        final=round(hit.final, 4),
        line=line(cut_around(hit.excerpt, hit.matched, max(80, room))),
    )
