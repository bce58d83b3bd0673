"""PostToolUse: leave fast, unless a command failed, a failure is open, or there is something to queue."""

from __future__ import annotations

from muse_memory.hosts.event import EDIT, SHELL, TOOL
from muse_memory.service import capturing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event, tool = hook.event, hook.event.tool
    if tool.kind in (SHELL, EDIT) and not tool.interrupted:
        _follow_failures(hook)
    if not event.child and capturing.is_worth_reading(tool) and not hook.is_private:
        detail = f"{tool.name} {tool.command or ' '.join(tool.paths)}"
        capturing.observe(
            hook.workspace, TOOL, tool.output, session_id=event.session, detail=detail
        )


def _follow_failures(hook: Hook) -> None:
    tool = hook.event.tool
    if tool.kind == SHELL if tool.failed else hook.session.state.get("failures"):
        from muse_memory.service import solving

        learn = not (hook.event.child or hook.is_private)
        if tool.failed:
            hook.context.append(solving.failed(hook.workspace, hook.session, tool, learn=learn))
        else:
            solving.succeeded(hook.workspace, hook.session, tool, learn=learn)
