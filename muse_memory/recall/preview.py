"""What the hooks would do with a prompt in a new session, by their own code, writing nothing."""

from __future__ import annotations

from typing import Any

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


def preview(ws: Workspace, prompt: str) -> dict[str, Any]:
    session = Session("")  # with no id, it is never stored
    opening = digest.opening(ws, session).text
    captures, taken_back = _captured(ws, prompt)
    return {
        "enabled": ws.config["enabled"],
        "digest": opening,
        **_recalled(ws, prompt, session.shown, taken_back),
        "captures": captures,
    }


def _recalled(
    ws: Workspace, prompt: str, shown: dict[str, Any], taken_back: set[str]
) -> dict[str, Any]:
    found = answer(ws, prompt, shown, taken_back)
    told = found.told
    matches = [
        {"ref": match.ref, "title": match.card.title, "injected": match in told, "why": why}
        for match, why in found.reasons.items()
    ]
    matches.sort(key=lambda match: not match["injected"])
    return {"injected": candidates.block(told), "matches": matches[:MOST_SHOWN]}


def _captured(ws: Workspace, prompt: str) -> tuple[list[dict[str, Any]], set[str]]:
    """A row for each sentence, and the topics that the prompt takes back."""
    insisted = slash_commands.typed_command(prompt)[0] == "remember"
    rows: list[dict[str, Any]] = []
    taken_back: set[str] = set()
    for signal in proposals.signals_in(ws.config, USER, prompt):
        proposal = from_user(ws, signal, fresh=True, insisted=insisted, is_queued=False)
        if not proposal:
            reason = "memory or the project's instruction files say so already"
            rows.append({"text": signal.text, "action": "skip", "reason": reason})
            continue
        taken_back.update(proposal.reverses, [proposal.contradicts])
        known = Comparison(ws, proposal.scope, proposal.text)
        duplicate = known.duplicate()
        rows.append(
            {
                "text": proposal.text,
                "action": "file" if proposal.certain else "hold",
                "reason": signal.reason,
                "kind": proposal.kind,
                "scope": proposal.scope.name,
                "repeats": duplicate and duplicate[0].ref(duplicate[1].path),
                "contradicts": next(
                    (conflict.ref for conflict in known.conflicts(proposal.kind)), None
                ),
            }
        )
    passed = proposals.passed_over(ws.config, USER, prompt)[:MOST_SHOWN]
    return rows + [{**item, "action": "skip"} for item in passed], taken_back
