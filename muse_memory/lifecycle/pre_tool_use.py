"""PreToolUse: leave fast unless a guard matches the call, or it is a call of ours to approve."""

from __future__ import annotations

from muse_memory.guards import compiled
from muse_memory.guards.guard import ABSOLUTE, FIRST, OFF
from muse_memory.hosts.event import EDIT, SHELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.guards.call import Call
    from muse_memory.guards.compiled import CompiledGuards
    from muse_memory.guards.guard import Guard
    from muse_memory.lifecycle.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    if event.tool.memory_tool and event.takes_approval:
        from muse_memory.lifecycle import permission_request

        permission_request.handle(hook)
    # Without a session, a stop could not be remembered, and would be for ever.
    elif event.tool.kind in (SHELL, EDIT) and event.session:
        _check(hook)


def current_guards(hook: Hook) -> CompiledGuards:
    found = compiled.load(hook.event.host, hook.start)
    if found.is_current(hook.event.host):
        return found
    from muse_memory.guards.build import rebuild

    return rebuild(hook.workspace_even_if_off, hook.start)


def call_of(hook: Hook, found: CompiledGuards) -> Call:
    from muse_memory.guards.call import Call

    tool = hook.event.tool
    return Call(found.root, hook.event.cwd, tool.command, tool.added_text)


def _check(hook: Hook) -> None:
    found, session = current_guards(hook), hook.session
    if not (found.rows or "memory" in hook.event.tool.command):
        return
    call, breaches = call_of(hook, found), []
    guards = found.guards()
    if call.approves_a_proposal():
        hook.notices.append("muse-memory stopped the agent from approving a proposal; only you can")
        hook.deny("Only the user can approve a proposal. Ask them to type /approve with its id.")
        return
    if call.changes_a_guard(has_absolute=any(guard.mode == ABSOLUTE for guard in guards)):
        hook.notices.append("muse-memory stopped the agent from changing a guard; only you can")
        hook.deny("Only the user can change a guard. Give them the command to run themselves.")
        return
    for guard in guards:
        is_due = guard.kind == FIRST and guard.id in session.steps_due
        part = guard.mode != OFF and call.breach(guard, is_due=is_due)
        is_overridden = guard.name_for(hook.event.child) in session.overridden
        if part and (guard.mode == ABSOLUTE or not is_overridden):
            breaches.append((guard, part))
    if breaches:
        _stop(hook, found.project, breaches)


def _stop(hook: Hook, project: str, breaches: list[tuple[Guard, str]]) -> None:
    from muse_memory.guards import stops
    from muse_memory.hosts.slash_commands import prefix

    event, ws = hook.event, hook.workspace
    armed = [(guard, part) for guard, part in breaches if stops.is_armed(project, guard)]
    call = event.tool.command or breaches[0][1]
    stopping, overridden = stops.decide(hook.session, event.child, armed, call)
    for guard in overridden:
        if review := stops.note_override(ws, hook.session, guard):
            hook.notices.append(
                f"muse-memory: the agent keeps overriding the guard against {guard.description}. "
                f"To switch it off: {prefix(event.host)}approve {review}"
            )
    if stopping:
        if stopping[0].mode != ABSOLUTE:
            hook.session.save()  # first: if that fails, the call has to run
        hook.deny(stops.reason(stopping))
        hook.notices.append(stops.notice(stopping[0]))
        if not event.child:
            from muse_memory.sessions import record

            record.add_stopped_call(hook.session, event.tool)
