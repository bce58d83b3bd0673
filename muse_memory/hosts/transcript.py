"""Reading any host's transcript from an offset, in bounded memory."""

from __future__ import annotations

import os

from muse_memory import hosts, quick_json
from muse_memory.hosts.event import USER, at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from types import ModuleType
    from typing import Any

    from muse_memory.hosts.event import Event

LONGEST_ROW = 1024 * 1024
RECENT_BYTES = 2 * 1024 * 1024


def read_rows(
    host: ModuleType, path: str, offset: int, unheard: Sequence[tuple[float, float]] = ()
) -> Iterator[tuple[list[tuple[str, str]], int]]:
    """For each row, its (role, text) messages and the offset at which to carry on.

    A row whose time lies within one of the periods `unheard` has no messages.
    """
    with open(path, "rb") as file:
        file.seek(offset)
        while line := file.readline(LONGEST_ROW):
            row = _parsed(line) if any(marker in line for marker in host.ROW_MARKERS) else None
            if row is None and len(line) < LONGEST_ROW and not line.endswith(b"\n"):
                return  # the host is still writing this row
            offset += len(line)
            if row and any(start <= _time_of(row) <= end for start, end in unheard):
                row = None
            yield [(role, text) for role, text in host.messages(row) if text], offset


def latest_tool_outputs(event: Event, *, this_turn: bool = False) -> list[str]:
    """What tools said towards the end of the event's transcript, latest first."""
    host, outputs = hosts.HOSTS[event.host], []
    for row in map(_parsed, last_lines(host.transcript_of(event), RECENT_BYTES)):
        if this_turn and any(role == USER and text for role, text in host.messages(row)):
            break
        outputs += host.tool_outputs(row)
    return outputs


def last_lines(path: str, size: int) -> list[bytes]:
    """The whole lines in the last `size` bytes, latest first."""
    try:
        if not os.path.isfile(path):
            return []
        with open(path, "rb") as file:
            start = file.seek(max(0, os.path.getsize(path) - size))
            return file.read(size).split(b"\n")[bool(start) :][::-1]
    except OSError:
        return []


def start_directory(host: ModuleType, path: str) -> str:
    """Where the session was started; empty if its first rows do not say."""
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                rows = (_parsed(file.readline(LONGEST_ROW)) for _ in range(30))
                return str(next(filter(os.path.isabs, map(host.directory_of, rows)), ""))
    except OSError:
        pass
    return ""


def found_under(folder: str, pattern: str) -> list[str]:
    import glob

    return glob.glob(os.path.join(glob.escape(folder), *pattern.split("/")))


def _parsed(line: bytes) -> Any:
    try:
        return quick_json.loads(line) if line.strip() else None
    except (ValueError, RecursionError):
        return None  # damaged, or a piece of an overlong row


def _time_of(row: Any) -> float:
    from muse_memory.store.times import parse_time

    if isinstance(microseconds := at(row, "recorded_at"), int):
        return microseconds / 1e6
    return parse_time(text_at(row, "timestamp")) or 0
