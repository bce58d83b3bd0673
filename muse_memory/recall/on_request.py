"""Recall on request: the best matches, however weak."""

from __future__ import annotations

from functools import partial
from operator import itemgetter
from typing import Any

from muse_memory.errors import UsageError
from muse_memory.recall import semantic
from muse_memory.recall.prompt import answer
from muse_memory.search import lines
from muse_memory.search.excerpt import around
from muse_memory.search.matches import Search
from muse_memory.search.rank import Hit
from muse_memory.store import usage
from muse_memory.store.scope import Scope
from muse_memory.store.times import DAY, given_time
from muse_memory.workspace.scopes import Workspace

NOTHING = "(no relevant memory)"
MOST_HITS = 20
CANDIDATES = 50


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
) -> list[dict[str, Any]]:
    period = (_day(since, 0), _day(until, float("inf")) + DAY) if since or until else None
    if period and period[0] >= period[1]:
        raise UsageError("since is after until; swap them")
    indexes = [ws.index(scope) for scope in (ws.scopes if scopes is None else scopes)]
    search = Search(indexes, query, CANDIDATES, archived=include_archive, period=period)
    semantic.fuse(ws, search, query)
    hits = [hit for hit in search.hits if hit.final >= ws.config["min_score"]]
    hits = hits[: min(top_k or ws.config["recall_top_k"], MOST_HITS)]
    for hit in hits if count_use and not ws.newer_format else ():
        if not hit.scope.project:
            usage.note(hit.scope, [hit.card.name])
    return [_described(ws, hit, ws.config["recall_max_chars"] // len(hits)) for hit in hits]


def explained(ws: Workspace, query: str, hits: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The hits, each with whether the prompt hook would have injected it, and why."""
    found = answer(ws, query, {})
    verdicts = {
        (match.scope.name, match.card.name): {"injected": match in found.told, "why": why}
        for match, why in reversed(found.reasons.items())
    }
    unseen = {"injected": False, "why": "the hook weighs only this project's closest live topics"}
    ref = itemgetter("scope", "file")
    return [
        {
            **hit,
            **unseen,
            **({} if hit["archived"] or hit["project"] else verdicts.get(ref(hit), {})),
        }
        for hit in hits
    ]


def as_text(ws: Workspace, hits: list[dict[str, Any]]) -> str:
    shown: list[str] = []
    room = ws.config["recall_max_chars"]
    for hit in hits:
        room -= len(hit["line"]) + 1
        if room >= 0 or not shown:
            shown.append(hit["line"])
    return "\n".join(shown) or NOTHING


def _day(text: str | None, default: float) -> float:
    if not text:
        return default
    moment = given_time(text)
    return moment - moment % DAY


def _described(ws: Workspace, hit: Hit, share: int) -> dict[str, Any]:
    card, stale = hit.card, ws.staleness(hit.scope, hit.card)
    line = partial(
        lines.hit_line,
        hit.scope,
        card,
        pointer=ws.caller.wants_pointers,
        stale=stale,
        disputed=hit.scope.ref(card.path) in ws.disputed,
    )
    room = share - len(line("")) - 1
    boosts = (f"{name}_boost" for name in ("semantic", "importance", "recency", "use"))
    parts = ("lexical", *boosts, "score", "final")
    return {
        "chunk_id": f"{hit.scope.ref(card.path)}#{hit.passage}",
        "scope": hit.scope.name,
        "project": hit.scope.project or None,
        "file": card.name,
        "title": card.title,
        "text": hit.excerpt,
        "importance": card.importance,
        "archived": card.archived,
        "stale": stale or None,
        "origin": lines.origin(hit.scope, card.source),
        **{part: round(getattr(hit, part), 4) for part in parts},
        "line": line(around(hit.excerpt, hit.matched, max(80, room))),
    }
