"""Calls that `shortcut` has masked and appended to a file, which costs it far less than the database.

A file is only ever appended to, and the log notes how far it has read, so parallel hooks lose nothing.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from muse_memory.shortcut import pending_path
from muse_memory.store import files, locations, records


def begin(session: str, turn: str) -> None:
    if files.can_write(locations.state_path()):
        files.write(pending_path(session), f"{turn}\n".encode())


def end(session: str) -> int:
    """Returns how many calls it had."""
    data = files.read_bytes(pending_path(session)) or b""
    if data and files.can_write(pending_path(session)):
        files.remove(pending_path(session))
    return max(0, data.count(b"\n") - 1)


def _turn_of(data: bytes) -> str:
    """A file's first line."""
    return data.partition(b"\n")[0].decode("ascii", "replace")


def _all() -> Iterator[tuple[str, bytes]]:
    folder = locations.state_path("pending")
    for path in (os.path.join(folder, name) for name in files.names_in(folder) if name[0] != "."):
        yield path, files.read_bytes(path) or b""


def has_news() -> bool:
    return any(_read_up_to(data) < data.rfind(b"\n") for _, data in _all())


def _read_up_to(data: bytes) -> int:
    known = records.PENDING.get("", _turn_of(data), offset=int) if data.count(b"\n") > 1 else {}
    return int(known.get("offset", len(_turn_of(data)) + 1))


def take() -> Iterator[tuple[str, str, str]]:
    """The turn, the kind and the text of each that is new. The caller holds a transaction."""
    found = [data for _, data in _all()]
    for ended in records.PENDING.of().keys() - set(map(_turn_of, found)):
        records.PENDING.remove("", ended)
    for data in found:
        turn, end = _turn_of(data), data.rfind(b"\n") + 1
        if lines := data[_read_up_to(data) : end].decode("utf-8", "replace").split("\n")[:-1]:
            records.PENDING.put("", turn, {"offset": end})
            calls = (line.partition(" ") for line in lines)
            yield from ((turn, kind, text) for kind, _, text in calls if text)


def texts() -> Iterator[tuple[str, str]]:
    """By turn. A file has more than the log takes from it, which shortens and limits calls."""
    for _, data in _all():
        turn, *calls = data.decode("utf-8", "replace").split("\n")
        yield from ((turn, call) for call in calls)


def silence(marks: set[str]) -> None:
    """Log no more calls of the sessions with these fingerprints."""
    for path, _ in _all():
        if os.path.basename(path) in marks:
            files.remove(path)


def drop(turns: set[str], older_than: float = 1e18) -> None:
    for path, data in _all():
        if _turn_of(data) in turns or files.age(path) > older_than:
            files.remove(path)
