"""What learning does with a prompt: log it, queue its plain statements, and ask for a reflection."""

from __future__ import annotations

from muse_memory.extract.statements import shows_correction
from muse_memory.hosts.event import Event
from muse_memory.hosts.slash_commands import is_ours, typed_command
from muse_memory.learn import proposals
from muse_memory.learn.reflection import due
from muse_memory.sessions import record
from muse_memory.store import conversations, database
from muse_memory.store.queue import FactCommand, Proposal
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session


class Learned:
    def __init__(self) -> None:
        self.queued: list[Proposal | FactCommand] = []
        self.negated: set[str] = set()  # the topics that the next Stop will replace
        self.request = ""  # for the agent


def from_prompt(ws: Workspace, session: Session, event: Event) -> Learned:
    learned = Learned()
    if ws.newer_format:
        return learned
    command, arguments = typed_command(event.prompt) if is_ours(event.prompt) else ("", "")
    lines = record.lines_of(event.prompt) if ws.config["capture_enabled"] else []
    stated = proposals.stated_in(event.prompt, lines)
    is_all = f"{command} {arguments.lower().strip(' .-')}" == due.MEMORIZE_ALL
    asked = due.MEMORIZE_ALL if is_all else command
    record.end_calls(session)
    with database.Transaction():
        conversations.note_working(session.id, ws.project.id, event.host, asked=asked)
        # Our own commands are about memory, and may quote it.
        record.open_turn(ws, session, event, lines if command in ("", "remember") else [])
        session.quotes_memory = bool(command)
        if not command:
            is_sign = shows_correction(lines) or any(not each.is_certain for each in stated)
            learned.request = due.at_prompt(ws, session, " ".join(lines), is_sign=is_sign)
    record.follow_calls(session)
    session.note_heard(event.prompt)
    if stated:
        from muse_memory.learn import propose

        queued, learned.negated = propose.from_prompt(ws, session, event.prompt, stated)
        learned.queued += queued
        if command and queued:
            learned.request = (
                f'muse-memory: when you save this, pass replaces="{queued[0].id}" to memory_save.'
            )
    if command in ("forget", "archive", "restore"):
        from muse_memory.learn import meant

        session.meant = dict.fromkeys(meant.by_user(ws, command, arguments), command)
    if command == "approve":
        from muse_memory.learn import review

        review.note_approval(ws, arguments)
    if command == "remember" and arguments.startswith("--"):
        from muse_memory.learn import fact_commands

        learned.queued += filter(None, [fact_commands.enqueue(ws, arguments, session.id)])
    return learned


def from_hosts_prompt(ws: Workspace, session: Session, event: Event) -> None:
    """A notification, a schedule or another agent. No command of the user's carries over to it."""
    if ws.newer_format:
        return
    with database.Transaction():
        asked = due.REFLECT if conversations.of(session.id).asked == due.REFLECT else ""
        conversations.note_working(session.id, ws.project.id, event.host, asked=asked)
        if opens := not session.turn:
            record.open_turn(ws, session, event, [])
    if opens:
        record.end_calls(session)
        record.follow_calls(session)
