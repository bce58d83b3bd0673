"""Stopping a call that matches a guard, letting a repeat override it, and retiring guards."""

from __future__ import annotations

from muse_memory.guards.guard import Guard
from muse_memory.store import files, known_errors, queue, timeline
from muse_memory.store.project_state import ABSOLUTE, GuardCounts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

OVERRIDES_TO_REVIEW = 3
MOST_REMEMBERED = 20
_ONCE = "If that does not apply here, make the same call again and it will run."
_ALWAYS = "The user has made this absolute. Do not work around it; ask them."


def is_armed(project: str, guard: Guard) -> bool:
    """A fix's guard is active from when its error recurs until its command works again."""
    if not guard.error:
        return True
    sessions = known_errors.sessions_with(project, guard.error)
    return sessions > GuardCounts(project).retired.get(guard.key, 1)


def retire(project: str, guard: Guard) -> None:
    choices = GuardCounts(project)
    choices.retired[guard.key] = known_errors.sessions_with(project, guard.error) or 1
    choices.overridden.pop(guard.key, None)
    choices.save()


def decide(
    session: Session, child: str, breaches: list[tuple[Guard, str]], call: str
) -> tuple[list[Guard], list[Guard]]:
    """The guards that stop the call, and those that it overrides. A subagent decides for itself."""
    stopping, overridden = [], []
    for guard, part in breaches:
        name, mark = guard.name_for(child), files.fingerprint(part[:2000])[-6:]
        earlier = session.stopped.get(name, [])
        if mark in earlier:
            session.timeline.add(timeline.REPEATED, [guard.source])
        if mark in earlier and guard.mode != ABSOLUTE:
            session.overridden = [*session.overridden, name]
            overridden.append(guard)
        else:
            session.stopped = {**session.stopped, name: [*earlier, mark][-MOST_REMEMBERED:]}
            stopping.append(guard)
    stopping.sort(key=lambda guard: guard.mode != ABSOLUTE)
    if stopping:
        session.timeline.stopped(stopping[0].source, call, len(reason(stopping)))
    return stopping, overridden


def reason(guards: list[Guard]) -> str:
    """The text for the agent. A repeat overrides every guard, so it names all that fit."""
    told = list(dict.fromkeys(guard.reason for guard in guards))
    while len(told) > 1 and len("\n".join(told)) > 850:
        told.pop()
    ending = _ALWAYS if guards[0].mode == ABSOLUTE else _ONCE
    return "\n".join(["muse-memory stopped this call.", *told, ending])


def notice(guard: Guard) -> str:
    how = "" if guard.mode == ABSOLUTE else " once"
    return f"muse-memory stopped the agent{how} from {guard.description} ({guard.source})"


def note_override(ws: Workspace, session: Session, guard: Guard) -> str:
    """Returns the id of its review, if it has just gone there. Until then and after, it still guards."""
    choices, mark = GuardCounts(ws.project.id), files.fingerprint(session.id)[-6:]
    sessions = choices.overridden.setdefault(guard.key, [])
    # The guard of a fix needs no review: it retires when its command works.
    if guard.error or mark in sessions or len(sessions) >= OVERRIDES_TO_REVIEW or ws.newer_format:
        return ""
    sessions.append(mark)
    choices.save()
    if len(sessions) < OVERRIDES_TO_REVIEW or not ws.scopes():
        return ""
    own = next((s for s in ws.scopes() if s.key.startswith(ws.project.id)), ws.scopes()[0])
    text = f"Switch off the guard against {guard.description} ({guard.source})"
    days = ws.config["proposal_ttl_days"]
    review = queue.GuardReview.new(own, days, text=text, kind="guard", source=queue.OVERRIDES)
    review.id, review.guard_key = guard.key[-8:], guard.key
    review.detail = f"overridden in {len(sessions)} sessions"
    queue.add(review, ws.config["max_pending"])
    return review.id
