"""PostToolUse: leave fast, unless the output holds something to offer for review."""

from __future__ import annotations

from muse_memory.hosts.event import TOOL
from muse_memory.service import capturing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event, tool = hook.event, hook.event.tool
    if not event.child and capturing.is_worth_reading(tool):
        detail = " ".join([tool.name, tool.command, *tool.paths])
        capturing.observe(
            hook.workspace, TOOL, tool.output, session_id=event.session, detail=detail
        )
