"""Queueing a prompt's statements, unless memory or an instruction file has them. Most prompts have none."""

from __future__ import annotations

from muse_memory.config import GLOBAL
from muse_memory.extract.statements import Stated, says_everywhere
from muse_memory.hosts.slash_commands import typed_command
from muse_memory.learn import proposals
from muse_memory.sessions.transcripts import Said
from muse_memory.store import queue
from muse_memory.store.queue import DUE, Proposal
from muse_memory.topics.compare import Comparison
from muse_memory.workspace import tombstones
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session


def from_prompt(
    ws: Workspace, session: Session, prompt: str, found: list[Stated]
) -> tuple[list[Proposal], set[str]]:
    """What was queued, and the refs of the topics that filing it will replace."""
    queued: list[Proposal] = []
    negated: set[str] = set()
    is_asked_for = bool(typed_command(prompt)[0])
    for proposal in filter(None, (_proposal(ws, stated) for stated in found)):
        known = Comparison(ws, proposal.scope, proposal.text)
        if (same := known.duplicate()) and not is_asked_for:
            session.note_came_back([same[0].ref(same[1].path)], "correction")
        # Filing the user's repeat reinforces the topic.
        if is_asked_for or (same and proposal.state == DUE) or _is_news(proposal, known):
            proposal.session_id, proposal.turn = session.id, session.turn
            queue.add(proposal, ws.config["max_pending"])
            queued.append(proposal)
            conflicts = known.conflicts(proposal.kind) if proposal.state == DUE else []
            negated.update(conflict.ref for conflict in conflicts if conflict.clear)
    return queued, negated


def from_transcript(ws: Workspace, said: Said) -> list[Proposal]:
    """Not yet queued. Only a live prompt brings back what was forgotten or rejected."""
    found = []
    for stated in proposals.stated_in(said.prompt, said.lines):
        proposal = _proposal(ws, stated) if stated.is_certain else None
        if not proposal or tombstones.has(proposal.scope, proposal.text):
            continue
        if _is_news(proposal, Comparison(ws, proposal.scope, proposal.text)):
            proposal.turn, proposal.queued_at = said.turn, said.time or proposal.queued_at
            found.append(proposal)
    return found


def _proposal(ws: Workspace, stated: Stated) -> Proposal | None:
    state = proposals.decide(ws.config, stated)
    scope = proposals.scope_for(ws, everywhere=says_everywhere(stated.text))
    if state == proposals.DROPPED or not scope:
        return None
    importance = proposals.importance(stated)
    proposal = proposals.new(ws, scope, stated.text, stated.kind, importance, proposals.PROMPT)
    proposal.state = state
    return proposal


def _is_news(proposal: Proposal, known: Comparison) -> bool:
    if known.duplicate():
        return False
    is_for_elsewhere = proposal.scope.name == GLOBAL
    return bool(is_for_elsewhere or known.conflicts(proposal.kind) or not known.is_instructed())
