"""What the prompt hook did with a prompt, topic by topic and sentence by sentence."""

from __future__ import annotations

from typing import NamedTuple, Union

from muse_memory.hosts.event import USER
from muse_memory.learn import proposals
from muse_memory.learn.reflection.due import REQUEST
from muse_memory.recall.prompt import Answer
from muse_memory.search.render import refs_in
from muse_memory.store.queue import DUE, LIKELY, FactCommand, Proposal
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
    """`action` is file, hold, skip, or ask: it is kept only if a reflection saves it."""

    text: str
    action: str
    reason: str
    kind: str = ""
    scope: str = ""
    repeats: str = ""
    contradicts: str = ""


def matches(answer: Answer, injected: str) -> list[Match]:
    told = refs_in(injected)
    found = [Match(m.ref, m.card.title, m.ref in told, why) for m, why in answer.reasons.items()]
    return sorted(found, key=lambda match: not match.injected)[:MOST_SHOWN]


def captures(ws: Workspace, prompt: str, queued: list[Queued], injected: str) -> list[Capture]:
    found, passed = proposals.explain(ws.config, USER, prompt)
    reasons = {each["text"]: each["reason"] for each in found}
    rows = [_kept(ws, entry, reasons.pop(entry.text, "")) for entry in queued]
    is_asked = REQUEST in injected
    for text, reason in reasons.items():
        action, why = ("ask", reason) if is_asked else ("skip", "it is known already")
        rows.append(Capture(text, action, why))
    return rows + [Capture(item["text"], "skip", item["reason"]) for item in passed[:MOST_SHOWN]]


def _kept(ws: Workspace, entry: Queued, reason: str) -> Capture:
    if isinstance(entry, FactCommand):
        text = entry.text if entry.removes else f"{entry.key}: {entry.text}"
        return Capture(text, "file", "you asked for it", entry.kind, entry.scope.name)
    known = Comparison(ws, entry.scope, entry.text)
    duplicate = known.duplicate()
    return Capture(
        text=entry.text,
        action={DUE: "file", LIKELY: "ask"}.get(entry.state, "hold"),
        reason=reason,
        kind=entry.kind,
        scope=entry.scope.name,
        repeats=duplicate[0].ref(duplicate[1].path) if duplicate else "",
        contradicts=next((conflict.ref for conflict in known.conflicts(entry.kind)), ""),
    )
