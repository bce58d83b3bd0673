"""What memory did, and when: local, and bounded in size and age.

An entry names topics and counts characters. Its only text is a stopped call, redacted and cut.

A hook's entries are appended as one when it closes, unless the turn is private.
"""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping

from muse_memory.errors import BusyError
from muse_memory.record import Record, parse_json
from muse_memory.store import conversations, database
from muse_memory.text import printable

STARTED, ENDED, TURN_ENDED = "session-start", "session-end", "turn-end"
TOLD, LOOKED_UP, ASKED, ANSWERED, LEARNED = "told", "looked-up", "asked", "answered", "learned"
# A stop whose call is not REPEATED before the turn ends counts as a change of course.
STOPPED, REPEATED, CAME_BACK = "stopped", "repeated", "came-back"
EXPIRED, BRIEFED = "proposal-expired", "briefed"
MOST_IN_A_DAY = 6000  # a day that is this full takes only the starts and ends of sessions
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
        try:
            with database.Transaction():
                is_full = _entries_on(time.time() // 86_400) >= MOST_IN_A_DAY
                for entry in (e for e in entries if not is_full or e.verb in (STARTED, ENDED)):
                    entry.time, entry.project = time.time(), project
                    entry.host, entry.session = host, session[:64]
                    if entry.call and conversations.of(session).had_private:
                        entry.call = ""  # it may repeat that
                    add(entry)
        except (OSError, BusyError):
            pass  # memory works on a read-only store too


def add(entry: Entry) -> None:
    stored = json.dumps(entry.as_json())
    database.insert("activity", time=entry.time, project=entry.project, entry=stored)


def note_expired(project: str, proposal_id: str) -> None:
    add(Entry(time=time.time(), project=project, verb=EXPIRED, refs=[f"proposal {proposal_id}"]))


def _entries_on(day: float) -> int:
    """By the numbers of its first and last rows, which costs a hook less than counting."""
    within = "SELECT rowid FROM activity WHERE time >= ? AND time < ? ORDER BY time"
    edges = [
        database.value(f"{within} {way} LIMIT 1", day * 86_400, (day + 1) * 86_400)
        for way in ("ASC", "DESC")
    ]
    return edges[1] - edges[0] + 1 if edges[0] else 0


def entries(project: str, since: float = 0) -> Iterator[Entry]:
    """Newest first."""
    query = "SELECT entry FROM activity WHERE project = ? AND time >= ?"
    found = database.rows(f"{query} ORDER BY time DESC, rowid DESC", project, since)
    return (Entry(**parse_json(entry)) for (entry,) in found)


def full_days(since: float) -> int:
    days = range(int(since // 86_400), int(time.time() // 86_400) + 1)
    return sum(_entries_on(day) >= MOST_IN_A_DAY for day in days)


def rewrite(
    project: str, refs: Mapping[str, str], is_secret: Callable[[str], bool] | None = None
) -> int:
    """Make these refs others or, for "", remove them. Returns how many entries that changed."""
    marks, changed = [json.dumps(ref) for ref in refs] + (['"call"'] if is_secret else []), 0
    with database.Transaction():
        for number, stored in database.rows("SELECT rowid, entry FROM activity"):
            if not any(mark in stored for mark in marks):
                continue
            entry = Entry(**parse_json(stored))
            # In another project, the ref of a project's own topic means another topic.
            is_here = entry.project == project
            ours = [ref for ref in entry.refs if is_here or ref.startswith(("global/", "folder/"))]
            renamed = (refs.get(ref, ref) if ref in ours else ref for ref in entry.refs)
            entry.refs = list(filter(None, renamed))
            entry.call = "" if is_secret and is_secret(entry.call) else entry.call
            if ours and not entry.refs:
                database.write("DELETE FROM activity WHERE rowid = ?", number)
            elif (new := json.dumps(entry.as_json())) != stored:
                database.write("UPDATE activity SET entry = ? WHERE rowid = ?", new, number)
            else:
                continue
            changed += 1
    return changed
