"""What learning does when a turn ends: close it, file what is due, and log what the hooks missed."""

from __future__ import annotations

from muse_memory.hosts.event import Event
from muse_memory.learn import review
from muse_memory.learn.reflection import due
from muse_memory.sessions import record, transcripts
from muse_memory.store import conversations, database, files, queue, reflections, retention, turns
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session


def end_turn(ws: Workspace, session: Session, event: Event) -> None:
    asked = conversations.of(session.id).asked
    with database.Transaction():
        if session.turn and not ws.keeps_log:
            record.note_off(ws, session)
        if event.name == "Stop":
            # The turn may have made a branch, or entered a worktree.
            turns.update(session.turn, branch=files.fingerprint(ws.project.branch))
            record.close_turn(session, event.reply)
        session.logs_work = False
        turns.take_in_pending()
        attends = conversations.IDLE if event.name == "Stop" else conversations.AWAY
        conversations.note(session.id, asked="", attends=attends)
    record.end_calls(session)
    if asked == due.BY_PROGRAM:
        from muse_memory.processes import start_our_cli

        start_our_cli("reflect", "--background", cwd=ws.project.start)
    elif asked == due.REFLECT and reflections.requests(ws.project.id, event.host).unanswered:
        from muse_memory.learn.proposals import hand_to_user

        hand_to_user(ws, session.id)
    # File first: a long or unreadable transcript must not hold up what the user has just taught.
    review.consolidate(ws)
    retention.expire(ws.project.id)
    missed = transcripts.catch_up(ws, session, event)
    if missed.has_refusal:
        due.hasten(ws)
    if missed.said:
        from muse_memory.learn import propose

        for proposal in (p for said in missed.said for p in propose.from_transcript(ws, said)):
            queue.add(proposal, ws.config["max_pending"])
        review.consolidate(ws)
