"""One-line notices for the user: each save with the way to undo it, and what is new, waiting or wrong."""

from __future__ import annotations

import os

from muse_memory.hosts import LONGEST_NOTICE
from muse_memory.hosts.slash_commands import prefix
from muse_memory.search.render import clipped
from muse_memory.store import database, error_log, locations, queue, records, unshown
from muse_memory.text import counted, printable
from muse_memory.workspace import diagnostics
from muse_memory.workspace.scopes import NEWER_FORMAT, Workspace

TEXT_CHARS = 260


def of_saves(ws: Workspace, beside: list[str]) -> list[str]:
    """As many as the host will show `beside` other notices. The next hook shows the rest."""
    lines: list[str] = []
    saves = [] if ws.is_read_only else unshown.saves(ws.project.id)
    for save in saves:
        is_alone = sum(other.change == save.change for other in saves) == 1
        line = _of_save(ws, save, is_alone=is_alone)
        if lines and len("\n".join([*beside, *lines, line])) > LONGEST_NOTICE:
            break
        if unshown.take(save) and line:
            lines.append(line)
    return lines


def _of_save(ws: Workspace, save: unshown.Save, *, is_alone: bool) -> str:
    text, slash = f'"{clipped(printable(save.text), TEXT_CHARS).rstrip(".")}"', _slash(ws)
    name = save.ref.partition("/")[2] if save.ref.startswith("project-personal/") else save.ref
    if save.action == unshown.HELD:
        line = f"muse-memory holds {text} for you. To accept: {slash}approve {save.ref}"
        return line if queue.find(ws.scopes(), save.ref) else ""
    if save.action == unshown.RETIRED:
        return f"muse-memory retired {text}. To undo: {slash}restore {name}"
    from muse_memory.guards.manage import guards_notice

    guarded = f" {guards}." if (guards := guards_notice(ws, save.ref)) else ""
    if name.rpartition("/")[0].endswith("guards") and guarded:
        return f"muse-memory:{guarded} To undo: {slash}forget {name}"
    if save.action == unshown.CREATED:  # a slash command needs no CLI on PATH
        return f"muse-memory saved {text}.{guarded} To undo: {slash}forget {name}"
    undo = f"undo memory change {save.change}" if is_alone else f"revert the note {name}"
    return f"muse-memory saved {text} in {name}.{guarded} To undo, tell the agent: {undo}"


def of_opening(ws: Workspace, updated: list[float]) -> list[str]:
    """`updated` has the time of each topic that the session opens with."""
    if not ws.can_keep_state:
        return []
    with database.Deferred(ws.bookkeeping):
        before = unshown.note_opening(ws.project.id)
    new, waiting = sum(when > before for when in updated), 0
    if ws.queued():
        from muse_memory.learn import review

        waiting = sum(not proposal.is_due for proposal in review.waiting(ws))
    news = [f"{counted(new, 'new or changed note')} ({_slash(ws)}memories)"] if new else []
    news += [f"{waiting} waiting for review ({_slash(ws)}approve)"] if waiting else []
    return [f"muse-memory: {', '.join(news)}"] if news else []


def of_opposite_rules(ws: Workspace, new: list[str]) -> list[str]:
    pairs = "two rules contradict" if len(new) == 1 else f"{len(new)} pairs of rules contradict"
    return [f"muse-memory: {pairs} each other. To choose: {_slash(ws)}approve"] if new else []


def of_rules_left_out(ws: Workspace, count: int) -> list[str]:
    """Announced once, and again only after all the rules have fitted for a time."""
    notice = ws.project.id, "rules left out"
    if bool(count) == bool(records.NOTICES.get(*notice)) or not ws.can_keep_state:
        return []
    if not count:
        records.NOTICES.remove(*notice)
        return []
    records.NOTICES.put(*notice, {"count": count})
    rules = "1 rule does" if count == 1 else f"{count} rules do"
    return [
        f"muse-memory: {rules} not fit at the start of a session, and will be told only when relevant. "
        f"To make room: {_slash(ws)}memories, then {_slash(ws)}archive NAME"
    ]


def _slash(ws: Workspace) -> str:
    return prefix(ws.caller.host)


def of_faults(ws: Workspace, host: str) -> list[str]:
    """At the start of a session: a read-only store, or a hook that failed."""
    state = locations.state_path()
    if ws.newer_format:
        return [f"muse-memory: {NEWER_FORMAT}."]
    if not (os.path.isdir(state) and os.access(state, os.W_OK)):
        return [
            f"muse-memory cannot write to {state}, so it will learn nothing. Make that folder writable."
        ]
    for its_host, event, _, outcome in diagnostics.last_runs():
        if its_host == host and outcome == diagnostics.FAILED:
            log = error_log.log_path()
            return [f"muse-memory: the {event} hook failed when it last ran; see {log}"]
    return []
