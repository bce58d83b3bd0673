"""The timeline, read back: by session, and with what became of each stop and request."""

from __future__ import annotations

import time
from typing import NamedTuple

from muse_memory.store import timeline
from muse_memory.store.times import DAY, as_timestamp
from muse_memory.workspace.scopes import Workspace

CHANGED_COURSE, OPEN, UNANSWERED = "changed-course", "open", "unanswered"


class Line(NamedTuple):
    """A stop's outcome is changed-course, repeated or open. A request's is answered, unanswered or open."""

    time: str
    host: str
    session: str
    verb: str
    refs: list[str]
    why: str
    chars: int
    call: str
    outcome: str


class SessionLines(NamedTuple):
    """What the user did, and tool calls that name no session, come under the session ""."""

    session: str
    host: str
    began: str
    lines: list[Line]


def lines(ws: Workspace, days: float) -> list[Line]:
    """Newest first, which is the order in which an outcome is known before its cause."""
    found, answered = [], set()
    ended: set[str] = set()  # sessions in which the turn now being read is over
    repeated: dict[str, set[str]] = {}  # by session, later in that turn
    for entry in timeline.entries(ws.project.id, time.time() - days * DAY):
        session, verb, outcome = entry.session, entry.verb, ""
        if verb in (timeline.TURN_ENDED, timeline.ENDED):
            ended.add(session)
            repeated[session] = set()
        elif verb == timeline.REPEATED:
            repeated.setdefault(session, set()).update(entry.refs)
        elif verb == timeline.ANSWERED:
            answered.add((session, entry.request))
        elif verb == timeline.ASKED:
            outcome = UNANSWERED if session in ended else OPEN
            if (session, entry.request) in answered:
                answered.remove((session, entry.request))
                outcome = timeline.ANSWERED
        elif verb == timeline.STOPPED:
            outcome = CHANGED_COURSE if session in ended else OPEN
            if repeated.get(session, set()).intersection(entry.refs):
                outcome = timeline.REPEATED
        if verb == timeline.BRIEFED:
            entry.refs = []
        if verb != timeline.TURN_ENDED:
            what = (verb, entry.refs, entry.why, entry.chars, entry.call, outcome)
            found.append(Line(as_timestamp(entry.time), entry.host, session, *what))
    return found


def by_session(ws: Workspace, days: float = 7, limit: int = 50) -> list[SessionLines]:
    """The sessions that were last active come first. Each has its lines in the order they happened."""
    grouped: dict[tuple[str, str], list[Line]] = {}
    for line in lines(ws, days):
        grouped.setdefault((line.session, line.host), []).append(line)
    latest = list(grouped.items())[:limit]
    return [SessionLines(session, host, own[-1].time, own[::-1]) for (session, host), own in latest]
