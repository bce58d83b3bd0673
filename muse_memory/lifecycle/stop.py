"""Stop: file what is certain, mine the transcript, and sweep. Hosts give SessionEnd no time for this."""

from __future__ import annotations

from muse_memory.hosts.event import ASSISTANT
from muse_memory.service import capturing, mining, reviewing, sweeping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    if event.child or hook.workspace.newer_format:
        return
    ws = hook.workspace
    capturing.observe(ws, ASSISTANT, event.reply, session_id=event.session)
    # File first: a long or unreadable transcript must not hold up what the user has just taught.
    reviewing.consolidate(ws)
    if mining.mine_transcript(ws, event):
        reviewing.consolidate(ws)
    sweeping.tend(ws)
