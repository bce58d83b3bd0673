"""Reading any host's transcript from an offset, in bounded memory."""

from __future__ import annotations

import os
import re

from muse_memory.hosts import Host, named
from muse_memory.hosts.event import Event, Json, text_at
from muse_memory.record import parsed
from muse_memory.store.times import parse_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    Periods = Sequence[tuple[float, float]]
LONGEST_ROW = 1024 * 1024
RECENT_BYTES = 2 * 1024 * 1024
LOOK_BACK = 256 * 1024
MOST_OPEN_CALLS = 64
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


class Reader:
    """Turns the rows of one transcript into events, in order. A row is a line of JSON."""

    markers: tuple[bytes, ...] = ()  # a row with none of these is not even parsed

    def __init__(self, host: Host) -> None:
        self.host = host
        self.calls: dict[str, tuple[str, object]] = {}  # by id: name and input, until the result
        self._last_said = ("", "")

    def payloads(self, row: object) -> Iterator[Json]:
        """What hooks would have been sent, in the common form."""
        return iter(())

    def look_ahead(self, lines: Iterable[bytes]) -> None:
        """The rows that are about to be read, for a host whose later rows take back earlier ones."""

    def directory_of(self, row: object) -> str:
        """Where the session started, if this row says."""
        return ""

    def start_directory(self, path: str) -> str:
        rows = map(parsed, first_lines(path, 30))
        return next(filter(os.path.isabs, map(self.directory_of, rows)), "")

    def session_of(self, path: str) -> str:
        """The id that the session's hooks were given. Most hosts put it in the path."""
        return str([path, *re.findall(_UUID, path)][-1])

    def time_of(self, row: object) -> float:
        return parse_time(text_at(row, "timestamp")) or 0

    def row(self, line: bytes) -> object:
        return parsed(line) if any(marker in line for marker in self.markers) else None

    def events(self, row: object) -> list[Event]:
        events = []
        for event in map(self.host.event, self.payloads(row)) if row else ():
            said = event.prompt, event.reply
            if not any(said) or said != self._last_said:  # some hosts log a message in two forms
                events.append(event)
            self._last_said = said
        for call in list(self.calls)[:-MOST_OPEN_CALLS]:
            del self.calls[call]
        return events


def prompt_payload(prompt: str) -> Json:
    return {"hook_event_name": "UserPromptSubmit", "prompt": prompt}


def reply_payload(reply: str) -> Json:
    return {"hook_event_name": "Stop", "last_assistant_message": reply}


def tool_payload(call: str, name: str, given: object, result: object, *, failed: bool) -> Json:
    return {
        "hook_event_name": "PostToolUseFailure" if failed else "PostToolUse",
        "tool_use_id": call,
        "tool_name": name,
        "tool_input": given,
        "error" if failed else "tool_response": result,
    }


def refusal_payload(call: str, name: str, given: object, reason: str = "") -> Json:
    """Only for what the host itself records as refused, never for words in a tool's output."""
    return {**tool_payload(call, name, given, "", failed=True), "refusal": reason}


def _reader(host: Host) -> Reader:
    if not host.transcripts:
        return Reader(host)
    reader: Reader = __import__(f"{host.__module__}.transcript", fromlist=["READER"]).READER(host)
    return reader


def paths(host: Host, suffix: str = "") -> list[str]:
    """All of the host's transcripts, of any project."""
    import glob  # no hook lists them

    within = (os.path.join(glob.escape(host.home()), *p.split("/")) for p in host.transcripts)
    return [path for pattern in within for path in glob.glob(pattern + suffix)]


def read_events(
    host: Host, path: str, offset: int, unheard: Periods = (), doubtful: Periods = ()
) -> Iterator[tuple[list[Event] | None, int]]:
    """For each row, the events that hooks would have had and the offset at which to carry on.

    A row that may lie within one of the periods `unheard` gives None, as does the rest of its turn.
    So does one whose time, or else the file's, is within one of those that are `doubtful`.
    """
    reader = _reader(host)
    is_unheard = False
    with open(path, "rb") as file:
        file.seek(offset)
        reader.look_ahead(iter(lambda: file.readline(LONGEST_ROW), b""))
        # A call may lie before the offset and its result after it.
        start = file.seek(max(0, offset - LOOK_BACK))
        for line in file.read(offset - start).split(b"\n"):
            reader.events(reader.row(line))
        while line := file.readline(LONGEST_ROW):
            row = reader.row(line)
            if row is None and len(line) < LONGEST_ROW and not line.endswith(b"\n"):
                return  # the host is still writing this row
            offset += len(line)
            events = reader.events(row)
            needs_time = any(unheard or doubtful or each.prompt for each in events)
            when = reader.time_of(row) if needs_time else 0
            for event in events:
                event.time = when
            if events and (unheard or doubtful):
                goes_on = is_unheard and not any(event.prompt for event in events)
                first, last = (when, when) if when else (0, os.path.getmtime(path))
                is_unheard = goes_on or any(a <= last and first <= b for a, b in unheard)
                is_unheard |= any(int(a) <= last <= b for a, b in doubtful if when or a < last)
            yield None if is_unheard and events else events, offset


def skipped(host: Host) -> list[str]:
    """The host's transcripts that cannot be read, because it has compressed them."""
    return sorted(paths(host, ".zst"))


def calls_in_last_turn(event: Event) -> int:
    host = named(event.host)
    path, calls = host.transcript_of(event), 0
    if os.path.isfile(path):
        for events, _ in read_events(host, path, max(0, os.path.getsize(path) - RECENT_BYTES)):
            for each in events or ():
                calls = 0 if each.prompt else calls + bool(each.tool.name)
    return calls


def first_lines(path: str, count: int) -> Iterator[bytes]:
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                yield from (file.readline(LONGEST_ROW) for _ in range(count))
    except OSError:
        return


def session_of(host: Host, path: str) -> str:
    return _reader(host).session_of(path)


def start_directory(host: Host, path: str) -> str:
    """Where the session was started; empty if its first rows do not say."""
    return _reader(host).start_directory(path)
