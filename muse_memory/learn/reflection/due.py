"""When the agent is asked to reflect. A request that is passed over loses nothing."""

from __future__ import annotations

from muse_memory.search.word_lists import EVERYDAY, STOPWORDS, TASK
from muse_memory.store import conversations, database, reflections, timeline, turns
from muse_memory.store.reflections import Requests
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session

# What a conversation has been asked: by us, by the user, or nothing, as a program will reflect.
REFLECT, MEMORIZE, MEMORIZE_ALL, BY_PROGRAM = "reflect", "memorize", "memorize all", "program"
TURNS, TURNS_AT_AN_OPENING = 10, 8  # waiting
SHORT_PROMPT = 300
USUAL_GAP, LONGEST_GAP = 3, 48  # in turns; it doubles with each request that is passed over
REQUEST = (
    "muse-memory: once you have done what the user asked, call memory_reflect with no arguments "
    "and follow its brief. The user is shown what it saves, so you need not mention it."
)


def at_prompt(ws: Workspace, session: Session, said: str, *, is_sign: bool) -> str:
    """The request, if one is due. The prompt's own turn is in the log by now."""
    if not session.turn:
        return ""
    asked = reflections.requests(ws.project.id, ws.caller.host)
    asked.turns_since += 1
    asked.is_hastened |= is_sign or (asked.turns_since >= USUAL_GAP and _returns(ws, session, said))
    asked.save()
    enough = TURNS if session.heard else TURNS_AT_AN_OPENING
    has_enough = turns.count(ws.project.id, ws.caller.host, turns.WAITING, enough) == enough
    gap = min(USUAL_GAP << min(asked.unanswered, 8), LONGEST_GAP)
    is_due = (has_enough and asked.turns_since >= gap) or (asked.is_hastened and _may_hasten(asked))
    return ask(ws, session) if is_due else ""


def _returns(ws: Workspace, session: Session, said: str) -> bool:
    """Whether a short prompt asks for a watched thing, or for what one other session lately did."""
    if len(said) > SHORT_PROMPT or len(ours := _subject(said)) < 2:
        return False

    def is_like(text: str) -> bool:
        shared = len(ours & (theirs := _subject(text)))
        return shared >= max(2, min(len(ours), len(theirs)) / 2)

    lately = turns.recent_prompts(ws.project.id, ws.caller.host, SHORT_PROMPT)
    sessions = {other for other, prompt in lately if other != session.id and is_like(prompt)}
    return len(sessions) == 1 or any(map(is_like, reflections.watched(ws.project.id).values()))


def _subject(text: str) -> set[str]:
    """Unstemmed, which is good enough for a sign, and cheap."""
    words = {word.strip(".,;:!?`'\"()").removesuffix("'s") for word in text.lower().split()}
    return words - STOPWORDS - EVERYDAY - TASK - {""}


def at_error(ws: Workspace, session: Session, sessions: int) -> str:
    """For an error that no note covers: in its second session, its fourth, its eighth and so on."""
    if sessions < 2 or sessions & (sessions - 1) or conversations.of(session.id).asked:
        return ""
    asked = reflections.requests(ws.project.id, ws.caller.host)
    return ask(ws, session) if _may_hasten(asked) and asked.turns_since >= USUAL_GAP else ""


def at_refusal(ws: Workspace, session: Session) -> str:
    """The user has typed why a call is not to run."""
    asked = reflections.requests(ws.project.id, ws.caller.host)
    is_due = session.logs_work and _may_hasten(asked) and not conversations.of(session.id).asked
    return ask(ws, session) if is_due else ""


def _may_hasten(asked: Requests) -> bool:
    return asked.turns_since >= min((1 << min(asked.unanswered, 8)) - 1, LONGEST_GAP)


def hasten(ws: Workspace) -> None:
    asked = reflections.requests(ws.project.id, ws.caller.host)
    asked.is_hastened = True
    asked.save()


def ask(ws: Workspace, session: Session, request: str = REQUEST) -> str:
    with database.Transaction():
        asked = reflections.requests(ws.project.id, ws.caller.host)
        asked.unanswered, asked.turns_since, asked.is_hastened = asked.unanswered + 1, 0, False
        asked.save()
        is_by_program = ws.config["reflect_command"] and request == REQUEST
        conversations.note(session.id, asked=BY_PROGRAM if is_by_program else REFLECT)
    if is_by_program:
        return ""
    session.timeline.add(timeline.ASKED, request=REFLECT, chars=len(request))
    return request


def note_answer(ws: Workspace, host: str) -> None:
    asked = reflections.requests(ws.project.id, host)
    asked.unanswered, asked.is_hastened = 0, False
    asked.save()
