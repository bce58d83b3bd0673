"""PreCompact: note what was in context, for the SessionStart that follows."""

from __future__ import annotations

from muse_memory.lifecycle.hook import Hook
from muse_memory.recall import opening


def handle(hook: Hook) -> None:
    if not hook.event.child:
        opening.note_context(hook.session)
        hook.session.begin_context()  # some hosts send no SessionStart after it
