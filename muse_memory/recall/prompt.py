"""Choosing the topics to inject for a prompt."""

from __future__ import annotations

from collections.abc import Collection

from muse_memory.hosts import slash_commands
from muse_memory.recall.candidates import Candidate, is_overridden, that_fit
from muse_memory.recall.host_rules import told_once
from muse_memory.search.gate import verdicts
from muse_memory.search.matches import Search
from muse_memory.search.query import own_words
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Shown

DEPTH = 20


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
    once = told_once(ws, due, {})
    told = that_fit(ws, once)
    reasons.update(
        {match: "another note, or the host's own, says it" for match in due if match not in once}
    )
    reasons.update({match: "there is no room left for it" for match in once if match not in told})
    return Answer(told, reasons)
