"""PreToolUse: approve a call of ours, in a host that takes approval before it would ask."""

from __future__ import annotations

from muse_memory.lifecycle import permission_request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    if hook.event.takes_approval:
        permission_request.handle(hook)
