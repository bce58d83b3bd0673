"""What the prompt hook did with a prompt, topic by topic and sentence by sentence."""

from __future__ import annotations

from typing import NamedTuple, Union

from muse_memory.hosts.event import USER
from muse_memory.learn import proposals
from muse_memory.recall.prompt import Answer
from muse_memory.search.render import refs_in
from muse_memory.store.queue import FactCommand, Proposal
from muse_memory.topics.compare import Comparison
from muse_memory.workspace.scopes import Workspace

MOST_SHOWN = 10
Queued = Union[Proposal, FactCommand]


class Match(NamedTuple):
    ref: str
    title: str
    injected: bool
    why: str


class Capture(NamedTuple):
    """`action` is file, hold, skip, or ask: it is kept only if the agent saves it."""

    text: str
    action: str
    reason: str
    kind: str = ""
    scope: str = ""
    repeats: str = ""
    contradicts: str = ""
    is_asked: bool = False  # the agent is asked to save it in its own words


def matches(answer: Answer, injected: str) -> list[Match]:
    told = refs_in(injected)
    found = [Match(m.ref, m.card.title, m.ref in told, why) for m, why in answer.reasons.items()]
    return sorted(found, key=lambda match: not match.injected)[:MOST_SHOWN]


def captures(ws: Workspace, prompt: str, queued: list[Queued], injected: str) -> list[Capture]:
    reasons = {s.text: s.reason for s in proposals.signals_in(ws.config, USER, prompt)}
    rows = [_kept(ws, entry, reasons.pop(entry.text, ""), injected) for entry in queued]
    no_news = "it is known already, or too faint a sign to follow up now"
    rows += [Capture(text, "skip", no_news) for text in reasons]
    kept = {row.text for row in rows}
    passed = [p for p in proposals.passed_over(ws.config, USER, prompt) if p["text"] not in kept]
    return rows + [Capture(item["text"], "skip", item["reason"]) for item in passed[:MOST_SHOWN]]


def _kept(ws: Workspace, entry: Queued, reason: str, injected: str) -> Capture:
    if isinstance(entry, FactCommand):
        text = entry.text if entry.removes else f"{entry.key}: {entry.text}"
        return Capture(text, "file", "you asked for it", entry.kind, entry.scope.name)
    duplicate = Comparison(ws, entry.scope, entry.text).duplicate()
    return Capture(
        text=entry.text,
        action="file" if entry.certain else "ask" if entry.for_agent else "hold",
        reason=reason or "it may teach something for other tasks",
        kind=entry.kind,
        scope=entry.scope.name,
        repeats=duplicate[0].ref(duplicate[1].path) if duplicate else "",
        contradicts=entry.contradicts or next(iter(entry.reverses), ""),
        is_asked=f'"{entry.id}"' in injected,
    )
