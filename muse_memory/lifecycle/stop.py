"""Stop: close the turn, file what is certain, and sweep. Hosts give SessionEnd no time for this."""

from __future__ import annotations

import os

from muse_memory.config import PERSONAL
from muse_memory.importers import follow
from muse_memory.learn import notices, turn_end
from muse_memory.lifecycle.hook import Hook
from muse_memory.topics import rule_conflicts, sweep_schedule


def handle(hook: Hook) -> None:
    event = hook.event
    if event.child or hook.workspace.newer_format:
        return
    ws, session = hook.workspace, hook.session
    has_worked = event.name == "Stop" or bool(session.turn)
    if event.name == "Stop":
        session.note_turn_ended()
    try:
        turn_end.end_turn(ws, session, event)
    finally:
        hook.notices += notices.of_saves(ws, hook.notices) if event.shows_notices else []
    if event.name == "Stop" and session.steps_due:
        from muse_memory.guards.check import before_finishing

        hook.request = before_finishing(hook)
    if event.name == "Stop" and ws.config["always_memorize"] and not hook.request:
        from muse_memory.learn import always_memorize

        hook.request = always_memorize.request(ws, session, event)
    if os.path.isdir(os.path.join(ws.scope(PERSONAL).directory, "handoff")):
        from muse_memory.topics import commit_log

        commit_log.catch_up(ws)
    if event.name == "Stop":
        followed = follow.catch_up(ws)
        hook.notices += followed if event.shows_notices else []
    sweep_schedule.sweep_if_due(ws, has_worked=has_worked)
    if event.name == "Stop":
        opposites = notices.of_opposite_rules(ws, rule_conflicts.find_new(ws))
        hook.notices += opposites if event.shows_notices else []
