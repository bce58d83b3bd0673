"""Stopping a call that matches a guard, letting a repeat override it, and retiring guards."""

from __future__ import annotations

import re

from muse_memory.extract import prose
from muse_memory.guards.guard import FAILS, FINISHING, Guard
from muse_memory.guards.language import meaning
from muse_memory.hosts.event import Event
from muse_memory.hosts.slash_commands import prefix
from muse_memory.places import portable
from muse_memory.search.globs import fits_stars
from muse_memory.sessions.record import add_stopped_call, question_before
from muse_memory.store import files, known_errors, queue, timeline, turns
from muse_memory.store.project_state import ABSOLUTE, GuardCounts
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session

OVERRIDES_TO_REVIEW = 3
MOST_REMEMBERED = 20
SHORT_ANSWER = 80
_ONCE = "If that does not apply here, make the same call again and it will run."
_GO_BACK = "Do that now, or say why it does not apply."
_ALWAYS = "The user has made this absolute. Do not work around it; ask them."


def is_armed(project: str, guard: Guard) -> bool:
    """A fix's guard lasts until its command works again. One that nobody wrote waits for a recurrence."""
    if not guard.error:
        return True
    sessions = known_errors.sessions_with(project, guard.error)
    return sessions > GuardCounts(project).retired.get(guard.key, int(guard.kind == FAILS))


def retire(project: str, guard: Guard) -> None:
    if not is_armed(project, guard):
        return
    choices = GuardCounts(project)
    choices.retired[guard.key] = known_errors.sessions_with(project, guard.error) or 1
    choices.overridden.pop(guard.key, None)
    choices.save()


def is_lifted(guard: Guard, turn: turns.Turn | None) -> bool:
    """Whether the user has asked for it in this turn, or has answered a question about it."""
    if not (guard.asked and turn):
        return False
    question = question_before(turn) if len(turn.prompt) < SHORT_ANSWER else ""
    said = " ".join([question, *prose.own_lines(turn.prompt.split("\n"))]).lower()
    return any(re.search(rf"(?<![a-z0-9]){re.escape(word)}", said) for word in guard.asked)


def stop(
    ws: Workspace, session: Session, event: Event, breaches: list[Guard], notices: list[str]
) -> str:
    """The reason, unless the call overrides them all. A subagent decides for itself."""
    tool, turn = event.tool, turns.by_id(session.turn)
    whole = f"{' '.join(tool.command.split())}{tool.added_text}{tool.removed}"
    mark = files.fingerprint(whole)[-6:]
    stopping = []
    for guard in breaches:
        name, is_firm = guard.name_for(event.child), guard.mode == ABSOLUTE
        is_quiet = name in session.overridden and not is_firm
        if is_quiet or is_lifted(guard, turn) or not is_armed(ws.project.id, guard):
            continue
        earlier = session.stopped.get(name, [])
        if mark in earlier:
            session.timeline.add(timeline.REPEATED, [guard.source])
        if mark in earlier and not is_firm:
            session.overridden = [*session.overridden, name]
            notices += _note_override(ws, session, guard)
        else:
            session.stopped = {**session.stopped, name: [*earlier, mark][-MOST_REMEMBERED:]}
            stopping.append(guard)
    if not stopping:
        return ""
    stopping.sort(key=lambda guard: guard.mode != ABSOLUTE)
    first, is_firm = stopping[0], stopping[0].mode == ABSOLUTE
    reason = _reminder(stopping, _ALWAYS if is_firm else _ONCE)
    call = tool.command or portable(" ".join([*tool.paths, *tool.removed]), ws.root)
    session.timeline.stopped(first.source, call, len(reason))
    if not is_firm:
        session.save()  # if that fails, the call has to run
    how = "" if is_firm else " once"
    notices.append(f"muse-memory stopped the agent{how} from {meaning(first)} ({first.source})")
    if not event.child:
        add_stopped_call(session, tool)
    return reason


def send_back(ws: Workspace, session: Session, owed: list[Guard]) -> str:
    session.steps_due = [each for each in session.steps_due if each not in (g.id for g in owed)]
    session.save()  # if that fails, the agent may finish
    branch = ws.project.branch
    owed = [g for g in owed if any(fits_stars(branch, name) for name in g.branches or ["*"])]
    if not owed:
        return ""
    steps = " and ".join(f"`{guard.subject}`" for guard in owed)
    reason = _reminder(owed, f"{steps} has not passed since the last edit. {_GO_BACK}")
    session.timeline.stopped(owed[0].source, FINISHING, len(reason))
    return reason


def _reminder(guards: list[Guard], ending: str) -> str:
    """A repeat overrides every guard, so it names all that fit."""
    told = list(dict.fromkeys(guard.reason for guard in guards))
    while len(told) > 1 and len("\n".join(told)) > 850:
        told.pop()
    return "muse-memory: a reminder from " + "\nAnd from ".join(told) + f" {ending}"


def _note_override(ws: Workspace, session: Session, guard: Guard) -> list[str]:
    """A notice, if it has just gone to review. Until then and after, it still guards."""
    choices, mark = GuardCounts(ws.project.id), files.fingerprint(session.id)[-6:]
    sessions = choices.overridden.setdefault(guard.key, [])
    # The guard of a fix needs no review: it retires when its command works.
    if guard.error or mark in sessions or len(sessions) >= OVERRIDES_TO_REVIEW or ws.newer_format:
        return []
    sessions.append(mark)
    choices.save()
    if len(sessions) < OVERRIDES_TO_REVIEW or not ws.scopes():
        return []
    own = next((s for s in ws.scopes() if s.key.startswith(ws.project.id)), ws.scopes()[0])
    text = f"Switch off the guard against {meaning(guard)} ({guard.source})"
    days = ws.config["proposal_ttl_days"]
    review = queue.GuardReview.new(own, days, text=text, kind="guard", source=queue.OVERRIDES)
    review.id, review.guard_key = guard.key[-8:], guard.key
    review.detail = f"overridden in {len(sessions)} sessions"
    queue.add(review, ws.config["max_pending"])
    return [
        f"muse-memory: the agent keeps overriding the guard against {meaning(guard)}. "
        f"To switch it off: {prefix(ws.caller.host)}approve {review.id}"
    ]
