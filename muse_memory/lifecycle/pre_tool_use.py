"""PreToolUse: leave fast unless a guard matches the call, or it is a call of ours to approve."""

from __future__ import annotations

from muse_memory.guards.check import before_call
from muse_memory.hosts.event import EDIT, SHELL
from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    if event.tool.memory_tool and event.takes_approval:
        from muse_memory.lifecycle import permission_request

        permission_request.handle(hook)
    # Without a session, a stop could not be remembered, and would be for ever.
    elif event.tool.kind in (SHELL, EDIT) and event.session and (reason := before_call(hook)):
        hook.deny(reason)
