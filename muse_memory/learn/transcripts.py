"""Learning from a transcript: the same events as the hooks get, through the same learner."""

from __future__ import annotations

import os
import time

from muse_memory import hosts
from muse_memory.hosts.transcript import read_events
from muse_memory.store import files, locations
from muse_memory.workspace.off_periods import periods_off
from muse_memory.workspace.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from muse_memory.hosts.event import Event
    from muse_memory.learn.learner import Learner
    from muse_memory.workspace.scopes import Workspace

# Of a backlog only the end is read, so that it holds up one turn at most. `backfill` reads it all.
MOST_BYTES, MOST_EVENTS = 16 * 1024 * 1024, 500


def catch_up(ws: Workspace, session: Session, event: Event) -> bool:
    """Learn from the turns of this session that the hooks missed. Returns whether any taught."""
    if not (ws.config["session_consolidation"] and ws.config["capture_enabled"]):
        return False
    host = hosts.named(event.host)
    path = host.transcript_of(event)
    if not os.path.isfile(path):
        return False
    # The bookmark outlives the session's state, because a session can be resumed.
    bookmark = locations.state_path("transcripts", files.fingerprint(path) + ".json")
    size, offset = os.path.getsize(path), files.read_json(bookmark, offset=int).get("offset", 0)
    if offset == size:
        return False
    offset = max(offset if offset < size else 0, size - MOST_BYTES, 0)
    missed: list[Event] = []
    is_missed = False
    for events, end in read_events(host, path, offset, periods_off(ws)):
        for each in events:
            if each.name == "UserPromptSubmit" and each.from_user:
                is_missed = not session.has_heard(each.prompt)
            if is_missed:
                each.tool.output = each.tool.output[-20_000:]
                missed = [*missed[1 - MOST_EVENTS :], each]
        offset = end
        if time.monotonic() > ws.caller.deadline:
            break
    taught = False
    if missed:
        from muse_memory.learn.learner import MISSED, Learner

        with Learner(ws, Session(""), MISSED, session.id) as learner:
            learn_from(learner, missed)
        taught = bool(learner.queued)
    files.write_json(bookmark, {"offset": offset})
    return taught


def learn_from(learner: Learner, events: Iterable[Event]) -> None:
    """Calls before the first prompt are passed over: their turn may have been private."""
    from muse_memory.learn import failed_commands

    for event in events:
        if time.monotonic() > learner.ws.caller.deadline:
            return
        if event.name == "UserPromptSubmit" and event.from_user:
            learner.begin_turn(event.prompt)
        elif event.tool.name and learner.session.heard:
            learner.turn.note_call(event.tool, learner.ws.root)
            if learner.turn.may_learn_from(event.tool):
                failure = failed_commands.failure_of(learner.ws, event.tool)
                failed_commands.note_command(learner, event.tool, failure)
