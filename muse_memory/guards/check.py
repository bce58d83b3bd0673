"""Checking an agent's calls: whether one is stopped, what is owed after it, and what before the end."""

from __future__ import annotations

import os

from muse_memory import hosts
from muse_memory.guards import compiled
from muse_memory.guards.guard import ABSOLUTE, FINISHING, FIRST, OFF, WRITE_MARKS
from muse_memory.hosts.event import EDIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from muse_memory.guards.call import Call
    from muse_memory.guards.compiled import CompiledGuards
    from muse_memory.hosts.event import Event
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

    class Hook(Protocol):
        """Most calls need neither the session nor the workspace, so each is opened when asked for."""

        event: Event
        notices: list[str]

        @property
        def start(self) -> str: ...
        @property
        def session(self) -> Session: ...
        @property
        def workspace(self) -> Workspace: ...
        @property
        def workspace_even_if_off(self) -> Workspace: ...


_OTHER_VERBS = ("recall", "show", "save", "help", "log")  # whose operand may be any word


def before_call(hook: Hook) -> str:
    """Why the call is stopped; empty if it may run."""
    found, command = current(hook), hook.event.tool.command
    if not (found.rows or "memory" in command):
        return ""
    call, guards = _call(hook, found), found.guards()
    if act := _users_own_act(call, has_absolute=any(guard.mode == ABSOLUTE for guard in guards)):
        hook.notices.append(f"muse-memory stopped the agent from {act[0]}; only you can")
        return act[1]
    breaches = [
        guard
        for guard in guards
        if guard.mode != OFF
        and call.breach(guard, is_due=True)
        and (guard.kind != FIRST or call.breach(guard, is_due=guard.id in hook.session.steps_due))
    ]
    if not breaches:
        return ""
    from muse_memory.guards import stops

    return stops.stop(hook.workspace, hook.session, hook.event, breaches, hook.notices)


def _users_own_act(call: Call, *, has_absolute: bool) -> tuple[str, str] | None:
    """What the agent would do with our own command that only the user may, and what it is told."""
    for ours in (each for each in call.commands if each.program.replace("_", "-") == "muse-memory"):
        verbs = ours.operands[:2]
        approves = {"approve", "review"}.intersection(verbs) and verbs[0] not in _OTHER_VERBS
        if approves and not {"--help", "-h", "--dry-run"} & ours.flags:
            told = "Only the user can approve a proposal. Ask them to type /approve with its id."
            return "approving a proposal", told
        chooses = "guards" in ours.operands and any(
            f.startswith(("--a", "--o")) for f in ours.flags
        )
        if chooses or (has_absolute and verbs[:1] == ["off"]):
            told = "Only the user can change a guard. Give them the command to run themselves."
            return "changing a guard", told
    return None


def after_call(hook: Hook, *, shows_failure: bool) -> None:
    """Note the steps that are owed since the last edit, and a failing command that works again."""
    tool, session = hook.event.tool, hook.session
    may_write = tool.kind == EDIT or any(mark in tool.command for mark in WRITE_MARKS)
    if not (may_write or tool.failed or session.steps_due or session.overridden):
        return
    found = current(hook)
    guards = [g for g in found.guards() if g.kind == FIRST or g.error]
    if not guards or tool.refused:
        return
    call, due = _call(hook, found), session.steps_due
    session.steps_due = [
        guard.id
        for guard in guards
        if guard.kind == FIRST and call.follow(guard, is_due=guard.id in due, failed=tool.failed)[1]
    ]
    for guard in guards:
        if guard.error and tool.succeeded and not shows_failure and call.breach(guard):
            from muse_memory.guards import stops

            stops.retire(found.project, guard)


def before_finishing(hook: Hook) -> str:
    """What the agent is sent back to do. It is sent once for each run of edits."""
    session = hook.session
    if not session.steps_due or hook.event.continuing:
        return ""
    owed = [
        guard
        for guard in current(hook).guards()
        if guard.id in session.steps_due
        and guard.clause("before") == FINISHING
        and guard.mode != OFF
    ]
    if not owed:
        return ""
    from muse_memory.guards import stops

    return stops.send_back(hook.workspace, session, owed)


def current(hook: Hook, *, with_cues: bool = False) -> CompiledGuards:
    """`with_cues`: those that `shortcut` reads have to be current too."""
    host, start = hook.event.host, hook.start
    found = compiled.load(host, start)
    folders = _folders(hook.event, start) if hosts.named(host).loads_inner_instructions else set()
    inner = compiled.inner_folders(host, found.root or start, folders)
    if found.is_current(host) and inner <= set(found.inner):
        if not with_cues:
            return found
        from muse_memory.guards import cues

        if cues.renew(host, start, found):
            return found
    from muse_memory.guards.build import rebuild

    return rebuild(hook.workspace_even_if_off, start, {*inner, *found.inner})


def _folders(event: Event, start: str) -> set[str]:
    """Where a call works, which may be a package with an instruction file of its own."""
    cwd, tool = event.cwd or start, event.tool
    if "cd " in tool.command or any(mark in tool.command for mark in WRITE_MARKS):
        from muse_memory.guards.call import Call

        return Call(start, cwd, tool.command, {}).folders()
    written = (os.path.dirname(os.path.join(cwd, path)) for path in tool.added_text)
    return set(map(os.path.realpath, (cwd, *written)))


def _call(hook: Hook, found: CompiledGuards) -> Call:
    from muse_memory.guards.call import Call

    tool = hook.event.tool
    added = {**tool.added_text, **dict.fromkeys(tool.removed)}
    return Call(found.root, hook.event.cwd, tool.command, added)
