"""The queue: what waits for Stop, a reflection or the user. A file each, so it needs no lock."""

from __future__ import annotations

import os
import time

from muse_memory.dry_run import is_dry_run
from muse_memory.store import files
from muse_memory.store.scope import QUEUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Self

    from muse_memory.store.scope import Scope

SYNC = "sync"  # the source of a conflict between machines
OVERRIDES = "tool-guard"  # of a review of a guard; like a tool's words, it needs the user
CONFLICT = "conflict"  # that of two opposite rules
RETIRE = "archive"  # the kind of a `Retirement`
# The state of an entry.
DUE = "due"  # the next Stop carries it out
LIKELY = "likely"  # a reflection settles it; it is HELD if none comes
HELD = "held"  # it waits for the user
APPROVED = "approved"  # the user typed /approve for it
LIKELY_SECONDS = 86_400

_SHAPE: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("id", "text", "kind", "source"), str),
    "importance": int,
    "queued_at": (int, float),
    "expires": (int, float),
}


class QueueEntry:
    """Something that waits in the queue. Its text is redacted."""

    id: str
    text: str
    kind: str
    importance: int
    source: str
    queued_at: float
    expires: float
    detail: str = ""  # more on where it came from
    session_id: str = ""
    state: str = HELD
    sessions: Sequence[str] = ()  # the earlier transcripts that it was found in
    contradicts: str = ""  # the topic that approving it would supersede
    restores: str = ""  # the topic in the trash that approving it brings back
    filed: str = ""  # its own topic, where both sides of a conflict stay live until review

    def __init__(self, scope: Scope, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)
        self.scope = scope

    @classmethod
    def new(cls, scope: Scope, days: float, **fields: Any) -> Self:
        """One that expires in so many days."""
        times = {"queued_at": time.time(), "expires": time.time() + days * 86_400}
        return cls(scope, {"id": id_of(fields["text"]), "importance": 3, **times, **fields})

    @property
    def path(self) -> str:
        return f"{QUEUE}{self.id}.json"

    @property
    def from_tool(self) -> bool:
        return self.source.startswith("tool")

    @property
    def is_due(self) -> bool:
        return self.state in (DUE, APPROVED)

    @property
    def value(self) -> tuple[float, ...]:
        said = max(1, len(self.sessions))
        return self.is_due, not self.from_tool, said, self.importance, self.queued_at

    def save(self) -> None:
        fields = {key: value for key, value in vars(self).items() if key != "scope"}
        files.write_json(self.scope.locate(self.path), fields)

    def remove(self) -> None:
        files.remove(self.scope.locate(self.path))


class Proposal(QueueEntry):
    """Something that may become a topic."""

    turn: str = ""  # the id of the one that it came from
    tags: Sequence[str] = ()
    command: str = ""  # the one that failed
    pinned: bool = False
    guard: Sequence[str] = ()
    title: str = ""
    description: str = ""
    contradicted: str = ""  # the id of one statement, if not all of that topic is replaced
    keywords: Sequence[str] = ()
    paths: Sequence[str] = ()


class Retirement(QueueEntry):
    """The agent would archive the topic that is named in `contradicts`."""


class SyncConflict(QueueEntry):
    """Two machines rewrote the same lines. `filed` has one side, and `contradicts` the other."""


class GuardReview(QueueEntry):
    """The agent keeps overriding a guard. Approving switches it off."""

    guard_key: str = ""


class RuleConflict(QueueEntry):
    """Two opposite rules both stand: `filed`, and `contradicts`, which may be an instruction file."""

    contradicted: str = ""  # the id of the other's statement


class FactCommand(QueueEntry):
    """Setting or removing a keyed fact."""

    key: str
    removes: bool = False
    held: Sequence[int | None] = ()  # the stamps of the topics that had the key then


def hash_of(text: str) -> str:
    return files.fingerprint(" ".join(text.lower().split()).rstrip(".!"))


def id_of(text: str) -> str:
    return hash_of(text)[-8:]


def _folder(scope: Scope) -> str:
    return os.path.join(scope.state, "queue")


def ids(scope: Scope) -> list[str]:
    return [name[:-5] for name in files.names_in(_folder(scope)) if name.endswith(".json")]


def load(scope: Scope, entry_id: str) -> QueueEntry | None:
    fields = files.read_json(scope.locate(f"{QUEUE}{entry_id}.json"), **_SHAPE)
    if not fields:
        return None
    kinds = {SYNC: SyncConflict, OVERRIDES: GuardReview, CONFLICT: RuleConflict}
    usual = (
        FactCommand if fields.get("key") else Retirement if fields["kind"] == RETIRE else Proposal
    )
    if "state" not in fields:
        fields.update(_state_from_flags(fields))
    if fields["state"] == LIKELY and fields["queued_at"] < time.time() - LIKELY_SECONDS:
        fields["state"] = HELD
    kind: type[QueueEntry] = kinds.get(fields["source"], usual)
    return kind(scope, fields)


def _state_from_flags(fields: dict[str, Any]) -> dict[str, Any]:
    """As earlier versions stored it. A request to the agent did not outlast its turn."""
    if fields.get("for_agent"):
        return {"state": HELD, "expires": 0}
    return {"state": APPROVED if fields.get("approved") else DUE if fields.get("certain") else HELD}


def find(scopes: list[Scope], entry_id: str) -> QueueEntry | None:
    """The id may be anything that an agent sent."""
    return next((load(scope, entry_id) for scope in scopes if entry_id in ids(scope)), None)


def entries(scope: Scope) -> list[QueueEntry]:
    """Oldest first."""
    found = filter(None, (load(scope, entry_id) for entry_id in ids(scope)))
    return sorted(found, key=lambda entry: entry.queued_at)


def proposals(scope: Scope) -> list[Proposal]:
    return [entry for entry in entries(scope) if isinstance(entry, Proposal)]


def add(proposal: QueueEntry, capacity: int) -> None:
    """When the queue is full, the least valuable goes: a tool's words first, then the oldest."""
    if is_dry_run():
        return
    scope = proposal.scope
    proposal.save()
    if len(ids(scope)) <= capacity:
        return
    waiting = entries(scope)
    waiting.sort(key=lambda proposal: proposal.value)
    for surplus in waiting[: len(waiting) - capacity]:
        surplus.remove()
    files.write(overflow_marker(scope), b"")


def overflow_marker(scope: Scope) -> str:
    return os.path.join(scope.state, "queue-overflowed")
