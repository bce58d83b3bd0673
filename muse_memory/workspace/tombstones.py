"""Tombstones: hashes of statements that were filed, rejected, expired or forgotten.

They stop an old transcript or a recurring error from bringing one back.
"""

from __future__ import annotations

from collections.abc import Iterable

from muse_memory.store import tombstones as stored
from muse_memory.store.files import mark_of
from muse_memory.store.queue import QueueEntry
from muse_memory.store.scope import Scope


def _marks(text: str) -> set[str]:
    """Hashes of the very words, and of what is left of them in any polite or emphatic form."""
    from muse_memory.extract.similarity import Statement

    said = Statement(text[:400])
    gist = [term for term in said.sequence if term in said.named]
    form = " ".join([*gist, "|", *sorted(said.denied), "|", *said.numbers])
    return {mark_of(text[:400]), mark_of(form if len(gist) > 1 else text[:400])}


def add(scope: Scope, texts: Iterable[str], *, lasting: bool = True) -> None:
    stored.add(scope.key, [mark for text in texts for mark in _marks(text)], lasting=lasting)


def has(scope: Scope, text: str) -> bool:
    return any(stored.has(scope.key, mark) for mark in _marks(text))


def dequeue(entry: QueueEntry, *, lasting: bool = True) -> None:
    add(entry.scope, [entry.text], lasting=lasting)
    entry.remove()
