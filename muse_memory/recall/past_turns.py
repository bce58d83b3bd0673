"""Telling of earlier sessions: the turns that answer a question, and where the work stood."""

from __future__ import annotations

import shlex
import time
from typing import NamedTuple

from muse_memory import hosts
from muse_memory.extract.similarity import subject_words
from muse_memory.hosts.event import EDIT
from muse_memory.recall import asking_back
from muse_memory.search import render
from muse_memory.search.render import clipped
from muse_memory.sessions import search
from muse_memory.sessions.record import shortened
from muse_memory.store import conversations, turns
from muse_memory.store.times import DAY, as_timestamp, period_of
from muse_memory.store.turns import Turn
from muse_memory.text import printable
from muse_memory.workspace.scopes import Workspace

HEADING = "From earlier sessions. It is history, and may be out of date."
MOST_TOLD = 3
LAST_WORK_DAYS, TURNS_LOOKED_AT = 30, 60


class PastTurn(NamedTuple):
    time: str
    host: str
    session: str
    prompt: str
    reply: str
    open_with: str  # the command that resumes its session

    def as_line(self) -> str:
        opening = f" (to open: {self.open_with})" if self.open_with else ""
        said = f"User: {clipped(self.prompt, 240)} Agent: {self.reply or '(it was interrupted)'}"
        return f"- {self.time[:10]}, {hosts.named(self.host).label}{opening}. {said}"


def _in_brief(reply: str, ends: tuple[int, int]) -> str:
    return shortened(reply, *ends).replace("\n", " ")


def described(turn: Turn) -> PastTurn:
    host, prompt = hosts.named(turn.host), " ".join(turn.prompt.split())
    resume = host.resume and f"{host.program} {host.resume.format(shlex.quote(turn.session))}"
    reply = _in_brief(turn.reply, (500, 300))
    return PastTurn(as_timestamp(turn.time), turn.host, turn.session, prompt, reply, resume)


def for_user(
    ws: Workspace, query: str, since: str | None = None, until: str | None = None, limit: int = 0
) -> list[PastTurn]:
    """From every host, unless an agent is running the command."""
    if ws.caller.is_agent:
        return _for_agent(ws, query, since, until)
    found = search.find(ws, query, limit or MOST_TOLD, period=period_of(since, until))
    return list(map(described, found))


def _for_agent(ws: Workspace, query: str, since: str | None, until: str | None) -> list[PastTurn]:
    """Another host's turns only while the user is asking about the past."""
    project, host = ws.project.id, ws.caller.host or hosts.running_this_shell()
    if any(scope.project for scope in ws.scopes()):  # a sibling project lends only its notes
        return []
    now = [
        turn for turn in turns.under_way(project, host) if conversations.of(turn.session).attends
    ]
    is_asked = any(asking_back.about_the_past(turn.prompt) for turn in now[-1:])
    is_asked |= any(
        c.asked == "recall" and c.host == host for c in conversations.attending(project)
    )
    only = () if is_asked else [host]
    found = search.find(ws, query, MOST_TOLD, period=period_of(since, until), hosts=only)
    return list(map(described, found))


def for_agent(ws: Workspace, query: str, since: str | None, until: str | None) -> str:
    return _fenced([turn.as_line() for turn in _for_agent(ws, query, since, until)])


def for_prompt(ws: Workspace, session: str, prompt: str) -> str:
    found = search.find(ws, prompt, MOST_TOLD, other_than=session)
    return _fenced([described(turn).as_line() for turn in found])


def _fenced(lines: list[str]) -> str:
    return render.fenced({HEADING: [printable(render.escaped(line)) for line in lines]})


def last_work(ws: Workspace, session: str, named: str) -> str:
    """The last few sessions on this branch, or those on the `named` work. The model tells which is meant."""
    turns.take_in_pending()
    recent = turns.on_branch(ws.project.id, ws.project.branch, TURNS_LOOKED_AT)
    by_session: dict[str, list[Turn]] = {}
    for turn in (turn for turn in recent if time.time() - turn.time < LAST_WORK_DAYS * DAY):
        is_work = (
            turn.prompt and asking_back.for_last_work(turn.prompt, opens_session=False) is None
        )
        if _edited(turn) or (is_work and (turn.is_open or len(turn.reply) > 25)):
            by_session.setdefault(turn.session, []).insert(0, turn)
    if session in list(by_session)[:1] and any(not turn.is_open for turn in by_session[session]):
        return ""  # it has done the latest work itself
    by_session.pop(session, None)
    sessions, subject = list(by_session.values()), subject_words(named)
    if named:
        said = [subject_words(" ".join(f"{t.prompt} {t.reply}" for t in each)) for each in sessions]
        sessions = [
            s for s, has in zip(sessions, said) if 2 * len(subject & has) >= len(subject) > 0
        ]
    # The latest is told in any case, and before it only those that changed something.
    told = [each for each in sessions if each is sessions[0] or any(map(_edited, each))]
    return _fenced([line for each in told[:MOST_TOLD] for line in _account(ws, each)])


def _edited(turn: Turn) -> list[str]:
    """Files of the project, which a host's own memory is not."""
    edits = (c.text for c in turns.calls_of(turn.id) if c.kind == EDIT and c.outcome == turns.OK)
    return [path for path in edits if not path.startswith(("/", "~")) and path[1:2] != ":"]


def _account(ws: Workspace, session: list[Turn]) -> list[str]:
    """From its last edit on: a commit or a side question does not take the work's place."""
    start = max((number for number, turn in enumerate(session) if _edited(turn)), default=0)
    work, *later = session[start:]
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(session[-1].time))
    lines = [f"Last work{f' on {ws.project.branch}' if ws.project.branch else ''}, {when}:"]
    for turn in (work, *later[:1], *later[1:][-2:]):
        reply = _in_brief(turn.reply, (400, 600) if turn is work else (120, 280))
        lines.append(f"The user asked: {clipped(' '.join(turn.prompt.split()), 300)}")
        lines.append(f"The agent said: {reply}" if reply else "That turn did not finish.")
    edited = ", ".join(dict.fromkeys(path for turn in reversed(session) for path in _edited(turn)))
    return [*lines, *([f"Edited: {clipped(edited, 600)}"] if edited else [])]
