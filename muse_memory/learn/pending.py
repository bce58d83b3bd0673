"""The proposals that wait for review, as they are shown."""

from __future__ import annotations

from typing import NamedTuple

from muse_memory.learn.review import ranked
from muse_memory.store.queue import QueueEntry
from muse_memory.store.times import as_date
from muse_memory.workspace.scopes import WRITTEN, Workspace

_SPEAKERS = {
    "prompt": "you",
    "reply": "the assistant",
    "tool": "a tool",
    "session": "a solved error",
    "auto": "the 1.1.0 queue",
    "tool-guard": "a guard",
    "tool-reflection": "a reflection",
    "sync": "a sync conflict",
    "conflict": "two opposite rules",
    "manual": "you",
}


class Pending(NamedTuple):
    id: str
    text: str
    kind: str
    importance: int
    source: str
    detail: str
    contradicts: str
    scope: str
    origin: str
    sessions: int
    action: str
    expires: str


class Queue(NamedTuple):
    queued: int
    items: list[Pending]


def described(proposal: QueueEntry) -> Pending:

    sessions = max(1, len(proposal.sessions))
    detail = f"{sessions} earlier sessions" if sessions > 1 else proposal.detail
    speaker = _SPEAKERS.get(proposal.source, proposal.source)
    return Pending(
        id=proposal.id,
        text=proposal.text,
        kind=proposal.kind,
        importance=proposal.importance,
        source=proposal.source,
        detail=proposal.detail,
        contradicts=proposal.contradicts,
        scope=proposal.scope.name,
        origin=f"{speaker} ({detail})" if detail else speaker,
        sessions=sessions,
        action="file" if proposal.is_due else "hold",
        expires=as_date(proposal.expires),
    )


def pending(ws: Workspace, limit: int) -> dict[str, Queue]:
    everything = list(map(described, ranked(ws)))
    scopes = {}
    for scope in ws.scopes(WRITTEN):
        items = [item for item in everything if item.scope == scope.name]
        scopes[scope.name] = Queue(len(items), items[:limit])
    return scopes
