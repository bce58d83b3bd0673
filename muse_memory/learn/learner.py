"""What is learned from a session's turns. The hooks, Stop's transcript and `backfill` all come here.

The rules of trust: only the user's own words and a failure with its fix can file themselves, and
nothing after private text does.
"""

from __future__ import annotations

from muse_memory.dry_run import is_dry_run
from muse_memory.extract import prose, routines
from muse_memory.extract.remarks import STRONG, WEAK
from muse_memory.extract.signals import Signal
from muse_memory.extract.turn import Turn
from muse_memory.hosts.event import USER
from muse_memory.hosts.slash_commands import typed_command
from muse_memory.learn import proposals, requests
from muse_memory.redaction import redact
from muse_memory.search.lines import inert
from muse_memory.store import queue
from muse_memory.store.recurrence import Count, Recurrence
from muse_memory.topics.compare import Comparison

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.queue import Proposal
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

# When a turn is heard: as it happens, from this session's transcript, or from an earlier one's.
LIVE, MISSED, EARLIER = "live", "missed", "earlier"
KEPT_PROMPT_CHARS = 300


class Learner:
    """Use as a context manager. Only a LIVE one has an agent to ask."""

    def __init__(self, ws: Workspace, session: Session, heard: str = LIVE, name: str = "") -> None:
        self.ws, self.session, self.heard = ws, session, heard
        self.name = name or session.id  # of the session, in counts
        self.turn = Turn(**session.turn)
        self.is_on = ws.config["capture_enabled"] and not ws.newer_format
        self.recurrence = Recurrence(ws.project.id)
        self.queued: list[Proposal] = []
        self.requests: list[str] = []  # for the agent

    def __enter__(self) -> Learner:
        return self

    def __exit__(self, *_: object) -> None:
        self.session.turn = self.turn.as_json()
        if self.is_on and not is_dry_run():
            self.recurrence.save()

    def begin_turn(self, prompt: str) -> None:
        """Start a turn with the user's own prompt, and propose what it teaches."""
        before, session = self.turn, self.session
        self.turn = Turn(question=before.question, command=typed_command(prompt)[0])
        self.turn.is_private = prose.has_private(prompt)
        session.had_private |= self.turn.is_private
        session.note_heard(prompt)
        if not self.is_on:
            return
        said = redact(prose.opening(prose.without_private(prompt), prose.LONGEST_MESSAGE))
        sentences = [sentence for sentence, _ in prose.sentences(said)]
        self.turn.prompt = " ".join(sentences)[:KEPT_PROMPT_CHARS]
        if self.heard == LIVE:
            self.recurrence.note_prompt(opens_session=len(session.heard) == 1)
        found = proposals.signals_in(self.ws.config, USER, prompt, before.question)
        if not self.turn.command and len(sentences) <= 6 and self.heard == LIVE:
            found += filter(None, [proposals.against_memory(self.ws, sentences)])
        found.sort(key=lambda signal: -signal.strength)
        stated = [signal.text for signal in found if signal.stands_alone]
        returning = None if self.turn.command else self._count_requests(said, stated)
        for signal in found:
            if returning and signal.strength < STRONG:
                self._ask_about_request(returning)
                returning = None
            self._follow_up(signal)
        if returning:
            self._ask_about_request(returning)
        if before.finding and not self.turn.command:
            self._ask_about_finding(before.finding)

    def may_ask(self, strength: int) -> bool:
        if self.heard != LIVE or self.turn.requests >= requests.MOST_IN_A_TURN:
            return False
        return requests.has_room(self.recurrence, strength)

    def ask(self, proposal: Proposal, request: str, count: Count | None = None) -> None:
        self.add(proposal)
        self.requests.append(request)
        self.session.requests = [*self.session.requests, proposal.id][-20:]
        self.turn.requests += 1
        self.recurrence.note_ask()
        if count:
            count.asks, count.asked_at = count.asks + 1, count.sessions

    def add(self, proposal: Proposal) -> None:
        proposal.session_id = self.session.id
        self.queued.append(proposal)
        if self.heard != EARLIER:  # `backfill` chooses among them first
            queue.add(proposal, self.ws.config["max_pending"])

    def _follow_up(self, signal: Signal) -> None:
        """One request for a prompt is enough: the agent has all of it in view."""
        has_turn = not signal.is_foreign or self.session.foreign_requests < requests.MOST_FOREIGN
        may_ask = has_turn and not self.requests and self.may_ask(signal.strength)
        is_kept = signal.stands_alone or signal.strength >= STRONG
        if not (may_ask or is_kept):
            return
        insisted = self.turn.command == "remember"
        proposal = proposals.from_user(
            self.ws,
            signal,
            fresh=self.heard == LIVE,
            insisted=insisted,
            is_queued=self.heard != EARLIER,
        )
        if not proposal or any(proposal.id == earlier.id for earlier in self.queued[-5:]):
            return
        disputes = proposal.contradicts and proposal.contradicts not in self.session.disputed
        if proposal.contradicts and not (disputes or proposal.certain):
            return
        if insisted and self.heard == LIVE:
            self.session.disputed += proposal.reverses
            self.ask(proposal, requests.about_command(proposal))
        elif disputes and self.heard == LIVE:
            self.session.disputed.append(proposal.contradicts)
            said = Comparison(self.ws, proposal.scope, proposal.text).statement_of(
                proposal.contradicts
            )
            self.ask(proposal, requests.about_dispute(proposal, inert(redact(said)[:200])))
        elif may_ask and not proposal.certain:
            self.session.foreign_requests += signal.is_foreign
            self.ask(proposal, requests.about_remark(proposal, signal.reason))
        elif not proposal.for_agent or self.heard == EARLIER:
            self.add(proposal)

    def _count_requests(self, prompt: str, stated: list[str]) -> Count | None:
        """Returns the one that has returned most often, of those that are due a request to save."""
        counts, due = self.recurrence.requests, []
        for request in routines.requests_in(prompt):
            if any(request in text or text.rstrip(".!") in request for text in stated):
                continue  # it is a note already
            subject = routines.subject(request)
            alike = (
                count for count in counts.values() if routines.is_same(subject, set(count.terms))
            )
            count = next(alike, None) or Count(text=request, terms=sorted(subject))
            counts.setdefault(queue.id_of(count.text), count)
            if count.note(self.name) and count.sessions > 1 and requests.is_due(count):
                due.append(count)
        return max(due, key=lambda count: count.sessions, default=None)

    def _ask_about_request(self, count: Count) -> None:
        scope, strength = proposals.scope_for(self.ws), STRONG
        if not scope or self.requests or not self.may_ask(strength):
            return
        if not Comparison(self.ws, scope, count.text).has_rule_about(set(count.terms)):
            proposal = proposals.proposed(self.ws, scope, count.text, "rule", 3, proposals.PROMPT)
            proposal.for_agent = True
            reason = f'the user has said "{inert(count.text)}" in {count.sessions} sessions'
            self.ask(proposal, requests.about_remark(proposal, reason), count)

    def _ask_about_finding(self, finding: str) -> None:
        scope = proposals.scope_for(self.ws)
        if scope and not self.requests and self.may_ask(WEAK):
            proposal = proposals.proposed(self.ws, scope, finding, "fix", 3, proposals.REPLY)
            proposal.for_agent = True
            reason = "your last reply may have explained a cause that was hard to find"
            self.ask(proposal, requests.about_remark(proposal, reason))
