"""What memory did, and when: local, a file a day, and bounded in size and age.

An entry names topics and counts characters. Its only text is a stopped call, redacted and cut.

A hook's entries are appended as one when it closes, unless the turn is private.
"""

from __future__ import annotations

import os
import time

from muse_memory.record import Record, parse_json
from muse_memory.store import files, locations
from muse_memory.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping

STARTED, ENDED, TURN_ENDED = "session-start", "session-end", "turn-end"
TOLD, LOOKED_UP, ASKED, ANSWERED, LEARNED = "told", "looked-up", "asked", "answered", "learned"
# A stop whose call is not REPEATED before the turn ends counts as a change of course.
STOPPED, REPEATED, CAME_BACK = "stopped", "repeated", "came-back"
EXPIRED, BRIEFED = "proposal-expired", "briefed"
DAYS = 90
DAY_BYTES = 1024 * 1024  # a day that is this full takes only the starts and ends of sessions
CALL_CHARS = 120


class Entry(Record):
    time: float = 0.0
    project: str = ""
    verb: str = ""
    host: str = ""
    session: str = ""
    refs: list[str] = []  # of topics, or FILE:LINE for a line of an instruction file
    why: str = ""
    chars: int = 0  # that went into the model's context
    call: str = ""
    request: str = ""  # the id that pairs a request with its answer


class Timeline:
    """Entries that are still to be written."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []

    def add(self, verb: str, refs: Iterable[str] = (), **fields: object) -> None:
        self.entries.append(Entry(verb=verb, refs=list(refs), **fields))

    def stopped(self, source: str, call: str, chars: int = 0) -> None:
        """`source` is the guard's topic, or FILE:LINE; `chars` the length of its reason."""
        from muse_memory.redaction import redact

        brief = "" if "<private" in call.lower() else " ".join(redact(call[:4000]).split())
        brief = printable(brief[:CALL_CHARS])
        self.add(STOPPED, [source], call=brief, chars=chars)

    def save(self, project: str, host: str, session: str) -> None:
        entries, self.entries = self.entries, []
        path = _path(_day(time.time()))
        try:
            size = os.path.getsize(path) if os.path.exists(path) else 0
            kept = [e for e in entries if size < DAY_BYTES or e.verb in (STARTED, ENDED)]
            for entry in kept:
                entry.time, entry.project = time.time(), project
                entry.host, entry.session = host, session[:64]
            if kept:
                files.append(path, _as_bytes(kept))
            for day in () if size else files.names_in(_path()):
                if day < _day(time.time() - DAYS * 86_400):
                    files.remove(_path(day))
        except OSError:
            pass  # memory works on a read-only store too


def _path(*day: str) -> str:
    return locations.state_path("activity", *day)


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d.log", time.gmtime(moment))


def _days(since: float = 0) -> list[str]:
    return [_path(day) for day in files.names_in(_path()) if day >= _day(max(0, since))]


def _as_bytes(entries: list[Entry]) -> bytes:
    # The line break comes first, so that a torn entry cannot take the next one with it.
    return b"".join(b"\n" + files.to_json(entry.as_json())[:-1] for entry in entries)


def _read(path: str) -> list[Entry]:
    lines = (files.read_bytes(path) or b"").splitlines()
    parsed = (parse_json(line, time=float, project=str, verb=str) for line in lines)
    found = [Entry(**fields) for fields in parsed if 0 < fields.get("time", 0) < 1e11]
    return [entry for entry in found if all(isinstance(ref, str) for ref in entry.refs)]


def entries(project: str, since: float = 0) -> Iterator[Entry]:
    """Newest first."""
    for path in reversed(_days(since)):
        yield from (e for e in reversed(_read(path)) if e.project == project and e.time >= since)


def full_days(since: float) -> int:
    return sum(os.path.getsize(path) >= DAY_BYTES for path in _days(since))


def rewritten(
    project: str, refs: Mapping[str, str], is_secret: Callable[[str], bool] | None = None
) -> dict[str, bytes]:
    """What each file must become for these refs to be others, or for "" to be gone."""
    changed, marks = {}, [files.to_json(ref)[:-1] for ref in refs]
    for path in _days():
        data = files.read_bytes(path) or b""
        if not (any(mark in data for mark in marks) or (is_secret and b'"call"' in data)):
            continue
        before, kept = _read(path), []
        for entry in (Entry(**entry.as_json()) for entry in before):
            old = entry.refs
            new = (refs.get(ref, ref) if _is_seen(ref, entry, project) else ref for ref in old)
            entry.refs = list(filter(None, new))
            if entry.call and is_secret and is_secret(entry.call):
                entry.call = ""
            if entry.refs or not old:
                kept.append(entry)
        if (data := _as_bytes(kept)) != _as_bytes(before):
            changed[path] = data
    return changed


def _is_seen(ref: str, entry: Entry, project: str) -> bool:
    """In another project, the ref of a project's own topic means another topic."""
    return entry.project == project or ref.startswith(("global/", "folder/"))


def carry(project: str, refs: Mapping[str, str]) -> None:
    """What was counted follows topics to their new refs. The caller holds the lock."""
    for path, data in rewritten(project, refs).items():
        files.write(path, data)
