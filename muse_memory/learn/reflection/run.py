"""`reflect`: giving a program one brief after another, until nothing waits. It is all one Change."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from muse_memory.errors import BusyError, UserError
from muse_memory.guards.language import FORMS
from muse_memory.guards.manage import listed_for
from muse_memory.history.log import changes
from muse_memory.learn import review
from muse_memory.learn.reflection import answer, brief, upkeep
from muse_memory.learn.reflection.program import Program, note_spent, spent_today
from muse_memory.search.entry import GUARD
from muse_memory.store import change_log, lock, records, turns
from muse_memory.store.project_state import path_in
from muse_memory.store.retention import MOST_TURNS
from muse_memory.store.scope import split_shelf
from muse_memory.workspace import on_off
from muse_memory.workspace.scopes import Workspace

_HOW = 'answer with JSON alone, and use no tool: {"changes": [...]}'
_FORMS = f"A guard has one of these forms. {FORMS}"
_AROUND_A_LOG = 6500  # characters of a brief that are not its turns
_UNFINISHED = "reflect"  # the cursor for the Change of a run that was interrupted


class Plan(NamedTuple):
    program: str
    turns: int
    rules: int
    notes: int  # without keywords, or with a twin
    requests: int  # these two are estimates
    characters: int


class Learned(NamedTuple):
    file: str
    text: str
    guards: list[str]
    is_only_guards: bool


class Reflected(NamedTuple):
    requests: int
    change: str
    learned: list[Learned]
    waiting: int  # for review
    problem: str  # that ended it early


def _carrier(program: Program, *, in_background: bool = False) -> brief.Carrier:
    by_user = not in_background
    carrier = brief.Carrier(program.host, is_asked_for=by_user, any_host=True, earlier=by_user)
    carrier.how_to_answer = _HOW
    return carrier


def plan(ws: Workspace, program: Program) -> Plan:
    on_off.require_on(ws)
    if not ws.keeps_log:
        raise UserError("no session log is kept here", "see capture_enabled and session_log_days")
    waiting = _carrier(program).waiting(ws.project.id, MOST_TURNS)
    waiting = [turn for turn in waiting if turn.state != turns.PARTLY]
    rules, notes = upkeep.untried_rules(ws, program.host), list(upkeep.without_keywords(ws))
    notes += [(lines, mark) for lines, mark, _ in upkeep.twins(ws)]
    size = sum(min(len(turn.prompt), 900) + min(len(turn.reply), 400) + 100 for turn in waiting)
    size += sum(len(rule.wording) + 10 for rule in rules) + sum(len(line) for line, _ in notes)
    requests = math.ceil(size / brief.LOG_CHARS)
    total = size + requests * _AROUND_A_LOG
    return Plan(program.name, len(waiting), len(rules), len(notes), requests, total)


def reflect(
    ws: Workspace, program: Program, progress: Callable[[int], None], *, in_background: bool = False
) -> Reflected:
    """A turn is done only once its answer is applied, so a run that ends early loses none."""
    carrier, project = _carrier(program, in_background=in_background), ws.project.id
    whole = "" if in_background else records.CURSORS.get(project, _UNFINISHED).get("change", "")
    requests, problem, last, limit = 0, "", "", ws.config["reflect_daily_limit"]
    try:
        with lock.locked(path_in(project, "reflect.lock"), 0):
            while (due := brief.brief(ws, carrier)).batch not in ("", last):
                if in_background and spent_today().in_background >= limit:
                    raise UserError(
                        "it has reached reflect_daily_limit; the turns wait for tomorrow"
                    )
                progress(requests)
                requests, last = requests + 1, due.batch
                for change in _answer(ws, program, carrier, due):
                    whole = _joined(ws, whole, change)
                    if not in_background:
                        records.CURSORS.put(project, _UNFINISHED, {"change": whole})
            if not in_background:
                records.CURSORS.remove(project, _UNFINISHED)
    except BusyError:
        problem = "another reflection is running here, or memory is busy; try again"
    except UserError as error:
        note_spent(problem := error.problem)
    except KeyboardInterrupt:
        problem = "it was interrupted"
    return Reflected(requests, whole, _learned(ws, whole), len(review.waiting(ws)), problem)


def _answer(
    ws: Workspace, program: Program, carrier: brief.Carrier, due: brief.Brief
) -> Iterator[str]:
    """The ids of its Changes. It is shown once what came of its answer, if that may need mending."""
    text, in_background = f"{due.text}\n\n{_FORMS}", not carrier.is_asked_for
    given = program.changes_for(text, in_background=in_background)
    applied = answer.apply(ws, carrier, due.batch, given)
    yield applied.change
    if applied.may_mend and not in_background:
        sent = json.dumps({"changes": given}, ensure_ascii=False)
        text += f"\n\nYou answered: {sent}\n\nThat was applied as follows.\n{applied.text}"
        mended = program.changes_for(text, in_background=False)
        yield answer.apply(ws, carrier, due.batch, mended).change


def _joined(ws: Workspace, earlier: str, later: str) -> str:
    """The id of the Change that now stands for both, or for the later alone if they do not join."""
    since = takewhile(lambda past: past.id >= earlier, changes(ws) if earlier else ())
    recent = {past.id: past for past in since}
    if earlier in recent and later in recent and not recent[earlier].is_undone:
        change_log.join(recent[earlier].record, recent[later].record)
    return later or earlier


def _learned(ws: Workspace, change: str) -> list[Learned]:
    past = next((past for past in changes(ws) if past.id == change), None) if change else None
    scopes, found = {scope.key: scope for scope in ws.scopes()}, []
    for file in past.record.files if past else ():
        is_live = file.scope in scopes and not split_shelf(file.path)[0]
        if topic := scopes[file.scope].read(file.path) if is_live else None:
            guards = [each.guard for each in listed_for(ws, file.ref)]
            found.append(
                Learned(file.ref, " ".join(topic.statements()), guards, topic.kind == GUARD)
            )
    return found
