"""Each session's turns, with what memory learned, told and stopped in them."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from muse_memory.errors import Remedy, UserError
from muse_memory.history import activity
from muse_memory.history.log import PastChange, changes
from muse_memory.search.render import clipped
from muse_memory.store import timeline, turns, versions
from muse_memory.store.change_log import ChangedFile
from muse_memory.store.diff import line_diff
from muse_memory.store.scope import split_shelf
from muse_memory.store.times import DAY
from muse_memory.store.topic import Topic
from muse_memory.store.turns import Turn
from muse_memory.workspace.scopes import BY_AGENT, BY_HOOK, Workspace

SHOWN_CHARS = 300
_TEACHING = ("save", "edit", "capture", "approve", "decide", "reflect")
_IMPORTING = ("import", "adopt")
_UNSHOWN = (timeline.STARTED, timeline.LEARNED, timeline.BRIEFED, timeline.EXPIRED)


class Learned(NamedTuple):
    """The part of a Change that came from one turn."""

    time: float
    verb: str
    actor: str
    change: str
    is_undone: bool
    refs: list[str]  # as they are named now
    retired: list[str]


class ShownTurn(NamedTuple):
    time: float
    prompt: str  # empty for what happened outside any turn of the log
    reply: str
    events: list[activity.Line | Learned]


class ShownSession(NamedTuple):
    session: str  # empty for what happened outside any
    host: str
    turns: list[ShownTurn]


def recent(ws: Workspace, days: float) -> list[ShownSession]:
    """The last active come first. An older turn is there too if it has taught something since."""
    start = time.time() - days * DAY
    logged = turns.between(ws.project.id, start, float("inf"), -1) if ws.keeps_log else []
    lines = activity.lines(ws, days, with_turn_ends=True)
    happened: list[tuple[Any, Turn | None]] = [(each, None) for each in (*logged, *lines[::-1])]
    sessions: dict[str, ShownSession] = {}
    shown: dict[str, ShownTurn] = {}
    current: dict[str, Turn] = {}  # by session, the last active at the end
    ended: set[str] = set()

    def place(turn: Turn) -> ShownTurn:
        key = turn.session[:64]
        sessions[key] = session = sessions.pop(key, ShownSession(key, turn.host, []))
        if turn.id not in shown:
            said = (clipped(" ".join(t.split()), SHOWN_CHARS) for t in (turn.prompt, turn.reply))
            shown[turn.id] = ShownTurn(turn.time, next(said), next(said), [])
            session.turns.append(shown[turn.id])
        return shown[turn.id]

    def at_work(event: activity.Line | Learned) -> Turn:
        """A tool call does not say whose it is."""
        host = getattr(event, "host", "")
        known = [key for key, turn in current.items() if host in ("", turn.host)]
        # A hook files as its turn ends, and an agent that is asked to reflect then goes on.
        likely = [key for key in known if key not in ended] or known
        is_agents = host or getattr(event, "actor", "") in (BY_AGENT, BY_HOOK)
        return current[likely[-1]] if likely and is_agents else Turn(time=event.time)

    for event, source in sorted([*happened, *_learned(ws, start)], key=lambda each: each[0].time):
        key = getattr(event, "session", "")[:64]
        if isinstance(event, Turn):
            current.pop(key, None)
            current[key] = event
            ended.discard(key)
            place(event)
            continue
        if key and isinstance(event, activity.Line):
            unlogged = Turn(id=f"in {key}", session=key, host=event.host, time=event.time)
            current[key] = source = current.pop(key, unlogged)
        if event.verb in (timeline.TURN_ENDED, timeline.ENDED):
            ended.add(key)
        elif event.verb not in _UNSHOWN:
            place(source or at_work(event)).events.append(event)
    for session in sessions.values():
        session.turns.sort(key=lambda turn: turn.time)
    return list(sessions.values())[::-1]


def _followed(ws: Workspace) -> Iterator[tuple[PastChange, dict[ChangedFile, tuple[str, str]]]]:
    """Each Change, newest first, with the name and the REF that each of its files has now."""
    moved: dict[str, tuple[str, str]] = {}
    for past in changes(ws):
        names = {file: f"{file.scope}:{split_shelf(file.path)[1]}" for file in past.record.files}
        now = {file: moved.get(name, (name, file.ref)) for file, name in names.items()}
        yield past, now
        moved.update({file.was: now[file] for file in now if file.was})


def _contents(file: ChangedFile, name: str) -> list[bytes | None]:
    """Before and after. None where there was no file, or that version is no longer kept."""
    key, _, path = name.partition(":")
    kept = {v.revision: v.data for each in versions.ids_at(key, path) for v in versions.kept(each)}
    return [kept.get(file.before), kept.get(file.after)]


def _learned(ws: Workspace, start: float) -> Iterator[tuple[Learned, Turn | None]]:
    for past, now in _followed(ws):
        if past.time < start:
            return
        if past.record.project != ws.project.id or past.verb not in (*_TEACHING, *_IMPORTING):
            continue
        parts: dict[str, Learned] = {}
        for file, (name, ref) in now.items():
            if split_shelf(file.path)[0]:
                continue
            taught = list(past.record.turns or ())
            if past.verb in _TEACHING:
                old, new = (Topic(ref, data or b"").items("turn") for data in _contents(file, name))
                taught += [turn for turn in new if turn not in old]
            about = past.time, past.verb, past.actor, past.id, past.is_undone
            part = parts.setdefault(taught[-1] if taught else "", Learned(*about, [], []))
            (part.refs if file.after else part.retired).append(ref)
        yield from ((part, turns.by_id(turn)) for turn, part in parts.items())


def diff_of(ws: Workspace, change_id: str) -> str:
    for past, now in _followed(ws):
        if past.id == change_id and past.record.project == ws.project.id:
            diffs = []
            for file, (name, _) in now.items():
                before, after = _contents(file, name)
                if (before is None and file.before) or (after is None and file.after):
                    raise UserError(f"that version of {file.ref} is no longer kept")
                diffs.append(line_diff(before, after, file.ref, file.ref))
            return "".join(diffs)
    raise UserError(f"there is no change {change_id[:40]}", Remedy("log"))
