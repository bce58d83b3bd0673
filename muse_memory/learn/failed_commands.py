"""Learning from failed commands: count each, spot its fix, then file that or ask the agent."""

from __future__ import annotations

import os

from muse_memory.config import PERSONAL
from muse_memory.extract import fixes, prose, shell
from muse_memory.extract.failures import CODE, ENVIRONMENT, Failure, failure_in
from muse_memory.extract.remarks import FAIR, STRONG, WEAK
from muse_memory.extract.turn import Step
from muse_memory.hosts.event import SHELL
from muse_memory.learn import proposals, requests
from muse_memory.redaction import redact_unasked
from muse_memory.search.render import escaped
from muse_memory.store import queue
from muse_memory.store.project_state import Count
from muse_memory.topics.error_lessons import lessons_for
from muse_memory.workspace import tombstones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.hosts.event import ToolCall
    from muse_memory.learn.learner import Learner
    from muse_memory.store.queue import Proposal
    from muse_memory.workspace.scopes import Workspace

LONGEST_COMMAND = 300
# An error that comes back in this many more sessions has a lesson that does not help.
DESPITE_A_LESSON = 2


def failure_of(ws: Workspace, tool: ToolCall) -> Failure | None:
    if tool.kind != SHELL or tool.interrupted or prose.has_private(tool.command):
        return None
    reach = ws.config["capture_tool_result_max_chars"]
    output = prose.without_private(tool.output)
    if len(output) > 2 * reach:  # the error is near one end; half a line may be half a secret
        output = "\n".join([*output[:reach].split("\n")[:-1], *output[-reach:].split("\n")[1:]])
    return failure_in(_portable(ws, tool.command), redact_unasked(output), failed=tool.failed)


def note_command(learner: Learner, tool: ToolCall, failure: Failure | None) -> None:
    if not learner.is_on or learner.turn.is_private or prose.has_private(tool.command):
        return
    if failure:
        step = Step(**vars(failure))
        step.command = step.command[:LONGEST_COMMAND]
        learner.turn.add(step)
        _note_failure(learner, step, failure.signatures)
    elif tool.succeeded:
        step = Step(command=_portable(learner.ws, tool.command))
        for fix in fixes.fixes_by(learner.turn, step):
            for earlier in learner.turn.steps:
                earlier.is_solved |= earlier.signature == fix.failure.signature
            _note_fix(learner, fix)
        if not shell.is_read_only(step.command):
            step.command = step.command[:LONGEST_COMMAND]
            learner.turn.add(step)


def _portable(ws: Workspace, command: str) -> str:
    """Redacted, and without this machine's path to the checkout or the home."""
    command = redact_unasked(command[: 2 * shell.LONGEST_READ]).strip()
    for folder, name in ((ws.root, "."), (os.path.expanduser("~"), "~")):
        if len(folder) > 1:
            inside = "" if name == "." else f"{name}/"
            command = command.replace(f"{folder}/", inside).replace(folder, name)
    return command


def _note_failure(learner: Learner, step: Step, signatures: list[str]) -> None:
    count = learner.recurrence.errors.setdefault(step.signature, Count())
    count.text, count.label = count.text or fixes.in_brief(step.command), step.label
    count.form = step.form or count.form
    if not count.note(learner.name):
        return
    if lessons := lessons_for(learner.ws, signatures, step.quoted):
        learner.note_came_back([scope.ref(card.path) for scope, card in lessons], "error")
        is_due = count.sessions >= max(count.asked_at, 1) + DESPITE_A_LESSON and count.is_due
        reason = "keeps failing like this, although there is a note on it"
        _ask(learner, step, count, WEAK if is_due else 0, reason)
    elif count.sessions > 1:
        reason = f"has now failed like this in {count.sessions} sessions"
        strength = FAIR if step.cause == CODE and count.sessions == 2 else STRONG
        _ask(learner, step, count, strength if count.is_due else 0, reason)
        # A glob misses now and then in any project, so it takes one more session to be a habit.
        is_habit = count.sessions > (1 if step.unknown else 2)
        if is_habit and (evident := fixes.evident_fix(step)):
            _propose(learner, step, evident, certain=True)
    elif step.cause == ENVIRONMENT:
        _ask(learner, step, count, STRONG, "failed in a way that is likely to come back")


def _note_fix(learner: Learner, fix: fixes.Fix) -> None:
    step = fix.failure
    count = learner.recurrence.errors.setdefault(step.signature, Count())
    if lessons_for(learner.ws, [step.signature], step.quoted):
        return
    session = count.latest[-1] if count.latest else ""
    certain = fix.certain or (
        bool(fix.text) and count.fix == fix.text and count.fixed_in != session
    )
    if fix.text:
        count.fix, count.fixed_in = fix.text, session
    if certain:
        _propose(learner, step, fix.text, certain=not fix.is_drastic)
    elif not count.asks:
        strength = WEAK if fix.is_routine else FAIR if step.cause == CODE else STRONG
        _ask(learner, step, count, strength, "failed earlier and now passes")


def _ask(learner: Learner, step: Step, count: Count, strength: int, reason: str) -> None:
    if strength and learner.may_ask(strength):
        text = f"`{fixes.in_brief(step.command)}` failed{fixes.label_of(step)}"
        proposal = _proposal(learner, step, text)
        if proposal and not queue.load(proposal.scope, proposal.id):
            proposal.for_agent = True
            reason = escaped(f"`{proposal.command}` {reason}{fixes.label_of(step)}")
            learner.ask(proposal, requests.about_failure(proposal, reason), count)


def _propose(learner: Learner, step: Step, text: str, *, certain: bool) -> None:
    proposal, config = _proposal(learner, step, text), learner.ws.config
    if proposal and not tombstones.has(proposal.scope, text):
        proposal.importance = 4 if certain else 3
        proposal.certain = certain and config["capture_auto_file_importance"] <= 4
        if proposal.importance >= config["capture_min_importance"]:
            learner.add(proposal)


def _proposal(learner: Learner, step: Step, text: str) -> Proposal | None:
    """An error has one proposal id, so the agent's answer replaces our own wording."""
    scope = next((s for s in learner.ws.scopes if s.name == PERSONAL), None)
    if not scope:
        return None
    proposal = proposals.new(learner.ws, scope, text, "fix", 3, proposals.FAILURE)
    proposal.id = queue.id_of(step.signature)
    proposal.tags, proposal.command = [step.signature], fixes.in_brief(step.command)
    return proposal
