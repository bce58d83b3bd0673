"""Stop: file what is certain, read what the hooks missed, and sweep. Hosts give SessionEnd no time for this."""

from __future__ import annotations

import os

from muse_memory.config import PERSONAL
from muse_memory.importers import follow
from muse_memory.learn import notices, review, transcripts, turn_end
from muse_memory.topics import rule_conflicts, sweep_schedule
from muse_memory.workspace import outside_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.learn.report import FilingReport
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    if event.child or hook.workspace.newer_format:
        return
    ws, session, reports = hook.workspace, hook.session, []
    if event.name == "Stop":
        session.note_turn_ended()
        turn_end.end_turn(ws, session, event.reply)
        outside_text.note_idle(ws.project.id, session)
    if session.requests:
        review.drop_unanswered(ws, session.id)
    hook.notices += notices.of_replaced(ws, session.disputed)
    session.requests, session.disputed = [], []
    try:
        # File first: a long or unreadable transcript must not hold up what the user has just taught.
        reports.append(review.consolidate(ws))
        if transcripts.catch_up(ws, session, event):
            reports.append(review.consolidate(ws))
    finally:
        if event.shows_notices:
            hook.notices += notices.of_filing(ws, reports, _guarded(hook, reports))
        else:
            notices.defer(ws, sum(len(report.learned) for report in reports))
    if event.shows_notices and reports[-1].proposals_held:
        hook.notices += notices.of_conflicts(ws, event.session) + notices.of_expiry(ws)
    if event.name == "Stop" and ws.config["always_memorize"]:
        from muse_memory.learn import always_memorize

        hook.request = always_memorize.request(ws.config, hook.session, event)
    if os.path.isdir(os.path.join(ws.scope(PERSONAL).directory, "handoff")):
        from muse_memory.topics import commit_log

        commit_log.catch_up(ws)
    if event.name == "Stop":
        followed = follow.catch_up(ws)
        hook.notices += followed if event.shows_notices else []
    sweep_schedule.sweep_if_due(ws)
    if event.name == "Stop":
        opposites = notices.of_opposite_rules(ws, rule_conflicts.find_new(ws))
        hook.notices += opposites if event.shows_notices else []


def _guarded(hook: Hook, reports: list[FilingReport]) -> str:
    for ref in (ref for report in reports for ref in report.learned):
        from muse_memory.guards.manage import guards_notice

        return guards_notice(hook.workspace, ref)
    return ""
