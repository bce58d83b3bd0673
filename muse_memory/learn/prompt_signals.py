"""Turning a prompt's signals into proposals and requests to the agent. Most prompts have none."""

from __future__ import annotations

from muse_memory.config import GLOBAL
from muse_memory.dry_run import is_dry_run
from muse_memory.extract import remarks
from muse_memory.extract.remarks import STRONG, WEAK
from muse_memory.extract.signals import CERTAIN, Signal
from muse_memory.extract.similarity import Statement, is_alike
from muse_memory.learn import proposals, requests
from muse_memory.redaction import redact
from muse_memory.search.render import escaped
from muse_memory.store import queue
from muse_memory.topics.compare import Comparison
from muse_memory.workspace import tombstones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.learn.learner import Learner
    from muse_memory.store.project_state import Count
    from muse_memory.store.queue import Proposal
    from muse_memory.workspace.scopes import Workspace

MOST_FOREIGN = 3  # requests in a session, for messages whose wording we cannot judge


def follow_up(
    learner: Learner,
    found: list[Signal],
    revisions: list[str],
    recurring: Count | None,
    finding: str,
) -> None:
    """Strongest first. `revisions` are sentences worded as a change; `finding` is the last reply's."""
    signals = [*found, *filter(None, [_retraction(learner.ws, revisions)])]
    for signal in sorted(signals, key=lambda signal: -signal.strength):
        if recurring and signal.strength < STRONG:
            _ask_about_request(learner, recurring)
            recurring = None
        _take_signal(learner, signal)
    if recurring:
        _ask_about_request(learner, recurring)
    if finding:
        _ask_about_finding(learner, finding)


def _take_signal(learner: Learner, signal: Signal) -> None:
    """One request for a prompt is enough: the agent has all of it in view."""
    is_in_quota = not signal.is_foreign or learner.session.foreign_requests < MOST_FOREIGN
    may_ask = is_in_quota and not learner.requests and learner.may_ask(signal.strength)
    is_kept = signal.stands_alone or signal.strength >= STRONG
    if not (may_ask or is_kept):
        return
    is_remember, proposal = learner.turn.command == "remember", _proposal_of(learner, signal)
    if not proposal or any(proposal.id == earlier.id for earlier in learner.queued[-5:]):
        return
    disputes = proposal.contradicts and proposal.contradicts not in learner.session.disputed
    if proposal.contradicts and not (disputes or proposal.certain):
        return
    if is_remember and learner.is_live:
        learner.session.disputed += proposal.reverses
        learner.ask(proposal, requests.about_command(proposal))
    elif disputes and learner.is_live:
        learner.session.disputed.append(proposal.contradicts)
        known = Comparison(learner.ws, proposal.scope, proposal.text)
        said = known.statement_of(proposal.contradicts)
        learner.ask(proposal, requests.about_dispute(proposal, escaped(redact(said)[:200])))
    elif may_ask and not proposal.certain:
        learner.session.foreign_requests += signal.is_foreign
        learner.ask(proposal, requests.about_remark(proposal, signal.reason))
    elif not proposal.for_agent or learner.is_earlier:
        learner.add(proposal)


def _ask_about_request(learner: Learner, count: Count) -> None:
    scope = proposals.scope_for(learner.ws)
    if not scope or learner.requests or not learner.may_ask(STRONG):
        return
    if not Comparison(learner.ws, scope, count.text).has_rule_about(set(count.terms)):
        proposal = proposals.new(learner.ws, scope, count.text, "rule", 3, proposals.PROMPT)
        proposal.for_agent = True
        reason = f'the user has said "{escaped(count.text)}" in {count.sessions} sessions'
        learner.ask(proposal, requests.about_remark(proposal, reason), count)


def _ask_about_finding(learner: Learner, finding: str) -> None:
    scope = proposals.scope_for(learner.ws)
    if scope and not learner.requests and learner.may_ask(WEAK):
        proposal = proposals.new(learner.ws, scope, finding, "fix", 3, proposals.REPLY)
        proposal.for_agent = True
        reason = "your last reply may have explained a cause that was hard to find"
        learner.ask(proposal, requests.about_remark(proposal, reason))


def _proposal_of(learner: Learner, signal: Signal) -> Proposal | None:
    """None if memory has it already. Only a live prompt overrides a tombstone."""
    ws, fresh, is_remember = learner.ws, learner.is_live, learner.turn.command == "remember"
    scope = proposals.scope_for(ws, everywhere=signal.everywhere)
    if not scope or (not fresh and tombstones.has(scope, signal.text)):
        return None
    proposal = proposals.new(
        ws, scope, signal.text, signal.kind, proposals.importance(signal), proposals.PROMPT
    )
    proposal.fresh, proposal.certain = fresh, proposals.files_itself(ws.config, signal)
    proposal.for_agent = not signal.stands_alone
    known = Comparison(ws, scope, signal.text)
    if same := known.duplicate():  # filing the user's repeat reinforces the topic
        learner.note_came_back([] if is_remember else [same[0].ref(same[1].path)], "correction")
        return proposal if fresh and proposal.certain else None
    conflicts = known.conflicts(signal.kind)
    if proposal.certain and fresh:
        proposal.reverses = [conflict.ref for conflict in conflicts if conflict.clear]
    if not conflicts and signal.strength < CERTAIN and remarks.revises(signal.text):
        conflicts = known.spoken_against()
    if conflicts and not proposal.reverses and signal.strength > remarks.WEAK:
        proposal.note_conflict(conflicts[0].ref, conflicts[0].said)
        proposal.certain, proposal.for_agent = proposal.certain and fresh, False
    is_news = conflicts or is_remember or scope.name == GLOBAL or not known.is_instructed()
    is_wanted = is_news and (learner.is_earlier or not _repeats_proposal(ws, proposal))
    return proposal if is_wanted else None


def _retraction(ws: Workspace, revisions: list[str]) -> Signal | None:
    """A signal for a remark that takes back a stored topic, even if it states nothing."""
    scope = proposals.scope_for(ws)
    for sentence in revisions:
        if scope and Comparison(ws, scope, sentence).spoken_against():
            reason = "the user may have taken back a note"
            return Signal(sentence, "note", remarks.STRONG, reason)
    return None


def _repeats_proposal(ws: Workspace, proposal: Proposal) -> bool:
    """Whether it only repeats a queued proposal. One from a live prompt replaces that."""
    ours = Statement(proposal.text)
    stems = [term[:3] for term in ours.core]
    for earlier in queue.proposals(proposal.scope):
        might = 2 * sum(stem in earlier.text.lower() for stem in stems) >= len(stems)
        if not might or earlier.source != proposals.PROMPT:
            continue
        if is_alike(ours, Statement(earlier.text), ws.config["dedupe_threshold"]):
            if not proposal.fresh or earlier.filed:
                return True
            if earlier.id != proposal.id and not earlier.certain and not is_dry_run():
                proposal.importance = max(proposal.importance, earlier.importance)
                tombstones.dequeue(earlier, lasting=False)
    return False
