"""Proposals: redacted captures that wait in a scope's queue, a file each, so no lock is needed.

A proposal that has left the queue, however it left, is "settled": only a hash of it is kept.
That stops a tool or an old transcript from bringing it back.
"""

from __future__ import annotations

import os

from muse_memory.store import files
from muse_memory.store.scope import QUEUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from muse_memory.store.scope import Scope

_SHAPE: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("id", "text", "kind", "source"), str),
    "importance": int,
    "queued_at": (int, float),
    "expires": (int, float),
}


class Proposal:
    id: str
    text: str
    kind: str
    importance: int
    source: str  # "prompt", "reply" or "tool"
    queued_at: float
    expires: float
    detail: str = ""  # which tool or file it came from
    session_id: str = ""
    certain: bool = False  # files itself at the next Stop
    approved: bool = False  # the user typed /approve with its id

    def __init__(self, scope: Scope, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)
        self.scope = scope

    @property
    def path(self) -> str:
        return f"{QUEUE}{self.id}.json"

    @property
    def from_tool(self) -> bool:
        return self.source.startswith("tool")

    def save(self) -> None:
        fields = {key: value for key, value in vars(self).items() if key != "scope"}
        files.write_json(self.scope.locate(self.path), fields)

    def settle(self) -> None:
        settle(self.scope, [self.text])
        files.remove(self.scope.locate(self.path))


def _hash(text: str) -> str:
    return files.fingerprint(" ".join(text.lower().split()).rstrip(".!"))


def id_of(text: str) -> str:
    return _hash(text)[-8:]


def _folder(scope: Scope) -> str:
    return os.path.join(scope.state, "queue")


def ids(scope: Scope) -> list[str]:
    return [name[:-5] for name in files.names_in(_folder(scope)) if name.endswith(".json")]


def load(scope: Scope, proposal_id: str) -> Proposal | None:
    fields = files.read_json(scope.locate(f"{QUEUE}{proposal_id}.json"), **_SHAPE)
    return Proposal(scope, fields) if fields else None


def proposals(scope: Scope) -> list[Proposal]:
    """Oldest first."""
    found = filter(None, (load(scope, proposal_id) for proposal_id in ids(scope)))
    return sorted(found, key=lambda proposal: proposal.queued_at)


def add(proposal: Proposal, capacity: int) -> None:
    """When the queue is full, the least valuable goes: a tool's words first, then the oldest."""
    scope = proposal.scope
    proposal.save()
    if len(ids(scope)) <= capacity:
        return
    waiting = proposals(scope)
    waiting.sort(key=lambda p: (p.certain, not p.from_tool, p.importance, p.queued_at))
    for surplus in waiting[: len(waiting) - capacity]:
        files.remove(scope.locate(surplus.path))
    files.write(overflow_marker(scope), b"")


def overflow_marker(scope: Scope) -> str:
    return os.path.join(scope.state, "queue-overflowed")


def settle(scope: Scope, texts: Iterable[str]) -> None:
    hashes = "".join(f"{_hash(text[:400])}\n" for text in texts)
    files.append(os.path.join(scope.state, "settled.log"), hashes.encode())


def is_settled(scope: Scope, text: str) -> bool:
    settled = files.read_bytes(os.path.join(scope.state, "settled.log")) or b""
    return _hash(text[:400]).encode() in settled
