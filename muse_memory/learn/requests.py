"""Asking the agent to write a lesson down: it understands the conversation, and we do not."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.queue import Proposal
    from muse_memory.config import Config
    from muse_memory.hosts.event import Event
    from muse_memory.store.session import Session

LIKELY = 3
QUIET_PROMPTS, MOST_REQUESTS = 2, 6
SUBSTANTIAL_CALLS, SUBSTANTIAL_REPLY = 5, 1000
_MEMORIZE = (
    "muse-memory: before you finish, consider whether this turn taught anything that a later "
    "session will need: a rule from the user, a decision and its reason, the cause of a hard bug. "
    "Save each with memory_save, as one statement that makes sense alone. Leave out progress, "
    "secrets, private text and what memory or the code already says. Saving nothing is fine. "
)


def to_edit(session: Session, queued: list[Proposal]) -> str:
    """One line about a likely lesson in this prompt. Called for every prompt, to keep count."""
    asked = session.part("editor")
    if asked.get("quiet"):
        asked["quiet"] -= 1
        return ""
    doubtful = (p for p in queued if p.contradicts or not p.certain)
    likely = next((p for p in doubtful if p.importance >= LIKELY), None)
    if not likely or asked.get("count", 0) >= MOST_REQUESTS:
        return ""
    asked.update(quiet=QUIET_PROMPTS, count=asked.get("count", 0) + 1)
    line = (
        "muse-memory: if this message teaches something that will still hold in later sessions, "
        f'call memory_save with replaces="{likely.id}" and one statement that makes sense alone; '
        "if it is only about this task, do nothing."
    )
    if likely.scope.name == "global":
        line += ' If it holds in every project, pass scope="global".'
    if likely.contradicts:
        line += f' If it takes back all of {likely.contradicts}, pass that as "supersedes".'
    return line


def note_prompt(session: Session, prompt: str, *, is_command: bool) -> None:
    """Only a new message from the user allows another request to memorize."""
    session.part("turn")["calls"] = 0  # tool hooks count only where they find this
    if is_command:
        session.part("memorized")["main"] = True
    elif _MEMORIZE[:40] not in prompt:  # a host may send our request back as a prompt
        session.part("memorized").pop("main", None)


def to_memorize(config: Config, session: Session, event: Event) -> str:
    """The `always_memorize` request, if it is due. Either of two guards alone prevents a loop."""
    wanted, asked, who = config["always_memorize"], session.part("memorized"), event.child or "main"
    if not (wanted is True or event.agent in (wanted or ())) or not config["capture_enabled"]:
        return ""
    if event.continuing or who in asked or not session.id or not _is_substantial(session, event):
        return ""
    asked[who] = True
    session.save()  # if this cannot be recorded, nothing is asked
    ending = (
        "give your final answer again, in full" if event.child else "stop, with one line at most"
    )
    return f"{_MEMORIZE}Then {ending}."


def _is_substantial(session: Session, event: Event) -> bool:
    from muse_memory.hosts.transcript import latest_tool_outputs

    calls = 0 if event.child else session.part("turn").get("calls", 0)
    if len(event.reply) >= SUBSTANTIAL_REPLY or calls >= SUBSTANTIAL_CALLS:
        return True
    return len(latest_tool_outputs(event, this_turn=True)) >= SUBSTANTIAL_CALLS
