"""What is learned from a session's turns. The hooks, Stop's transcript and `backfill` all come here.

The rules of trust: only the user's own words and a failure with its fix can file themselves, and
nothing after private text does.
"""

from __future__ import annotations

from muse_memory.dry_run import is_dry_run
from muse_memory.extract import prose, remarks, signals
from muse_memory.extract.turn import Turn
from muse_memory.hosts.event import USER
from muse_memory.hosts.slash_commands import typed_command
from muse_memory.learn import proposals
from muse_memory.store import queue, timeline
from muse_memory.store.project_state import Count, Recurrence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.queue import Proposal
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

# Where a turn comes from: the hooks, this session's transcript, or an earlier one's.
LIVE, MISSED, EARLIER = "live", "missed", "earlier"
KEPT_PROMPT_CHARS = 300
# The agent is asked about a signal only while under this share of recent turns had a request,
# so that weak signals cannot crowd out strong ones.
_ASK_SHARES = {remarks.STRONG: 0.3, remarks.FAIR: 0.21, remarks.WEAK: 0.08}
MOST_REQUESTS = 3  # in a turn


class Learner:
    """Use as a context manager. Only a LIVE one has an agent to ask."""

    def __init__(self, ws: Workspace, session: Session, heard: str = LIVE, name: str = "") -> None:
        self.ws, self.session = ws, session
        self.is_live, self.is_earlier = heard == LIVE, heard == EARLIER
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
        session.had_private |= self.turn.is_private or not self.is_on
        session.note_heard(prompt)
        if not self.is_on:
            return
        said = signals.cleaned(prompt)
        sentences = [sentence for sentence, _ in prose.sentences(said)]
        self.turn.prompt = " ".join(sentences)[:KEPT_PROMPT_CHARS]
        if self.is_live:
            self.recurrence.note_prompt(opens_session=len(session.heard) == 1)
        found = proposals.signals_in(self.ws.config, USER, prompt, before.question)
        stated = [signal.text.lower() for signal in found if signal.stands_alone]
        is_plain = not self.turn.command
        recurring = self._count_requests(said, stated) if is_plain else None
        may_revise = is_plain and self.is_live and len(sentences) <= 6
        revisions = list(filter(remarks.revises, sentences)) if may_revise else []
        finding = before.finding if is_plain else ""
        if found or revisions or recurring or finding:
            from muse_memory.learn.prompt_signals import follow_up

            follow_up(self, found, revisions, recurring, finding)

    def may_ask(self, strength: int) -> bool:
        has_room = self.recurrence.share_asked < _ASK_SHARES[min(strength, remarks.STRONG)]
        return self.is_live and has_room and self.turn.requests < MOST_REQUESTS

    def ask(self, proposal: Proposal, request: str, count: Count | None = None) -> None:
        self.add(proposal)
        self.requests.append(request)
        self.session.requests = [*self.session.requests, proposal.id][-20:]
        self.session.timeline.add(timeline.ASKED, request=proposal.id, chars=len(request))
        self.turn.requests += 1
        self.recurrence.note_ask()
        if count:
            count.asks, count.asked_at = count.asks + 1, count.sessions

    def note_came_back(self, refs: list[str], why: str) -> None:
        """Record that a mistake recurred although these topics cover it."""
        if self.is_live and refs:
            self.session.timeline.add(timeline.CAME_BACK, refs, why=why)

    def add(self, proposal: Proposal) -> None:
        proposal.session_id = self.session.id
        self.queued.append(proposal)
        if not self.is_earlier:  # `backfill` chooses among them first
            queue.add(proposal, self.ws.config["max_pending"])

    def _count_requests(self, prompt: str, stated: list[str]) -> Count | None:
        """Count the prompt's requests. Returns the commonest that the agent should be asked to save."""
        counts, due = self.recurrence.requests, []
        for request in remarks.requests_in(prompt):
            if any(request.lower() in s or s.rstrip(".!") in request.lower() for s in stated):
                continue  # it is a note already
            subject = remarks.subject_of(request)
            alike = (c for c in counts.values() if remarks.is_same_request(subject, set(c.terms)))
            count = next(alike, None) or Count(text=request, terms=sorted(subject))
            counts.setdefault(queue.id_of(count.text), count)
            if count.note(self.name) and count.sessions > 1 and count.is_due:
                due.append(count)
        return max(due, key=lambda count: count.sessions, default=None)
