"""Tombstones: hashes of statements that were filed, rejected, expired or forgotten.

They stop an old transcript or a recurring error from bringing one back.
"""

from __future__ import annotations

import os

from muse_memory.store import files
from muse_memory.store.queue import hash_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from muse_memory.store.queue import QueueEntry
    from muse_memory.store.scope import Scope

MOST_KEPT = 20_000
_EXPIRED = " passing"


def _marks(text: str) -> set[str]:
    """Hashes of the very words, and of what is left of them in any polite or emphatic form."""
    from muse_memory.extract.similarity import Statement

    said = Statement(text[:400])
    gist = [term for term in said.sequence if term in said.named]
    form = " ".join([*gist, "|", *sorted(said.denied), "|", *said.numbers])
    return {hash_of(text[:400]), hash_of(form if len(gist) > 1 else text[:400])}


def _log_path(scope: Scope) -> str:
    return os.path.join(scope.state, "settled.log")


def add(scope: Scope, texts: Iterable[str], *, lasting: bool = True) -> None:
    """A full log is halved. Tombstones that are not `lasting` go first."""
    path = _log_path(scope)
    ending = "\n" if lasting else f"{_EXPIRED}\n"
    hashes = "".join(mark + ending for text in texts for mark in _marks(text))
    files.append(path, hashes.encode())
    if os.path.getsize(path) > MOST_KEPT * len(f"{hash_of('')}\n"):
        newest_first = dict.fromkeys(reversed((files.read_bytes(path) or b"").splitlines(True)))
        kept = sorted(newest_first, key=lambda line: _EXPIRED.encode() in line)
        files.write(path, b"".join(reversed(kept[: MOST_KEPT // 2])))


def carry(source: Scope, target: Scope) -> None:
    if hashes := files.read_bytes(_log_path(source)):
        files.append(_log_path(target), hashes)


def has(scope: Scope, text: str) -> bool:
    hashes = files.read_bytes(_log_path(scope)) or b""
    return bool(hashes) and any(mark.encode() in hashes for mark in _marks(text))


def dequeue(entry: QueueEntry, *, lasting: bool = True) -> None:
    add(entry.scope, [entry.text], lasting=lasting)
    entry.remove()
