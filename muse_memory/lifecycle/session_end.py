"""SessionEnd: carry on with Stop's work. The host may kill it at any step, and that is safe."""

from __future__ import annotations

from muse_memory.lifecycle import stop
from muse_memory.lifecycle.hook import Hook
from muse_memory.workspace.session import note_ended


def handle(hook: Hook) -> None:
    if hook.event.child:
        return
    try:
        note_ended(hook.workspace, hook.event)
        stop.handle(hook)
    finally:
        hook.session.drop()
