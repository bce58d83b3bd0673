"""Logging a turn: its prompt, its calls and its reply. Hooks and transcripts both come here.

Text is masked before it is cut or written. After `<private>`, or anything said while memory was
off, a conversation adds only the user's later prompts.
"""

from __future__ import annotations

import os
import time

from muse_memory.extract import prose
from muse_memory.hosts.event import EDIT, INTERNAL, SHELL
from muse_memory.places import portable
from muse_memory.redaction import masked
from muse_memory.store import conversations, database, files, pending_calls, turns
from muse_memory.store.turns import Call, Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.extract.failures import Failure
    from muse_memory.hosts.event import Event, ToolCall
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

READ_CHARS = 10_000  # of each end of a message
PROMPT_CHARS, REPLY_CHARS = (1000, 500), (1000, 600)  # kept, of the start and of the end
QUESTION_CHARS = 400
ERROR_CHARS, PASTED_CHARS = 300, 160
# Output shows no failure unless it says that a program was misused,
MISUSE_WORDS = (
    *("not found", "no matches", "not recognized", "bad substitution", "denied", "usage:"),
    *(f"{bad} option" for bad in ("illegal", "invalid", "unknown", "unrecognized", "no such")),
)
# or it reports an error, and its exit status is unknown, or one of these marks may have hidden it.
ERROR_WORDS = (
    *("error:", "error[", ": error", "- error", "npm error", "err!", "fatal:", "***"),
    *("exception:", ".go:"),
)
HIDING_MARKS = ("|", ";", "\n", " & ")


def lines_of(message: str) -> list[str]:
    """As `prose.marked_lines`, masked, and without private text, tagged blocks or our own requests."""
    text = prose.without_tagged(prose.without_private(message))
    head, gap, tail = prose.ends_of(text, READ_CHARS).partition("\n…\n")
    if gap and text[len(head) : len(text) - len(tail)].count("```") % 2:
        gap += "```\n"  # or code in the tail would pass for words
    lines = prose.marked_lines(masked(head + gap + tail))
    return [line for line in lines if "muse-memory: " not in line]


def is_private(prompt: str) -> bool:
    return "<" in prompt and prose.has_private(prompt)


def prompt_text(lines: list[str]) -> str:
    """Of each run of pasted lines, the first and the last two are enough to show what it was."""
    kept = []
    for number, line in enumerate(lines):
        is_inside = number and not prose.own_lines(lines[number - 1 : number + 3])
        if not line.startswith(prose.PASTED):
            kept.append(line)
        elif not is_inside or number >= len(lines) - 2:
            kept.append(line[:PASTED_CHARS])
    return shortened("\n".join(kept), *PROMPT_CHARS)


def shortened(text: str, start: int, end: int) -> str:
    if len(text) <= start + end + 20:
        return text
    head, tail = text[:start], text[-end:]
    is_pasted = text.startswith(prose.PASTED, text.rfind("\n", 0, len(text) - end) + 1)
    head, tail = head.rpartition(" ")[0] or head, tail.partition(" ")[2] or tail
    return f"{head} …\n{prose.PASTED if is_pasted else ''}{tail}"


def mark_of(prompt: str) -> str:
    return files.mark_of(prompt[:600])


def open_turn(
    ws: Workspace, session: Session, event: Event, lines: list[str], state: str = turns.WAITING
) -> None:
    """With no `lines` the host or another agent has begun it, and only its failures can teach."""
    if event.from_user:
        session.is_private = is_private(event.prompt)
    session.turn, session.calls, session.quotes_memory = "", 0, False
    session.root, session.logs_work = ws.root, False
    if session.is_private or not ws.config["capture_enabled"]:
        note_unheard(ws, session)
    known, now = conversations.of(session.id), time.time()
    if not (ws.keeps_log and session.id) or (known.had_private and not lines):
        return
    prompt = prompt_text(lines)
    turn = Turn(id=os.urandom(5).hex(), project=ws.project.id, session=session.id, host=event.host)
    turn.time, turn.logged, turn.read_outside = event.time or now, now, known.read_outside
    turn.prompt, turn.mark, turn.state = prompt, mark_of(prompt), state if lines else turns.PARTLY
    turn.branch = "" if state == turns.EARLIER else files.fingerprint(ws.project.branch)
    turns.add(turn)
    session.turn, session.logs_work = turn.id, not known.had_private


def end_calls(session: Session) -> None:
    """Outside any transaction: a kill must not undo the taking in of a file that is gone."""
    turns.take_in_pending()
    session.calls += pending_calls.end(session.id)


