"""Choosing the topics to inject for a prompt, and answering "where were we?"."""

from __future__ import annotations

import re
import time

from muse_memory.hosts import slash_commands
from muse_memory.hosts.event import EDIT
from muse_memory.recall.candidates import Candidate, is_overridden, that_fit
from muse_memory.search import render
from muse_memory.search.gate import verdicts
from muse_memory.search.matches import Search
from muse_memory.search.query import own_words
from muse_memory.store import turns
from muse_memory.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session, Shown

DEPTH = 20
LAST_WORK_DAYS = 30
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
    "where |left|leave off|continue|resume|carry on|pick up|keep going|catch me|what w|what did"
    "|next|remaining|status|wo waren|nde nos|nde est|en étions|en etions|上次"
).split("|")
# These say so only as a session's first words.
_RESUMES = r"\W*(?:(?:ok|okay|please|let'?s)\W+)*(?:continue|resume|carry on|keep going)(?: please| work)?\W*$"


class Answer:
    """`told` has the line of each topic to inject. `reasons` says why, best match first."""

    def __init__(self, told: dict[Candidate, str], reasons: dict[Candidate, str]) -> None:
        self.told, self.reasons = told, reasons


def answer(
    ws: Workspace,
    prompt: str,
    shown: Shown,
    taken_back: Collection[str] = (),
    *,
    explain: bool = False,
) -> Answer:
    """Writes nothing. `taken_back` are the refs of the topics that this very prompt speaks against.

    With `explain`, there is a reason for every match, relevant or not.
    """
    command, arguments = slash_commands.typed_command(prompt)
    if command and slash_commands.instruction_for(command, arguments):
        return Answer({}, {})
    search = Search(ws.hook_indexes(), own_words(arguments if command else prompt), DEPTH)
    due, reasons = [], {}
    for hit, (is_relevant, reason) in zip(search.hits, verdicts(search, explain=explain)):
        if not (is_relevant or explain):
            continue
        match = Candidate(hit.scope, hit.card, hit.excerpt, hit.passage, hit.matched)
        if match.is_in(shown):
            reason = "the session opened with it, so the model has it already"
        elif match.ref in taken_back:
            reason = "this prompt takes it back"
        elif is_relevant and hit.final < ws.config["min_score"]:
            reason = "it is under min_score"
        elif is_relevant and is_overridden(ws, match):
            reason = "its key has another value in this project"
        elif is_relevant:
            due.append(match)
        reasons[match] = reason
    told = that_fit(ws, due)
    reasons.update({match: "there is no room left for it" for match in due if match not in told})
    return Answer(told, reasons)


def asks_for_last_work(prompt: str, *, opens_session: bool) -> bool:
    said = prompt.lower().replace("\u2019", "'").strip()
    if len(said) > LONGEST_QUESTION or not any(word in said for word in _WORDS):
        return False
    sentences = re.split(r"(?<=[.?!])\s+", said)
    resumes = opens_session and re.match(_RESUMES, said)
    return bool(resumes) or any(re.search(_ASKS, sentence) for sentence in sentences)


def last_work(ws: Workspace, session: Session) -> str:
    """Where the work on this branch stood. Empty in the session that did it."""
    branch = ws.project.branch
    for work in turns.on_branch(ws.project.id, branch, 20):
        edited = ", ".join(
            {
                c.text: None
                for c in turns.calls_of(work.id)
                if c.kind == EDIT and c.outcome == turns.OK
            }
        )
        # A turn that only said "thanks" or "commit" leaves the account of the work as it was.
        if (edited or len(work.reply) > 25) and not asks_for_last_work(
            work.prompt, opens_session=False
        ):
            break
    else:
        return ""
    if time.time() - work.time > LAST_WORK_DAYS * 86_400 or work.session == session.id:
        return ""
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(work.time))
    parts = {
        "The user asked": " ".join(work.prompt.split())[:300],
        "Edited": edited[:600],
        "The agent said": work.reply,
    }
    told = [f"Last work{f' on {branch}' if branch else ''}, {when}:"]
    told += [f"{name}: {text}" for name, text in parts.items() if text]
    return render.fenced({render.NOTES: [printable(render.escaped(line)) for line in told]})
