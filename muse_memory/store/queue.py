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
    from collections.abc import Iterable, Sequence
    from typing import Any

    from muse_memory.store.scope import Scope

MOST_SETTLED = 20_000
_PASSING = " passing"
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
    source: str  # "prompt", "reply", "tool", or "session" for a solved error
    queued_at: float
    expires: float
    detail: str = ""  # which tool or file it came from
    session_id: str = ""
    certain: bool = False  # files itself at the next Stop
    approved: bool = False  # the user typed /approve with its id
    for_agent: bool = False  # only a request to save: it is dropped if the agent passes it over
    command: str = ""  # the one that failed
    pinned: bool = False
    title: str = ""
    description: str = ""
    fresh: bool = False  # heard as it was said, so it is later than any topic
    tags: Sequence[str] = ()
    sessions: Sequence[str] = ()  # the earlier transcripts that it was found in
    contradicts: str = ""  # the topic that approving it would supersede
    contradicted: str = ""  # and the id of the statement there, whose text a purge would miss here
    reverses: Sequence[str] = ()  # the topics that filing it will supersede unasked
    filed: str = ""  # its own topic, if both stand until someone chooses
    announced: bool = False  # the user has been told of that
    key: str = ""  # the fact that the user has typed a value for
    removes: bool = False  # or has asked to forget
    held: Sequence[int | None] = ()  # the stamps of the topics that had the key then

    def __init__(self, scope: Scope, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)
        self.scope = scope

    @property
    def path(self) -> str:
        return f"{QUEUE}{self.id}.json"

    @property
    def from_tool(self) -> bool:
        return self.source.startswith("tool")

    @property
    def value(self) -> tuple[float, ...]:
        said = max(1, len(self.sessions))
        due = self.certain or self.approved
        return due, not self.for_agent, not self.from_tool, said, self.importance, self.queued_at

    def note_conflict(self, ref: str, said: str) -> None:
        self.contradicts, self.contradicted = ref, id_of(said)

    def save(self) -> None:
        fields = {key: value for key, value in vars(self).items() if key != "scope"}
        files.write_json(self.scope.locate(self.path), fields)

    def settle(self, *, lasting: bool = True) -> None:
        settle(self.scope, [self.text], lasting=lasting)
        files.remove(self.scope.locate(self.path))


def _hash(text: str) -> str:
    return files.fingerprint(" ".join(text.lower().split()).rstrip(".!"))


def _marks(text: str) -> set[str]:
    """Hashes of the very words, and of what is left of them in any polite or emphatic form."""
    from muse_memory.extract.similarity import Statement

    said = Statement(text[:400])
    gist = [term for term in said.sequence if term in said.named]
    form = " ".join([*gist, "|", *sorted(said.denied), "|", *said.numbers])
    return {_hash(text[:400]), _hash(form if len(gist) > 1 else text[:400])}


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
    waiting.sort(key=lambda proposal: proposal.value)
    for surplus in waiting[: len(waiting) - capacity]:
        files.remove(scope.locate(surplus.path))
    files.write(overflow_marker(scope), b"")


def overflow_marker(scope: Scope) -> str:
    return os.path.join(scope.state, "queue-overflowed")


def _settled_log(scope: Scope) -> str:
    return os.path.join(scope.state, "settled.log")


def settle(scope: Scope, texts: Iterable[str], *, lasting: bool = True) -> None:
    """A full log is halved. What merely expired goes before what someone decided."""
    path = _settled_log(scope)
    ending = "\n" if lasting else f"{_PASSING}\n"
    hashes = "".join(mark + ending for text in texts for mark in _marks(text))
    files.append(path, hashes.encode())
    if os.path.getsize(path) > MOST_SETTLED * len(f"{_hash('')}\n"):
        newest_first = dict.fromkeys(reversed((files.read_bytes(path) or b"").splitlines(True)))
        kept = sorted(newest_first, key=lambda line: _PASSING.encode() in line)
        files.write(path, b"".join(reversed(kept[: MOST_SETTLED // 2])))


def carry_settled(source: Scope, target: Scope) -> None:
    if settled := files.read_bytes(_settled_log(source)):
        files.append(_settled_log(target), settled)


def is_settled(scope: Scope, text: str) -> bool:
    settled = files.read_bytes(_settled_log(scope)) or b""
    return bool(settled) and any(mark.encode() in settled for mark in _marks(text))
