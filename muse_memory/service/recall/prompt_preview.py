"""What the hooks would do with a prompt in a new session, by their own code, writing nothing."""

from __future__ import annotations

from typing import Any

from muse_memory.store.queue import Proposal
from muse_memory.hosts.event import USER
from muse_memory.recall.lines import fenced
from muse_memory.service import commands
from muse_memory.learn import capturing
from muse_memory.learn.compare import Comparison
from muse_memory.service.recall import digest, injecting
from muse_memory.service.workspace import Workspace
from muse_memory.store.session import Session

MOST_SHOWN = 10


def rehearse(ws: Workspace, prompt: str) -> dict[str, Any]:
    session = Session("")  # with no id, it is never stored
    opening = digest.opening(ws, session)
    proposals = capturing.candidates(ws, USER, prompt)
    captures = _captured(ws, prompt, proposals)
    taken_back = {ref for proposal in proposals for ref in proposal.reverses}
    return {
        "enabled": ws.config["enabled"],
        "digest": opening,
        **_recalled(ws, prompt, session.part("shown"), taken_back),
        "captures": captures,
    }


def _recalled(
    ws: Workspace, prompt: str, shown: dict[str, Any], taken_back: set[str]
) -> dict[str, Any]:
    command, arguments = commands.typed_command(prompt)
    is_ours = command and commands.instruction_for(command, arguments)
    weighed = [] if is_ours else injecting.weighed(ws, arguments if command else prompt)
    due = [o for o, speak, _ in weighed if speak and not (o.is_in(shown) or o.ref in taken_back)]
    told = dict(injecting.planned(ws, due))
    matches = []
    for offer, speak, why in weighed:
        if offer.is_in(shown):
            why = "the session opened with it, so the model has it already"
        elif offer.ref in taken_back:
            why = "this prompt takes it back"
        elif speak and offer not in told:
            why = "there is no room left for it"
        matches.append(
            {"ref": offer.ref, "title": offer.card.title, "injected": offer in told, "why": why}
        )
    matches.sort(key=lambda match: not match["injected"])
    return {"injected": fenced(list(told.values())), "matches": matches[:MOST_SHOWN]}


def _captured(ws: Workspace, prompt: str, proposals: list[Proposal]) -> list[dict[str, Any]]:
    reasons = {c.text: c.reason for c in capturing.captures_in(ws.config, USER, prompt)}
    insisted = commands.typed_command(prompt)[0] == "remember"
    rows = []
    for proposal in proposals:
        proposal.fresh = True
        row: dict[str, Any] = {"text": proposal.text, "action": "skip"}
        if not capturing.vetted(ws, proposal, insisted=insisted):
            rows.append({**row, "reason": "the project's instruction files say so already"})
            continue
        known = Comparison(ws, proposal.scope, proposal.text)
        twin = known.twin(echo=False)
        rows.append(
            {
                **row,
                "action": "file" if proposal.certain else "hold",
                "reason": reasons[proposal.text],
                "kind": proposal.kind,
                "scope": proposal.scope.name,
                "repeats": twin and twin[0].ref(twin[1].path),
                "contradicts": next((clash.ref for clash in known.clashes(proposal.kind)), None),
            }
        )
    passed = capturing.passed_over(ws.config, USER, prompt)[:MOST_SHOWN]
    return rows + [{**item, "action": "skip"} for item in passed]
