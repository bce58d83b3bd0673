"""Reading any host's transcript from an offset, in bounded memory."""

from __future__ import annotations

import os

from muse_memory import hosts
from muse_memory.hosts.event import at, parsed, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from types import ModuleType
    from typing import Any

    from muse_memory.hosts.event import Event

LONGEST_ROW = 1024 * 1024
RECENT_BYTES = 2 * 1024 * 1024
LOOK_BACK = 256 * 1024
MOST_OPEN_CALLS = 64


def read_events(
    host: ModuleType, path: str, offset: int, unheard: Sequence[tuple[float, float]] = ()
) -> Iterator[tuple[list[Event], int]]:
    """For each row, the events that hooks would have had and the offset at which to carry on.

    A row whose time lies within one of the periods `unheard` has no events.
    """
    replay = _Replay(host)
    with open(path, "rb") as file:
        # A call may lie before the offset and its result after it.
        start = file.seek(max(0, offset - LOOK_BACK))
        for line in file.read(offset - start).split(b"\n"):
            replay.events(replay.row(line))
        while line := file.readline(LONGEST_ROW):
            row = replay.row(line)
            if row is None and len(line) < LONGEST_ROW and not line.endswith(b"\n"):
                return  # the host is still writing this row
            offset += len(line)
            events = replay.events(row)
            if events and any(since <= _time_of(row) <= until for since, until in unheard):
                events = []
            yield events, offset


class _Replay:
    """Turns one transcript's rows into events, in order."""

    def __init__(self, host: ModuleType) -> None:
        self._host = host
        self._calls: dict[str, tuple[str, Any]] = {}  # name and input, until the result comes
        self._last_said = ("", "")

    def row(self, line: bytes) -> Any:
        return parsed(line) if any(marker in line for marker in self._host.EVENT_MARKERS) else None

    def events(self, row: Any) -> list[Event]:
        events = []
        for event in self._host.events(row, self._calls) if row else ():
            said = event.prompt, event.reply
            if not any(said) or said != self._last_said:  # some hosts log a message in two forms
                events.append(event)
            self._last_said = said
        for call in list(self._calls)[:-MOST_OPEN_CALLS]:
            del self._calls[call]
        return events


def skipped(host: ModuleType) -> list[str]:
    """The host's transcripts that cannot be read, because it has compressed them."""
    return sorted(getattr(host, "compressed_transcripts", list)())


def calls_in_last_turn(event: Event) -> int:
    host = hosts.HOSTS[event.host]
    path, calls = host.transcript_of(event), 0
    if os.path.isfile(path):
        for events, _ in read_events(host, path, max(0, os.path.getsize(path) - RECENT_BYTES)):
            for each in events:
                calls = 0 if each.prompt else calls + bool(each.tool.name)
    return calls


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
                rows = (parsed(file.readline(LONGEST_ROW)) for _ in range(30))
                return str(next(filter(os.path.isabs, map(host.directory_of, rows)), ""))
    except OSError:
        pass
    return ""


def found_under(folder: str, pattern: str) -> list[str]:
    import glob

    return glob.glob(os.path.join(glob.escape(folder), *pattern.split("/")))


def _time_of(row: Any) -> float:
    from muse_memory.store.times import parse_time

    if isinstance(microseconds := at(row, "recorded_at"), int):
        return microseconds / 1e6
    return parse_time(text_at(row, "timestamp")) or 0
