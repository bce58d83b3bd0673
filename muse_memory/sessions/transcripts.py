"""Logging from a transcript: the turns that the hooks missed, and calls of which no hook hears."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable

from muse_memory import hosts
from muse_memory.hosts import Host
from muse_memory.hosts.event import Event, ToolCall
from muse_memory.hosts.slash_commands import is_ours
from muse_memory.hosts.transcript import read_events
from muse_memory.sessions import record
from muse_memory.store import conversations, database, files, off_periods, records, turns
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session

# Of a backlog only the end is read, so that it holds up one turn at most. `backfill` reads it all.
MOST_BYTES, MOST_EVENTS = 16 * 1024 * 1024, 500
SAME_TURN_SECONDS = 10  # a fork's transcript repeats its parent's turns, with their times


class Said:
    """A prompt that has just been logged from a transcript."""

    def __init__(self, prompt: str, lines: list[str], turn: str, when: float) -> None:
        self.prompt, self.lines, self.turn, self.time = prompt, lines, turn, when


class Replayer:
    """Gives one transcript's events to `record`. `live` is the session that the hooks follow."""

    def __init__(self, ws: Workspace, name: str, state: str, live: Session | None = None) -> None:
        self._ws, self._state, self._live = ws, state, live
        self._session = Session("")
        self._session.id, self._session.root = name, ws.root
        self._known_turn = ""  # the log has it already
        self.said: list[Said] = []
        self.has_refusal = False  # with a reason that the user typed

    def play(self, events: Iterable[Event | None]) -> None:
        """None stands for what was said while memory was off."""
        for event in events:
            if event is None:
                self._known_turn = ""
                record.note_unheard(self._ws, self._session)
            elif event.name == "UserPromptSubmit" and event.from_user:
                self._prompt(event)
            elif event.tool.name:
                self._call(event.tool)
            elif event.reply:
                self._reply(event.reply)

    def _prompt(self, event: Event) -> None:
        ws, session = self._ws, self._session
        is_heard = bool(self._live and self._live.has_heard(event.prompt))
        lines = record.lines_of(event.prompt)
        mark = record.mark_of(record.prompt_text(lines))
        self._known_turn = self._logged_as(mark, event)
        is_withdrawn = turns.is_withdrawn(ws.project.id, mark)
        if self._known_turn or is_heard or is_withdrawn:
            session.turn, session.logs_work = "", False
            if record.is_private(event.prompt):
                record.note_unheard(ws, session)
            return
        record.open_turn(ws, session, event, [] if is_ours(event.prompt) else lines, self._state)
        session.quotes_memory = is_ours(event.prompt)
        self.said.append(Said(event.prompt, lines, session.turn, event.time))

    def _logged_as(self, mark: str, event: Event) -> str:
        for turn in turns.with_mark(self._ws.project.id, mark):
            by_a_hook = turn.session == self._session.id and turn.time == turn.logged
            is_forked = turn.host == event.host and abs(turn.time - event.time) < SAME_TURN_SECONDS
            if by_a_hook or is_forked:
                return turn.id
        return ""

    def _call(self, tool: ToolCall) -> None:
        ws, session = self._ws, self._session
        if tool.is_outside and not tool.refused:
            record.note_outside_text(ws, session)
        if tool.refused and self._known_turn:
            self._add_refusal(tool)
        elif session.logs_work and record.may_have_failed(tool):
            from muse_memory.sessions import failures

            failure = failures.failure_of(ws, tool)
            record.add_call(session, tool, failure)
            if failure:
                failures.count(ws, session, failure)
        else:
            record.add_call(session, tool)

    def _add_refusal(self, tool: ToolCall) -> None:
        said, session = record.prompt_text(record.lines_of(tool.reason)), self._session
        calls = turns.calls_of(self._known_turn)
        is_logged = any(call.outcome == turns.REFUSED and call.said == said for call in calls)
        if not (is_logged or conversations.of(session.id).had_private):
            session.turn, session.logs_work = self._known_turn, True
            record.add_call(session, tool)
            session.turn, session.logs_work = "", False
            self.has_refusal |= bool(said)

    def _reply(self, reply: str) -> None:
        """A transcript may have several in a turn. The last is the conclusion."""
        session = self._session
        still_open = session.turn, session.logs_work
        record.close_turn(session, reply)
        session.turn, session.logs_work = still_open


def catch_up(ws: Workspace, session: Session, event: Event) -> Replayer:
    """Log what the hooks missed of this session."""
    replayer, host = Replayer(ws, session.id, turns.WAITING, session), hosts.named(event.host)
    is_on = ws.config["session_consolidation"] and ws.config["capture_enabled"]
    if is_on and os.path.isfile(path := host.transcript_of(event)):
        read(ws, host, path, replayer, whole=False)
    return replayer


def read(ws: Workspace, host: Host, path: str, replayer: Replayer, *, whole: bool) -> bool:
    """Carry on from the bookmark, which outlives the session. Returns whether anything was new."""
    name, size = f"{'log-' if whole else ''}{files.fingerprint(path)}", os.path.getsize(path)
    offset = records.BOOKMARKS.get("", name, offset=int).get("offset", 0)
    if offset == size:
        return False
    offset = offset if offset < size else 0
    start = offset = offset if whole else max(offset, size - MOST_BYTES)
    events: list[Event | None] = []
    where = ws.config, ws.project.id
    periods = off_periods.known(*where), off_periods.suspected(*where)
    for found, offset in read_events(host, path, start, *periods):  # noqa: B007
        for event in found or ():
            event.tool.output = event.tool.output[-20_000:]
        events += [None] if found is None else found
        if len(events) > 2 * MOST_EVENTS:
            _play(replayer, events[:MOST_EVENTS], is_skipped=not whole)
            del events[:MOST_EVENTS]
        if time.monotonic() > ws.caller.deadline:
            break
    _play(replayer, events, is_skipped=False)
    records.BOOKMARKS.put("", name, {"offset": offset})
    return bool(offset != start)


def _play(replayer: Replayer, events: list[Event | None], *, is_skipped: bool) -> None:
    """Of events that are skipped, those that make the conversation private still count."""
    if is_skipped:
        is_private = any(each is None or record.is_private(each.prompt) for each in events)
        events = [None] if is_private else []
    with database.Transaction():
        replayer.play(events)
