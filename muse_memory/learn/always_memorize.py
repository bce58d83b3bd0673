"""The `always_memorize` setting: one more step at the end of a substantial turn, to save its lessons."""

from __future__ import annotations

from muse_memory.extract.turn import Turn
from muse_memory.hosts.transcript import calls_in_last_turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.config import Config
    from muse_memory.hosts.event import Event
    from muse_memory.workspace.session import Session

SUBSTANTIAL_CALLS, SUBSTANTIAL_REPLY = 5, 1000
MAIN = "main"
REQUEST = (
    "muse-memory: before you finish, consider whether this turn taught anything that a later "
    "session will need: a rule from the user, a decision and its reason, the cause of a hard bug. "
    "Save each with memory_save, as one statement that makes sense alone. Leave out progress, "
    "secrets, private text and what memory or the code already says. Saving nothing is fine. "
)


def note_prompt(session: Session, prompt: str, *, is_command: bool) -> None:
    """Only a new message from the user allows another request."""
    if is_command or REQUEST[:40] not in prompt:  # a host may send our request back as a prompt
        session.memorized = [MAIN] if is_command else []


def request(config: Config, session: Session, event: Event) -> str:
    """Empty unless it is due. Either of two checks alone prevents a loop."""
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
    return f"{REQUEST}Then {ending}."


def _is_substantial(session: Session, event: Event) -> bool:
    calls = 0 if event.child else Turn(**session.turn).calls
    if len(event.reply) >= SUBSTANTIAL_REPLY or calls >= SUBSTANTIAL_CALLS:
        return True
    return calls_in_last_turn(event) >= SUBSTANTIAL_CALLS
