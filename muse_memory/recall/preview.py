"""What the hooks would do with a prompt in a new session, by their own code, writing nothing."""

from __future__ import annotations

from typing import NamedTuple

from muse_memory.hosts import slash_commands
from muse_memory.hosts.event import USER
from muse_memory.learn import proposals
from muse_memory.learn.follow_up import from_user
from muse_memory.recall import candidates, digest
from muse_memory.recall.prompt import answer
from muse_memory.topics.compare import Comparison
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session

MOST_SHOWN = 10


class Match(NamedTuple):
    ref: str
    title: str
    injected: bool
    why: str


class Sentence(NamedTuple):
    text: str
    action: str
    reason: str
    kind: str = ""
    scope: str = ""
    repeats: str | None = ""
    contradicts: str | None = ""


class Preview(NamedTuple):
    enabled: bool
    digest: str
    injected: str
    matches: list[Match]
    captures: list[Sentence]


def preview(ws: Workspace, prompt: str) -> Preview:
    session = Session("")  # with no id, it is never stored
    opening = digest.opening(ws, session).text
    captures, taken_back = _captured(ws, prompt)
    found = answer(ws, prompt, session.shown, taken_back)
    told = found.told
    matches = [Match(m.ref, m.card.title, m in told, why) for m, why in found.reasons.items()]
    matches.sort(key=lambda match: not match.injected)
    injected = candidates.block(told)
    return Preview(ws.config["enabled"], opening, injected, matches[:MOST_SHOWN], captures)


def _captured(ws: Workspace, prompt: str) -> tuple[list[Sentence], set[str]]:
    """A row for each sentence, and the topics that the prompt takes back."""
    insisted = slash_commands.typed_command(prompt)[0] == "remember"
    rows: list[Sentence] = []
    taken_back: set[str] = set()
    for signal in proposals.signals_in(ws.config, USER, prompt):
        proposal = from_user(ws, signal, fresh=True, insisted=insisted, is_queued=False)
        if not proposal:
            reason = "memory or the project's instruction files say so already"
            rows.append(Sentence(signal.text, "skip", reason))
            continue
        taken_back.update(proposal.reverses, [proposal.contradicts])
        known = Comparison(ws, proposal.scope, proposal.text)
        duplicate = known.duplicate()
        rows.append(
            Sentence(
                text=proposal.text,
                action="file" if proposal.certain else "hold",
                reason=signal.reason,
                kind=proposal.kind,
                scope=proposal.scope.name,
                repeats=duplicate[0].ref(duplicate[1].path) if duplicate else None,
                contradicts=next(
                    (conflict.ref for conflict in known.conflicts(proposal.kind)), None
                ),
            )
        )
    passed = proposals.passed_over(ws.config, USER, prompt)[:MOST_SHOWN]
    return rows + [Sentence(item["text"], "skip", item["reason"]) for item in passed], taken_back
