"""A failed command in the log: its error, how often that was met, and what came after it."""

from __future__ import annotations

import re

from muse_memory.extract import prose
from muse_memory.extract.failures import Failure, failure_in
from muse_memory.hosts.event import EDIT, SHELL, ToolCall
from muse_memory.places import portable
from muse_memory.redaction import masked, redact_unasked
from muse_memory.shell import jobs
from muse_memory.store import known_errors, turns
from muse_memory.store.turns import Call
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session

MOST_STEPS = 3
# Someone or something said no. What gets round that is not a fix to pass on.
_DENIED = r"(?i)\b(?:denied|blocked|forbidden|not (?:allowed|permitted|authorized)|by policy)\b"


def failure_of(ws: Workspace, tool: ToolCall) -> Failure | None:
    if tool.kind != SHELL or tool.interrupted or prose.has_private(tool.command):
        return None
    reach = ws.config["capture_tool_result_max_chars"]
    output = redact_unasked(prose.ends_of(prose.without_private(tool.output), reach))
    command = redact_unasked(tool.command[: 2 * jobs.LONGEST_READ]).strip()
    return failure_in(portable(command, ws.root), output, failed=tool.failed)


def count(ws: Workspace, session: Session, failure: Failure) -> int:
    """In how many sessions the error has now been met; 0 unless it is new in this one."""
    if not (ws.config["capture_enabled"] and session.logs_work):
        return 0
    form = failure.form if masked(failure.form) == failure.form else ""
    is_new = known_errors.note(ws.project.id, session.id, failure.signature, form)
    return known_errors.sessions_with(ws.project.id, failure.signature) if is_new else 0


def steps_after(failed: Call, calls: list[Call]) -> list[Call]:
    """What was done, up to a command that did the same work without an error. Else nothing."""
    steps: list[Call] = []
    for call in calls[failed.number :]:
        if call.outcome != turns.OK:
            continue
        if call.kind == SHELL and jobs.is_same_work(failed.text, call.text):
            return [*steps, call]
        if call.kind == EDIT or not jobs.is_read_only(call.text):
            steps.append(call)
    return []


def overrides_a_safeguard(failed: Call, calls: list[Call]) -> bool:
    """Whether the failure was a refusal, or was got round by force."""
    unfailed = [call for call in calls[failed.number :] if not call.signature]
    commands = (
        c.text for c in steps_after(failed, calls) or unfailed[:MOST_STEPS] if c.kind == SHELL
    )
    is_forced = any(jobs.drastic_part(command, failed.text) for command in commands)
    return is_forced or failed.outcome != turns.FAILED or bool(re.search(_DENIED, failed.error))


def what_worked(failed: Call, calls: list[Call]) -> list[Call]:
    """The last few steps, or nothing after a plain retry or a way round a safeguard."""
    steps = steps_after(failed, calls)
    is_retry = [jobs.without_filters(s.text) for s in steps] == [jobs.without_filters(failed.text)]
    if is_retry or not failed.signature or overrides_a_safeguard(failed, calls):
        return []
    return list({step.text: step for step in steps}.values())[-MOST_STEPS - 1 :]


def next_command(failed: Call, calls: list[Call]) -> str:
    """Where nothing shows that the work was done: what ran next, which may be its stand-in."""
    others = [call for call in calls[failed.number :] if call.signature != failed.signature]
    later = (call for call in others[:MOST_STEPS] if call.kind == SHELL)
    doing = next((call for call in later if not jobs.is_read_only(call.text)), None)
    if not doing or doing.outcome != turns.OK or steps_after(failed, calls):
        return ""
    return "" if overrides_a_safeguard(failed, calls) else command_in_brief(doing.text)


def in_words(steps: list[Call]) -> str:
    edited = [step.text.rpartition("/")[2] for step in steps if step.kind == EDIT]
    ran = [f"`{command_in_brief(step.text)}`" for step in steps if step.kind == SHELL]
    said = [f"edited {', '.join(edited)}"] if edited else []
    said += [f"ran {', '.join(ran[:-1])}"] if ran[:-1] else []
    return "; ".join([*said, f"{ran[-1]} showed no error"])


def command_in_brief(command: str, limit: int = 110) -> str:
    """Without a commit's or a pull request's text, which says nothing of the command."""
    command = command.partition("<<")[0].replace(" 2>&1", "").strip()
    command = re.sub(r" \| (?:head|tail)(?: -n)? ?-?\d*$", "", command)
    command = re.sub(r'"[^"]{30,}"', '"…"', command)
    return command if len(command) <= limit else f"{command[:limit]}…"


def last_time(ws: Workspace, session: Session, signature: str) -> str:
    """What worked when an earlier session of this host met the error, unless that was only edits."""
    for turn in turns.with_error(ws.project.id, ws.caller.host, signature, 5):
        calls = [] if turn.session == session.id or turn.read_outside else turns.calls_of(turn.id)
        for failed in (call for call in calls if call.signature == signature):
            steps = what_worked(failed, calls)
            if any(jobs.job(s.text) != jobs.job(failed.text) for s in steps if s.kind == SHELL):
                return in_words(steps)
    return ""
