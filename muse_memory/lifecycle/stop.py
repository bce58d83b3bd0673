"""Stop: file what is certain, mine the transcript, and sweep. Hosts give SessionEnd no time for this."""

from __future__ import annotations

import os

from muse_memory.config import PERSONAL
from muse_memory.hosts.event import ASSISTANT
from muse_memory.service import notices
from muse_memory.learn import capturing, mining, review
from muse_memory.service.moving import following
from muse_memory.service.topics import sweeping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    if event.child or hook.workspace.newer_format:
        return
    ws, reports = hook.workspace, []
    # The reply may repeat what was private, or recite memory: "Forgot that we use npm".
    recites = hook.is_private or bool(hook.session.part("turn").get("recites"))
    if recites:
        capturing.disregard(ws, ASSISTANT, event.reply)
    else:
        capturing.observe(ws, ASSISTANT, event.reply, session_id=event.session, event=event)
    try:
        # File first: a long or unreadable transcript must not hold up what the user has just taught.
        reports.append(review.consolidate(ws))
        if mining.mine_transcript(ws, event, replies=not recites):
            reports.append(review.consolidate(ws))
    finally:
        if event.shows_notices:
            hook.notices += notices.of_filing(ws, reports)
        else:
            notices.put_off(ws, sum(len(report["learned"]) for report in reports))
    if event.shows_notices and reports[-1]["proposals_held"]:
        hook.notices += notices.of_conflicts(ws, event.session) + notices.of_expiry(ws)
    if event.name == "Stop" and ws.config["always_memorize"]:
        from muse_memory.learn import asking

        hook.request = asking.to_memorize(ws.config, hook.session, event)
    if os.path.isdir(os.path.join(ws.scope(PERSONAL).directory, "handoff")):
        from muse_memory.service.work import commit_log

        commit_log.catch_up(ws)
    if event.name == "Stop":
        followed = following.tend(ws)
        hook.notices += followed if event.shows_notices else []
    sweeping.tend(ws)
