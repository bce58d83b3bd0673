"""PostToolUse and PostToolUseFailure: add the call to the turn, and tell what is known of its file or its error."""

from __future__ import annotations

from muse_memory.guards.check import after_call
from muse_memory.hosts.event import EDIT, READING_TOOLS, SHELL
from muse_memory.sessions import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.extract.failures import Failure
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event, tool, session = hook.event, hook.event.tool, hook.session
    if session.logs_work and not hook.workspace.keeps_log:
        record.note_off(hook.workspace, session)
    failure = _failure(hook) if record.may_have_failed(tool) else None
    if tool.kind == SHELL or (tool.kind == EDIT and not tool.failed):
        after_call(hook, shows_failure=bool(failure))
    if tool.paths and not tool.failed:
        from muse_memory.recall import by_file

        hook.inject("file", by_file.for_files(hook.workspace, session, event))
    if tool.is_outside and not tool.refused:  # a subagent's report carries what it read
        record.note_outside_text(hook.workspace, session, is_live=True)
    if event.child:
        return
    if tool.kind == EDIT and not tool.failed:  # the turn may have entered a worktree
        session.root = hook.workspace.root
    record.add_live_call(session, tool, failure)
    if tool.reason:
        from muse_memory.learn.reflection import due

        hook.context.append(due.at_refusal(hook.workspace, session))
    if tool.memory_tool and tool.memory_tool not in READING_TOOLS:
        from muse_memory.learn import notices

        hook.notices += notices.of_saves(hook.workspace, hook.notices)


def _failure(hook: Hook) -> Failure | None:
    """Tell the error's lesson or, if it has none and has been met before, what worked then."""
    from muse_memory.sessions import failures

    ws, event, session = hook.workspace, hook.event, hook.session
    if not (failure := failures.failure_of(ws, event.tool)):
        return None
    from muse_memory.learn.reflection import due
    from muse_memory.recall import lessons

    known = lessons.for_error(ws, failure)
    hook.inject("error", lessons.beside_error(ws, known, session.shown_to(event.child)))
    sessions = 0 if event.child else failures.count(ws, session, failure)
    if sessions and known:
        session.note_came_back([lesson.ref for lesson in known], "error")
    elif sessions > 1:
        hook.inject("error", lessons.as_history(failures.last_time(ws, session, failure.signature)))
        hook.context.append(due.at_error(ws, session, sessions))
    return failure
