"""The queue: what waits, what files by itself, and what someone approves or rejects."""

from __future__ import annotations

import time

from muse_memory.capture import queue
from muse_memory.errors import UsageError, UserError
from muse_memory.hosts.event import USER
from muse_memory.service.workspace import BY_USER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from muse_memory.capture.queue import Proposal
    from muse_memory.service.saving import Note
    from muse_memory.service.workspace import Workspace


def waiting(ws: Workspace) -> list[Proposal]:
    now = time.time()
    return [
        p for scope in ws.scopes for p in queue.proposals(scope) if p.certain or p.expires > now
    ]


def pending(ws: Workspace, limit: int) -> dict[str, Any]:
    from muse_memory.store.times import as_date

    ranked = sorted(waiting(ws), key=lambda proposal: (-proposal.importance, -proposal.queued_at))
    scopes = {}
    for scope in ws.main_scopes:
        items = [
            {
                **{
                    key: getattr(p, key)
                    for key in ("id", "text", "kind", "importance", "source", "detail")
                },
                "topic": p.kind,
                "action": "file" if p.certain else "hold",
                "expires": as_date(p.expires),
            }
            for p in ranked
            if p.scope.name == scope.name
        ]
        scopes[scope.name] = {"queued": len(items), "items": items[:limit]}
    return {"scopes": scopes}


def consolidate(ws: Workspace) -> dict[str, Any]:
    """File what is certain, or what the user has approved, and drop what has expired."""
    return _file(ws, "capture", [p for p in waiting(ws) if p.certain or p.approved])


def approve(ws: Workspace, ids: Sequence[str] = ()) -> dict[str, Any]:
    """With no ids, or "all": everything but what a tool said, which needs its id from the user."""
    if not ids or list(ids) == ["all"]:
        return _file(ws, "approve", [p for p in waiting(ws) if p.approved or not p.from_tool])
    chosen = by_ids(ws, ids)
    for proposal in chosen:
        if proposal.from_tool and not proposal.approved and ws.actor != BY_USER:
            raise UserError(
                f"{proposal.id} came from a tool; only the user can accept it: /approve {proposal.id}"
            )
    return _file(ws, "approve", chosen)


def note_approval(ws: Workspace, arguments: str) -> None:
    """The prompt hook saw the user type /approve with these ids."""
    typed = set(arguments.replace(",", " ").split())
    for proposal in waiting(ws):
        if proposal.id in typed and not ws.newer_format:
            proposal.approved = True
            proposal.save()


def reject(ws: Workspace, ids: Sequence[str]) -> dict[str, Any]:
    from muse_memory.service.writing import changing

    if not ids:
        raise UsageError("name the proposals to reject; `muse-memory pending` shows their ids")
    with changing(ws, "reject") as change:
        chosen = waiting(ws) if list(ids) == ["all"] else by_ids(ws, ids)
        for proposal in chosen:
            change.remove(proposal.scope, proposal.path)
            change.afterwards.append(proposal.settle)
    return {"action": "rejected", "ids": [proposal.id for proposal in chosen]}


def by_ids(ws: Workspace, ids: Sequence[str]) -> list[Proposal]:
    chosen = [proposal for proposal in waiting(ws) if proposal.id in ids]
    if unknown := [given for given in ids if all(proposal.id != given for proposal in chosen)]:
        raise UserError(f"no proposal has the id {unknown[0][:40]}; see: muse-memory pending")
    return chosen


def _file(ws: Workspace, verb: str, proposals: list[Proposal]) -> dict[str, Any]:
    report: dict[str, Any] = {"actions": {}, "files": [], "candidates": 0}
    if proposals:  # most turns have none, and then load none of this
        from muse_memory.service.filing import Filing
        from muse_memory.service.writing import changing

        with changing(ws, verb) as change:
            filing = Filing(ws, change)
            for proposal in proposals:
                if change.exists(proposal.scope, proposal.path):  # else another Stop filed it
                    filing.file_proposal(proposal)
        report = {**filing.report(), "change": change.id if change.writes else None}
    now, filed = time.time(), {proposal.id for proposal in proposals}
    left = [p for scope in ws.scopes for p in queue.proposals(scope) if p.id not in filed]
    expired = [proposal for proposal in left if proposal.expires <= now and not proposal.certain]
    for proposal in () if ws.dry_run or ws.newer_format else expired:
        proposal.settle()
    return {**report, "proposals_held": len(left) - len(expired), "proposals_expired": len(expired)}


def file_text(ws: Workspace, note: Note, scope_name: str | None = None) -> dict[str, Any]:
    """Pick out the statements in a text that the user hands over, and file each."""
    from muse_memory.capture.extract import extract
    from muse_memory.service.filing import Filing
    from muse_memory.service.saving import cleaned
    from muse_memory.service.writing import changing

    scope = ws.scope(scope_name)
    clean = cleaned(note, scope)
    with changing(ws, "save") as change:
        filing = Filing(ws, change)
        for capture in (
            c for paragraph in clean.text.split("\n\n") for c in extract(USER, paragraph)
        ):
            importance = note.importance or capture.importance
            found = clean._replace(text=capture.text, kind=capture.kind, importance=importance)
            filing.file(scope, found._replace(topic="", source=clean.source or "auto"))
    return {
        **filing.report(),
        "errors": [],
        "redacted": clean.text.count("[redacted:") > note.text.count("[redacted:"),
    }
