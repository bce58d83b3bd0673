"""The queue: what waits for Stop, a reflection or the user."""

from __future__ import annotations

import json
import time

from muse_memory.record import parse_json
from muse_memory.store import database, files, records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Self

    from muse_memory.store.scope import Scope

SYNC = "sync"  # the source of a conflict between machines
OVERRIDES = "tool-guard"  # of a review of a guard; like a tool's words, it needs the user
CONFLICT = "conflict"  # that of two opposite rules
BOTH = "both"
RETIRE = "archive"  # the kind of a `Retirement`
# The state of an entry.
DUE = "due"  # the next Stop carries it out
LIKELY = "likely"  # a reflection settles it; it is HELD if none comes
HELD = "held"  # it waits for the user
APPROVED = "approved"  # the user typed /approve for it
LIKELY_SECONDS = 86_400
# The fields that a Proposal has in common with the note that it may become.
OF_A_NOTE = ("text", "kind", "title", "description", "tags", "pinned", "guard", "paths")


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
    project: str = ""  # if it is about what only one project sees, though it lies in a wider scope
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
    def from_tool(self) -> bool:
        return self.source.startswith("tool")

    @property
    def is_due(self) -> bool:
        return self.state in (DUE, APPROVED)

    @property
    def value(self) -> tuple[float, ...]:
        said = max(1, len(self.sessions))
        return self.is_due, not self.from_tool, said, self.importance, self.queued_at

    def save(self, *, is_settled: bool = False) -> None:
        """One that is settled stays until it expires, so that an undo can bring it back."""
        fields = {key: value for key, value in vars(self).items() if key != "scope"}
        stays = self.source == CONFLICT if is_settled else self.is_due
        row = {"fields": json.dumps(fields), "expires": None if stays else self.expires}
        database.insert("proposals", scope=self.scope.key, id=self.id, **row, is_settled=is_settled)

    def remove(self) -> None:
        erase(self.scope.key, self.id)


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


class Conflict(QueueEntry):
    """Two topics that both stand, and disagree: `filed`, and `contradicts`.

    Two machines rewrote the same lines, or they are opposite rules. Then the other may be an
    instruction file, written ./PATH. A settled one stays for as long as its own side does.
    """

    said: str = ""  # the id of its own statement
    contradicted: str = ""  # and of the other's
    winner: str = ""  # once it is settled: a ref, or BOTH
    is_dormant: bool = False  # it is settled, and the other statement is not there now

    @property
    def sides(self) -> tuple[str, str]:
        return self.scope.ref(self.filed), self.contradicts


class GuardReview(QueueEntry):
    """The agent keeps overriding a guard. Approving switches it off."""

    guard_key: str = ""


class FactCommand(QueueEntry):
    """Setting or removing a keyed fact."""

    key: str
    removes: bool = False
    held: Sequence[int | None] = ()  # the stamps of the topics that had the key then


def id_of(text: str) -> str:
    return files.mark_of(text)[-8:]


def _loaded(scope: Scope, stored: str) -> QueueEntry | None:
    """One that is damaged must not hold up the others. It goes when it expires."""
    if not (fields := parse_json(stored, id=str, text=str, kind=str, source=str)):
        return None
    kinds = {SYNC: Conflict, CONFLICT: Conflict, OVERRIDES: GuardReview}
    usual = (
        FactCommand if fields.get("key") else Retirement if fields["kind"] == RETIRE else Proposal
    )
    if fields.get("state") == LIKELY and fields["queued_at"] < time.time() - LIKELY_SECONDS:
        fields["state"] = HELD
    kind: type[QueueEntry] = kinds.get(fields["source"], usual)
    return kind(scope, fields)


def entries(scope: Scope, *, settled: bool = False) -> list[QueueEntry]:
    """Oldest first."""
    query = "SELECT fields FROM proposals WHERE scope = ? AND is_settled = ?"
    found = (_loaded(scope, stored) for (stored,) in database.rows(query, scope.key, settled))
    return sorted(filter(None, found), key=lambda entry: entry.queued_at)


def find(scopes: list[Scope], entry_id: str, *, settled: bool = False) -> QueueEntry | None:
    query = "SELECT fields FROM proposals WHERE scope = ? AND id = ? AND is_settled = ?"
    for scope in scopes if entry_id else ():
        if stored := database.value(query, scope.key, entry_id, settled):
            return _loaded(scope, stored)
    return None


def proposals(scope: Scope) -> list[Proposal]:
    return [entry for entry in entries(scope) if isinstance(entry, Proposal)]


def add(proposal: QueueEntry, capacity: int) -> None:
    """When the queue is full, the least valuable goes: a tool's words first, then the oldest."""
    with database.Transaction():
        proposal.save()
        waiting = [each for each in entries(proposal.scope) if not isinstance(each, Conflict)]
        for surplus in sorted(waiting, key=lambda each: each.value)[:-capacity]:
            surplus.remove()
            records.NOTICES.put(proposal.scope.key, "overflow", {"time": time.time()})


def last_overflow(scope: Scope) -> float:
    return float(records.NOTICES.get(scope.key, "overflow").get("time", 0))


def erase(scope_key: str, entry_id: str) -> None:
    database.write("DELETE FROM proposals WHERE scope = ? AND id = ?", scope_key, entry_id)
