"""Reading any host's transcript from an offset, in bounded memory."""

from __future__ import annotations

import os
import re

from muse_memory import hosts
from muse_memory.hosts.event import parsed, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from muse_memory.hosts.contract import Host
    from muse_memory.hosts.event import Event

    Calls = dict[str, tuple[str, Any]]  # by id: a tool's name and input, until its result comes

LONGEST_ROW = 1024 * 1024
RECENT_BYTES = 2 * 1024 * 1024
LOOK_BACK = 256 * 1024
MOST_OPEN_CALLS = 64
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


class Reader:
    """How to read one host's transcripts, which are files with a row of JSON on each line."""

    markers: tuple[bytes, ...] = ()  # a row with none of these is not even parsed
    patterns: tuple[str, ...] = ()  # globs, within `folder()`

    def folder(self) -> str:
        return ""

    def events(self, row: Any, calls: Calls) -> list[Event]:
        """What hooks would have been sent. `calls` is for keeping a call until its result."""
        return []

    def directory_of(self, row: Any) -> str:
        """Where the session started, if this row says."""
        return ""

    def directory_beside(self, path: str) -> str:
        """The same, for a host that keeps it outside the transcript."""
        return ""

    def session_of(self, path: str) -> str:
        """The id that the session's hooks were given. Most hosts put it in the path."""
        return str([path, *re.findall(_UUID, path)][-1])

    def time_of(self, row: Any) -> float:
        from muse_memory.store.times import parse_time  # needed only once memory has been off

        return parse_time(text_at(row, "timestamp")) or 0


def _reader(host: Host) -> Reader:
    if not host.keeps_transcripts:
        return Reader()
    reader: Reader = __import__(f"{host.__module__}.transcript", fromlist=["READER"]).READER
    return reader


def paths(host: Host, suffix: str = "") -> list[str]:
    """All of the host's transcripts, of any project."""
    import glob  # no hook lists them

    reader = _reader(host)
    within = (os.path.join(glob.escape(reader.folder()), *p.split("/")) for p in reader.patterns)
    return [path for pattern in within for path in glob.glob(pattern + suffix)]


def read_events(
    host: Host, path: str, offset: int, unheard: Sequence[tuple[float, float]] = ()
) -> Iterator[tuple[list[Event], int]]:
    """For each row, the events that hooks would have had and the offset at which to carry on.

    A row that may lie within one of the periods `unheard` has no events, nor has the rest of its turn.
    """
    reader = _reader(host)
    replay = _Replay(reader)
    is_unheard = False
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
            if events and unheard:
                when = reader.time_of(row)
                goes_on = is_unheard and not any(event.prompt for event in events)
                first, last = (when, when) if when else (0, os.path.getmtime(path))
                is_unheard = goes_on or any(a <= last and first <= b for a, b in unheard)
            yield [] if is_unheard else events, offset


class _Replay:
    """Turns one transcript's rows into events, in order."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._calls: Calls = {}
        self._last_said = ("", "")

    def row(self, line: bytes) -> Any:
        return parsed(line) if any(marker in line for marker in self._reader.markers) else None

    def events(self, row: Any) -> list[Event]:
        events = []
        for event in self._reader.events(row, self._calls) if row else ():
            said = event.prompt, event.reply
            if not any(said) or said != self._last_said:  # some hosts log a message in two forms
                events.append(event)
            self._last_said = said
        for call in list(self._calls)[:-MOST_OPEN_CALLS]:
            del self._calls[call]
        return events


def skipped(host: Host) -> list[str]:
    """The host's transcripts that cannot be read, because it has compressed them."""
    return sorted(paths(host, ".zst"))


def calls_in_last_turn(event: Event) -> int:
    host = hosts.named(event.host)
    path, calls = host.transcript_of(event), 0
    if os.path.isfile(path):
        for events, _ in read_events(host, path, max(0, os.path.getsize(path) - RECENT_BYTES)):
            for each in events:
                calls = 0 if each.prompt else calls + bool(each.tool.name)
    return calls


def first_line(path: str) -> str:
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return os.fsdecode(file.readline(LONGEST_ROW).rstrip(b"\r\n"))
    except OSError:
        pass
    return ""


def session_of(host: Host, path: str) -> str:
    return _reader(host).session_of(path)


def start_directory(host: Host, path: str) -> str:
    """Where the session was started; empty if its first rows do not say."""
    if os.path.isabs(beside := _reader(host).directory_beside(path)):
        return beside
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                rows = (parsed(file.readline(LONGEST_ROW)) for _ in range(30))
                return next(filter(os.path.isabs, map(_reader(host).directory_of, rows)), "")
    except OSError:
        pass
    return ""
