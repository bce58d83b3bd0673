"""The turns of a brief, as lines. The user's words get the most room, and repeats become counts."""

from __future__ import annotations

from muse_memory.extract import prose
from muse_memory.extract.failures import is_of_environment
from muse_memory.learn.reflection.trust import is_like_any
from muse_memory.search.render import clipped
from muse_memory.sessions import failures
from muse_memory.sessions.record import question_before, shortened
from muse_memory.store import known_errors, turns
from muse_memory.store.times import as_date
from muse_memory.store.turns import Call, Turn
from muse_memory.topics.error_lessons import lessons_for
from muse_memory.workspace.scopes import Workspace

PROMPT_CHARS, REPLY_CHARS = (480, 240), (90, 180)  # of the start and the end
PLAN_CHARS = 450  # its start gives the reason, and its end is the host's boilerplate
ERROR_CHARS = 200
FINDING_CHARS = (280, 200)  # of a reply that may explain a cause
MOST_FAILURES = 5  # in a turn
_NOT_RUN = {
    turns.REFUSED: "Refused",
    turns.INTERRUPTED: "The user interrupted",
    turns.STOPPED: "A guard stopped",
}


class TurnLines:
    def __init__(self, ws: Workspace, rules_elsewhere: list[str], *, in_depth: bool) -> None:
        """`in_depth`: the user has asked, so a plan's decisions are worth their room."""
        self._plan_chars = PLAN_CHARS * (2 if in_depth else 1)
        self._ws, self.rules_elsewhere = ws, rules_elsewhere
        self.lines: list[str] = []
        self.turns: list[Turn] = []
        self.calls: dict[str, list[Call]] = {}  # by turn
        self.errors: dict[str, Call] = {}  # those shown, by signature
        self._solved: set[str] = set()
        self._last: Turn | None = None  # that has lines

    def add(self, turn: Turn, room: int) -> bool:
        """False if it does not fit. The first turn always does."""
        calls, shown = turns.calls_of(turn.id), dict(self.errors)
        lines = self._of_turn(turn, calls)
        if lines and not (self._last and self._last.session == turn.session):
            lines.insert(0, f"# {'Another session, ' if self._last else ''}{as_date(turn.time)}")
        if self.lines and len("\n".join([*self.lines, *lines])) > room:
            self.errors = shown
            return False
        self.lines += lines
        self.turns.append(turn)
        self.calls[turn.id] = calls
        self._last = turn if lines else self._last
        return True

    def _of_turn(self, turn: Turn, calls: list[Call]) -> list[str]:
        work = self._of_calls(calls, turn.seen_calls)
        may_explain = work or prose.PASTED in turn.prompt or "?" in turn.prompt
        kept = FINDING_CHARS if may_explain and not _is_plan(turn) else REPLY_CHARS
        is_routine = not work and "?" not in turn.reply and len(_sessions_saying(turn)) > 2
        conclusion = "" if is_routine else _one_line(shortened(turn.reply, *kept))
        reply = [f"Agent: {conclusion}"] if conclusion else []
        if not turn.prompt:
            return ["(A turn that the user did not begin)", *work, *reply] if work else []
        if turn.state == turns.PARTLY:
            said = f"(Reflected on before it ended) User: {clipped(_one_line(turn.prompt), 60)}"
            return [said, *work, *reply] if work or reply else []
        later = turns.latest(turn.session)
        cut_off = ["(It was interrupted)"] if turn.is_open and later and later.id != turn.id else []
        return [*self._question(turn), self._prompt(turn), *work, *reply, *cut_off]

    def _question(self, turn: Turn) -> list[str]:
        """What a short answer agreed to, unless the lines above end with it."""
        question = question_before(turn) if len(turn.prompt) < 80 else ""
        if not question or (self.lines and question[-200:] in self.lines[-1]):
            return []
        if self.lines and self.lines[-1].endswith(question[-60:]):
            self.lines[-1] = f"{self.lines[-1].partition(' … ')[0]} … {question}"
            return []
        return [f"Agent had asked: {question}"]

    def _prompt(self, turn: Turn) -> str:
        is_plan = _is_plan(turn)
        said = _one_line(turn.prompt if is_plan else shortened(turn.prompt, *PROMPT_CHARS))
        said = clipped(said, self._plan_chars) if is_plan else said
        sessions = _sessions_saying(turn)
        remarks = [f"said in {len(sessions)} sessions"] if len(sessions) > 1 else []
        own = " ".join(prose.own_lines(turn.prompt.split("\n")))
        if not is_plan and is_like_any(own, self.rules_elsewhere):
            remarks.append("has a rule like this in another project")
        return f"User ({'; '.join(remarks)}): {said}" if remarks else f"User: {said}"

    def _of_calls(self, calls: list[Call], seen: int) -> list[str]:
        lines: list[str] = []
        failed = {call.signature: call for call in reversed(calls[seen:]) if call.signature}
        # Errors of the environment matter most, then those that other sessions have met.
        counts = {
            each: known_errors.sessions_with(self._ws.project.id, each) for each in reversed(failed)
        }
        chosen = sorted(
            counts, key=lambda each: (not is_of_environment(failed[each].error), -counts[each])
        )[:MOST_FAILURES]
        for call in calls[seen:]:
            if call.outcome in _NOT_RUN and len(lines) < MOST_FAILURES:
                lines.append(_not_run(call, calls))
            elif call.signature in chosen and failed[call.signature] is call:
                lines += self._failure(call, calls, counts[call.signature])
        return lines

    def _failure(self, call: Call, calls: list[Call], sessions: int) -> list[str]:
        """An error is shown once, and again only if that shows what worked."""
        steps = failures.what_worked(call, calls)
        is_new = call.signature not in self.errors
        if not is_new and (call.signature in self._solved or not steps):
            return []
        self.errors[call.signature] = call
        remarks = [f"in {sessions} sessions so far"] if sessions > 1 else []
        if lessons := lessons_for(self._ws, [call.signature]):
            remarks.append(f"see {lessons[0][1].name.removesuffix('.md')}")
        label = f"Failed ({'; '.join(remarks)})" if remarks else "Failed"
        line = f"{label}: `{failures.command_in_brief(call.text)}` → {clipped(call.error, ERROR_CHARS)}"
        if steps:
            self._solved.add(call.signature)
            return [line, f"  Then: {failures.in_words(steps)}"]
        following = failures.next_command(call, calls)
        return [line, f"  Next it ran `{following}`"] if following else [line]


def _is_plan(turn: Turn) -> bool:
    return turn.prompt.count("\n#") > 2


def _sessions_saying(turn: Turn) -> set[str]:
    return {each.session for each in turns.with_mark(turn.project, turn.mark)}


def _not_run(call: Call, calls: list[Call]) -> str:
    line = f"{_NOT_RUN[call.outcome]}: `{failures.command_in_brief(call.text)}`"
    if call.said:
        return f"{line}\nUser, in refusing it: {_one_line(shortened(call.said, *PROMPT_CHARS))}"
    is_repeated = any(c.text == call.text and c.outcome == turns.OK for c in calls[call.number :])
    was_overridden = is_repeated and call.outcome == turns.STOPPED
    return f"{line}, and the agent overrode it" if was_overridden else line


def _one_line(text: str) -> str:
    """So that no text can pass for a line of another speaker."""
    return " ".join(text.split())
