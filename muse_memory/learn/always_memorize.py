"""The `always_memorize` setting: one more step at the end of a substantial turn, to reflect on it."""

from __future__ import annotations

from muse_memory.hosts.event import Event
from muse_memory.hosts.transcript import calls_in_last_turn
from muse_memory.learn.reflection import due
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session

SUBSTANTIAL_CALLS, SUBSTANTIAL_REPLY = 5, 1000
MAIN = "main"
REQUEST = (
    "muse-memory: before you finish, call memory_reflect with no arguments and follow its brief. "
)
# For a subagent, whose work is not in the session log, and for where no log is kept.
REQUEST_TO_SAVE = (
    "muse-memory: before you finish, consider whether this turn taught anything that a later "
    "session will need: a rule from the user, a decision and its reason, the cause of a hard bug. "
    "Save each with memory_save, as one statement that makes sense alone. Leave out progress, "
    "secrets, private text and what memory or the code already says. Saving nothing is fine. "
)


def note_prompt(session: Session, prompt: str, *, is_command: bool) -> None:
    """Only a new message from the user allows another request."""
    if is_command or REQUEST[:30] not in prompt:  # a host may send our request back as a prompt
        session.memorized = [MAIN] if is_command else []


def request(ws: Workspace, session: Session, event: Event) -> str:
    """Empty unless it is due. Either of two checks alone prevents a loop."""
    config = ws.config
    wanted, who = config["always_memorize"], event.child or MAIN
    if not (wanted is True or event.agent in (wanted or ())) or not config["capture_enabled"]:
        return ""
    is_repeat = event.continuing or who in session.memorized
    if is_repeat or not session.id or not _is_substantial(session, event):
        return ""
    session.memorized.append(who)
    session.save()  # if this cannot be recorded, nothing is asked
    ending = (
        "give your final answer again, in full" if event.child else "stop, with one line at most"
    )
    text = f"{REQUEST if ws.keeps_log and not event.child else REQUEST_TO_SAVE}Then {ending}."
    return text if event.child else due.ask(ws, session, text)


def _is_substantial(session: Session, event: Event) -> bool:
    calls = 0 if event.child else session.calls
    if len(event.reply) >= SUBSTANTIAL_REPLY or calls >= SUBSTANTIAL_CALLS:
        return True
    return calls_in_last_turn(event) >= SUBSTANTIAL_CALLS
