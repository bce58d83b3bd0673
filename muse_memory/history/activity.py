"""The timeline, read back with what became of each stop and request."""

from __future__ import annotations

import time
from typing import NamedTuple

from muse_memory.store import timeline
from muse_memory.store.times import DAY
from muse_memory.workspace.scopes import Workspace

CHANGED_COURSE, OPEN, UNANSWERED = "changed-course", "open", "unanswered"


class Line(NamedTuple):
    """A stop's outcome is changed-course, repeated or open. A request's is answered, unanswered or open."""

    time: float
    host: str
    session: str
    verb: str
    refs: list[str]
    why: str
    chars: int
    call: str
    outcome: str


def lines(ws: Workspace, days: float, *, with_turn_ends: bool = False) -> list[Line]:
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
        if with_turn_ends or verb != timeline.TURN_ENDED:
            what = (verb, entry.refs, entry.why, entry.chars, entry.call, outcome)
            found.append(Line(entry.time, entry.host, session, *what))
    return found
