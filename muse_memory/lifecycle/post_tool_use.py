"""PostToolUse: leave fast, unless the output shows a failure or its fix, or a file was touched."""

from __future__ import annotations

from muse_memory.extract.turn import Turn
from muse_memory.hosts.event import EDIT, SHELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.lifecycle.hook import Hook

_WRITE_MARKS = ("> ", ">>", " -i", " -pi", "tee ", "patch", "apply", "cp ", "mv ")


def handle(hook: Hook) -> None:
    event, tool, session = hook.event, hook.event.tool, hook.session
    turn = Turn(**session.turn)
    if tool.is_outside and not session.read_outside:  # a subagent's report carries what it read
        from muse_memory.workspace import outside_text

        session.read_outside = True
        outside_text.note_working(hook.workspace.project.id, session)
    if session.heard or tool.paths:
        turn.note_call(tool, hook.workspace.root if tool.paths else "")
        session.turn = turn.as_json()
    if turn.may_learn_from(tool):
        _follow_command(hook)
    if tool.kind == SHELL or (tool.kind == EDIT and not tool.failed):
        _follow_guards(hook)
    if tool.paths and not tool.failed:
        from muse_memory.recall import by_file

        hook.inject("file", by_file.for_files(hook.workspace, session, event))


def _follow_guards(hook: Hook) -> None:
    """Note the steps that are owed since the last edit, and a failing command that works again."""
    tool, session = hook.event.tool, hook.session
    may_write = tool.kind == EDIT or any(mark in tool.command for mark in _WRITE_MARKS)
    if not (may_write or session.steps_due or session.overridden):
        return
    from muse_memory.guards.guard import FAILS, FIRST
    from muse_memory.lifecycle.pre_tool_use import call_of, current_guards

    found = current_guards(hook)
    guards = [guard for guard in found.guards() if guard.kind in (FIRST, FAILS)]
    if not guards:
        return
    call, due = call_of(hook, found), session.steps_due
    firsts = (guard for guard in guards if guard.kind == FIRST)
    session.steps_due = [g.id for g in firsts if call.follow(g, is_due=g.id in due)[1]]
    for guard in guards:
        if guard.error and tool.succeeded and call.breach(guard):
            from muse_memory.guards import stops
            from muse_memory.learn.failed_commands import failure_of

            if stops.is_armed(found.project, guard) and not failure_of(hook.workspace, tool):
                stops.retire(found.project, guard)


def _follow_command(hook: Hook) -> None:
    """Inject an error's lesson, and learn from the command unless a subagent ran it."""
    from muse_memory.learn import failed_commands
    from muse_memory.learn.learner import Learner
    from muse_memory.recall import lessons

    ws, event = hook.workspace, hook.event
    failure = failed_commands.failure_of(ws, event.tool)
    if failure:
        shown = hook.session.shown_to(event.child)
        hook.inject("error", lessons.beside_error(ws, failure, shown))
    if not event.child:
        with Learner(ws, hook.session) as learner:
            failed_commands.note_command(learner, event.tool, failure)
        hook.context += learner.requests
