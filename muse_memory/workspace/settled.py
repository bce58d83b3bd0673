"""What has left the queue or the memory, however it left. Only hashes of it are kept.

That stops an old transcript or a recurring error from bringing it back.
"""

from __future__ import annotations

import os

from muse_memory.store import files
from muse_memory.store.queue import hash_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from muse_memory.store.queue import Entry
    from muse_memory.store.scope import Scope

MOST_SETTLED = 20_000
_PASSING = " passing"


def _marks(text: str) -> set[str]:
    """Hashes of the very words, and of what is left of them in any polite or emphatic form."""
    from muse_memory.extract.similarity import Statement

    said = Statement(text[:400])
    gist = [term for term in said.sequence if term in said.named]
    form = " ".join([*gist, "|", *sorted(said.denied), "|", *said.numbers])
    return {hash_of(text[:400]), hash_of(form if len(gist) > 1 else text[:400])}


def _settled_log(scope: Scope) -> str:
    return os.path.join(scope.state, "settled.log")


def settle(scope: Scope, texts: Iterable[str], *, lasting: bool = True) -> None:
    """A full log is halved. What merely expired goes before what someone decided."""
    path = _settled_log(scope)
    ending = "\n" if lasting else f"{_PASSING}\n"
    hashes = "".join(mark + ending for text in texts for mark in _marks(text))
    files.append(path, hashes.encode())
    if os.path.getsize(path) > MOST_SETTLED * len(f"{hash_of('')}\n"):
        newest_first = dict.fromkeys(reversed((files.read_bytes(path) or b"").splitlines(True)))
        kept = sorted(newest_first, key=lambda line: _PASSING.encode() in line)
        files.write(path, b"".join(reversed(kept[: MOST_SETTLED // 2])))


def carry_settled(source: Scope, target: Scope) -> None:
    if settled := files.read_bytes(_settled_log(source)):
        files.append(_settled_log(target), settled)


def is_settled(scope: Scope, text: str) -> bool:
    settled = files.read_bytes(_settled_log(scope)) or b""
    return bool(settled) and any(mark.encode() in settled for mark in _marks(text))


def settle_entry(entry: Entry, *, lasting: bool = True) -> None:
    settle(entry.scope, [entry.text], lasting=lasting)
    entry.remove()
