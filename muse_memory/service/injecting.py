"""What the hooks tell the model unasked. Nothing is said twice within one context."""

from __future__ import annotations

import time

from muse_memory.config import GLOBAL
from muse_memory.recall import lines
from muse_memory.recall.excerpt import clipped
from muse_memory.store import usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.recall.entry import Card
    from muse_memory.service.workspace import Workspace
    from muse_memory.store.scope import Scope
    from muse_memory.store.session import Session

INJECTION_CHARS = 1000
_LEFT_OUT = "({} more not shown; memory_recall finds them)"


def digest(ws: Workspace, session: Session, *, compacted: bool = False) -> str:
    """Open a new context: pins and standing rules, then what a compaction has just dropped."""
    now = time.time()
    found = [
        (s, card) for s in ws.scopes for card in ws.index(s).standing() if not card.is_expired(now)
    ]
    found.sort(key=_usefulness)
    if compacted:
        noted = session.part("noted")
        for scope in ws.scopes:
            entries = (
                ws.index(scope).entry(ref.partition(":")[2])
                for ref in noted
                if ref.startswith(f"{scope.key}:")
            )
            found += [(scope, entry.card) for entry in entries if entry and not entry.card.standing]
    shown = session.state["shown"] = {}
    room = ws.config["session_start_max_chars"] - lines.FENCE_CHARS - len(_LEFT_OUT) - 6
    wanted = [_line(ws, scope, card, card.summary, room) for scope, card in found[:200]]
    told = lines.fitting(wanted, room)
    for scope, card in found[: len(told)]:
        if card.whole:  # of a longer topic, a prompt may still need another passage
            shown[_key(scope, card)] = card.stamp
    left_out = [_LEFT_OUT.format(len(found) - len(told))] if len(found) > len(told) else []
    return lines.fenced(told + left_out)


def _usefulness(item: tuple[Scope, Card]) -> tuple[float, ...]:
    scope, card = item
    # A repository cannot crowd out the user's own rules by pinning its topics.
    return scope.shared, not card.pinned, -card.importance, scope.name == GLOBAL, -card.updated


def for_prompt(ws: Workspace, session: Session, prompt: str) -> str:
    from muse_memory.recall.gate import worth_injecting
    from muse_memory.recall.search import Search

    search = Search([ws.index(scope) for scope in ws.scopes], prompt)
    shown = session.part("shown")
    hits = [
        hit
        for hit in worth_injecting(search.hits, search.terms, search.corpus)[
            : ws.config["recall_top_k"]
        ]
        if hit.final >= ws.config["min_score"]
        and shown.get(_key(hit.scope, hit.card)) != hit.card.stamp
    ]
    room = min(INJECTION_CHARS, ws.config["recall_max_chars"]) - lines.FENCE_CHARS
    told = lines.fitting(
        [_line(ws, hit.scope, hit.card, hit.excerpt, room // len(hits)) for hit in hits], room
    )
    for hit in hits[: len(told)]:
        shown[_key(hit.scope, hit.card)] = hit.card.stamp
        if not ws.newer_format:
            usage.note(hit.scope, [hit.card.name])
    return lines.fenced(told)


def note_context(session: Session) -> None:
    """Remember what the model had been told, before a compaction drops it."""
    session.state["noted"] = {**session.part("shown")}
    session.state["shown"] = {}


def _key(scope: Scope, card: Card) -> str:
    return f"{scope.key}:{card.path}"


def _line(ws: Workspace, scope: Scope, card: Card, text: str, room: int) -> str:
    frame = len(lines.hit_line(scope, card, "", pointer=ws.pointers))
    return lines.hit_line(
        scope, card, clipped(text, max(60, room - frame - 1)), pointer=ws.pointers
    )
