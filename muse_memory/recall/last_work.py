"""The answer to "where were we?", from what the end of the last turn on this branch looked like."""

from __future__ import annotations

import re
import time

from muse_memory.search import lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

LONGEST_QUESTION = 200
_ASKS = (
    r"where (?:were|was|are|did|had) (?:we|i|you)(?: at| up to| now| (?:leave|left) off| stop| get to)?"
    r"(?: (?:with|on) (?:this|that|it)| again| yesterday| last time)?\W*$"
    r"|(?:continue|resume|carry on|pick up)(?: \w+){0,2} (?:from )?(?:last (?:time|session)|yesterday)"
    r"|where (?:we|i|you) (?:left off|stopped|were)|(?:leave|left) off|catch me up"
    r"|what (?:were|was) (?:we|i|you) (?:doing|working on)|what did (?:we|i|you) do (?:last|yesterday)"
    r"|what(?:'?s| is) (?:left|next|remaining|the status)(?: to do| here| on this branch)?\W*$"
    r"|wo waren wir|d[oó]nde (?:nos quedamos|est[aá]bamos)|o[uù] en [eé]tions|上次.*哪"
)
# Every form has one of these, so other prompts need no pattern.
_WORDS = (
    *(
        "where ",
        "left",
        "leave off",
        "continue",
        "resume",
        "carry on",
        "pick up",
        "keep going",
        "catch me",
    ),
    *(
        "what w",
        "what did",
        "next",
        "remaining",
        "status",
        "wo waren",
        "nde nos",
        "nde est",
        "en étions",
        "en etions",
        "上次",
    ),
)
# These say so only as a session's first words.
_RESUMES = r"\W*(?:(?:ok|okay|please|let'?s)\W+)*(?:continue|resume|carry on|keep going)(?: please| work)?\W*$"


def is_asked_for(prompt: str, *, opens_session: bool) -> bool:
    said = prompt.lower().replace("\u2019", "'").strip()
    if len(said) > LONGEST_QUESTION or not any(word in said for word in _WORDS):
        return False
    sentences = re.split(r"(?<=[.?!])\s+", said)
    return any(re.search(_ASKS, s) for s in sentences) or bool(
        opens_session and re.match(_RESUMES, said)
    )


def account(ws: Workspace, session: Session) -> str:
    """Empty in the session that did the work, which knows."""
    from muse_memory.store import last_work

    branch = ws.project.branch()
    work = last_work.load(ws.project.id, branch)
    is_old = time.time() - work.time > last_work.KEPT_DAYS * 86_400
    if is_old or work.session == session.id:
        return ""
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(work.time))
    parts = {
        "The user asked": work.prompt,
        "Edited": ", ".join(work.edited),
        "The agent said": work.reply,
    }
    told = [f"Last work{f' on {branch}' if branch else ''}, {when}:"]
    told += [f"{name}: {text}" for name, text in parts.items() if text]
    return lines.fenced(
        {lines.NOTES: ["".join(filter(str.isprintable, lines.inert(line))) for line in told]}
    )
