"""PostToolUse: leave fast, unless a failure is open, a file was touched or there is news to queue."""

from __future__ import annotations

from muse_memory.hosts.event import EDIT, SHELL, TOOL
from muse_memory.learn import capturing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook

_RECITED = ("memory_list", "memory_manage", "memory_purge")


def handle(hook: Hook) -> None:
    event, tool = hook.event, hook.event.tool
    if not event.child:
        _note_call(hook)
    if tool.kind in (SHELL, EDIT) and not tool.interrupted:
        _follow_failures(hook)
    if tool.paths and not tool.failed:
        from muse_memory.service.recall import injecting

        hook.context.append(injecting.for_files(hook.workspace, hook.session, event))
    if not event.child and capturing.is_worth_reading(tool) and not hook.is_private:
        detail = f"{tool.name} {tool.command or ' '.join(tool.paths)}"
        capturing.observe(
            hook.workspace, TOOL, tool.output, session_id=event.session, detail=detail
        )


def _note_call(hook: Hook) -> None:
    turn = hook.session.part("turn")
    if "calls" in turn:
        turn["calls"] += 1
    if hook.event.tool.name.endswith(_RECITED):
        turn["recites"] = True


def _follow_failures(hook: Hook) -> None:
    tool = hook.event.tool
    matters = tool.kind == SHELL if tool.failed else hook.session.state.get("failures")
    if matters:
        from muse_memory.learn import solving

        learn = not (hook.event.child or hook.is_private)
        if tool.failed:
            hook.context.append(solving.failed(hook.workspace, hook.session, tool, learn=learn))
        else:
            solving.succeeded(hook.workspace, hook.session, tool, learn=learn)