def follow_calls(session: Session) -> None:
    """Once its turn is in the log. `shortcut` logs a session's calls only from here to `end_calls`."""
    if session.logs_work:
        pending_calls.begin(session.id, session.turn)


def note_unheard(ws: Workspace, session: Session) -> None:
    """Something was said that is not to be kept. Any later reply or command may repeat it."""
    session.turn, session.logs_work = "", False
    if session.id:
        conversations.note(session.id, project=ws.project.id, had_private=True)


def note_outside_text(ws: Workspace, session: Session, *, is_live: bool = False) -> None:
    at_work = {"attends": conversations.WORKING} if is_live else {}
    conversations.note(session.id, project=ws.project.id, read_outside=True, **at_work)
    turns.update(session.turn, read_outside=True)


def may_have_failed(tool: ToolCall) -> bool:
    """A cheap look, which spares most commands the search for an error."""
    if tool.kind != SHELL or tool.interrupted or tool.refused:
        return False
    ends = f"{tool.output[:20_000]}{tool.output[-20_000:]}".lower()
    may_hide = not tool.succeeded or any(mark in tool.command for mark in HIDING_MARKS)
    words = (*MISUSE_WORDS, *ERROR_WORDS) if may_hide else MISUSE_WORDS
    return tool.failed or any(word in ends for word in words)


def add_call(session: Session, tool: ToolCall, failure: Failure | None = None) -> None:
    """Commands, edits, and any call that did not run. Reading a file is not worth a row."""
    session.calls += 1
    session.quotes_memory |= tool.memory_tool in ("memory_list", "memory_manage", "memory_purge")
    is_work = tool.kind == SHELL or (tool.kind == EDIT and not tool.failed)
    if tool.kind != INTERNAL and (is_work or tool.refused or tool.interrupted):
        _add(session, tool, turns.FAILED if failure else _outcome(tool), failure)


def add_live_call(session: Session, tool: ToolCall, failure: Failure | None) -> None:
    with database.Transaction():
        turns.take_in_pending()
        add_call(session, tool, failure)


def add_stopped_call(session: Session, tool: ToolCall) -> None:
    turns.take_in_pending()
    _add(session, tool, turns.STOPPED, None)


def _outcome(tool: ToolCall) -> str:
    if tool.refused or tool.interrupted:
        return turns.REFUSED if tool.refused else turns.INTERRUPTED
    return turns.FAILED if tool.failed else turns.OK if tool.succeeded else turns.UNFINISHED


def _add(session: Session, tool: ToolCall, outcome: str, failure: Failure | None) -> None:
    if not session.logs_work or prose.has_private(tool.command):
        return
    if conversations.of(session.id).had_private:  # a purge, during this turn
        return
    call = Call(turn=session.turn, kind=tool.kind, outcome=outcome)
    call.said = prompt_text(lines_of(tool.reason)) if tool.reason else ""
    if failure:
        call.error = _logged(session, " | ".join(failure.lines[:2]))[:ERROR_CHARS]
        call.signature = failure.signature
    for text in [tool.command] if tool.command else tool.paths[:10] or [tool.name]:
        call.text = " ".join(_logged(session, text).split())[: turns.COMMAND_CHARS]
        turns.add_call(call)


def _logged(session: Session, text: str) -> str:
    return masked(portable(prose.ends_of(text, 2000), session.root))


def close_turn(session: Session, reply: str) -> None:
    if session.turn:
        is_purged_from = conversations.of(session.id).had_private  # perhaps during this turn
        may_keep = session.logs_work and not (session.quotes_memory or is_purged_from)
        said = " ".join(prose.own_lines(lines_of(reply))) if may_keep else ""
        conclusion = shortened(said.replace("**", ""), *REPLY_CHARS).replace("\n", " ")
        turns.update(session.turn, reply=conclusion, is_open=False)
    session.turn, session.logs_work = "", False


def note_off(ws: Workspace, session: Session, prompt: str = "") -> None:
    """Memory is off. A turn that was open when that happened goes whole."""
    if prompt:
        session.note_heard(prompt)
    elif session.turn:
        turns.erase([session.turn])
    session.is_private = True
    note_unheard(ws, session)
    end_calls(session)


def question_before(turn: Turn) -> str:
    """The end of the reply that the prompt answers, if that asked something."""
    before = turns.latest(turn.session, before=turn.time)
    ending = before.reply[-QUESTION_CHARS:] if before else ""
    if len(ending) == QUESTION_CHARS:
        ending = ending.partition(" ")[2] or ending
    return ending if "?" in ending or "\uff1f" in ending else ""
