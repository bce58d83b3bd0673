"""What follows once a reflection's answer is written: its turns, requests and proposals are done with."""

from __future__ import annotations

from muse_memory.extract.similarity import covers, share_a_subject
from muse_memory.learn import proposals
from muse_memory.learn.reflection import due, upkeep
from muse_memory.store import conversations, database, queue, reflections, timeline, turns
from muse_memory.store.change import ScopedPath
from muse_memory.store.reflections import UNANSWERED, Batch
from muse_memory.store.turns import Turn
from muse_memory.workspace.scopes import Workspace


def close_batch(
    ws: Workspace,
    batch: Batch,
    answered: list[Turn],
    written: dict[ScopedPath, str],
    may_resend: int,
) -> bool:
    """`written` has the text of each topic. Returns whether more upkeep waits."""
    with database.Transaction():
        for turn in answered if batch.may_resend == UNANSWERED else ():
            seen, had_ended = batch.turns[turn.id]
            was_seen = turn.state == turns.DONE or (turn.state == turns.PARTLY and turn.prompt)
            state = turns.DONE if had_ended or was_seen else turns.PARTLY
            turns.update(turn.id, state=state, seen_calls=seen)
        batch.may_resend = may_resend
        has_more = upkeep.note_tried(ws.project.id, batch.id)
        batch.save()
        for host in {batch.host, *(turn.host for turn in answered)}:
            due.note_answer(ws, host)
        for number, item in reflections.watched(ws.project.id).items():
            if any(covers(text, item) for text in written.values()):
                reflections.unwatch(number)
    now = timeline.Timeline()
    now.add(timeline.ANSWERED, [scope.ref(path) for scope, path in written], request=due.REFLECT)
    asked = (turn.session for turn in answered if conversations.of(turn.session).asked)
    now.save(ws.project.id, batch.host, next(asked, ""))
    return has_more


def settle_proposals(ws: Workspace, batch: Batch, written: list[str], began: float) -> None:
    """The model has read these statements, and has kept them in its own words or left them."""
    texts = list(filter(None, written))
    for proposal in (each for scope in ws.scopes() for each in queue.proposals(scope)):
        if proposal.source == proposals.PROMPT and proposal.turn in batch.turns:
            if proposal.importance < 4 or any(share_a_subject(t, proposal.text) for t in texts):
                proposal.remove()
        elif proposal.source == proposals.REFLECTION and proposal.turn in ("", *batch.turns):
            is_resent = any(covers(text, proposal.text) for text in texts)
            if is_resent and proposal.queued_at < began:
                proposal.remove()
