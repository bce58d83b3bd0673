"""Reviewing the queue: listing proposals, filing those that are due, approving and rejecting."""

from __future__ import annotations

import time
from functools import partial

from muse_memory.dry_run import is_dry_run
from muse_memory.errors import Remedy, UsageError, UserError
from muse_memory.learn.report import FilingReport
from muse_memory.store import queue, timeline, unshown
from muse_memory.store.scope import TRASH
from muse_memory.workspace import tombstones
from muse_memory.workspace.scopes import BY_USER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from muse_memory.store.queue import QueueEntry
    from muse_memory.store.scope import Scope
    from muse_memory.topics.save import Note
    from muse_memory.workspace.scopes import Workspace


def waiting(ws: Workspace) -> list[QueueEntry]:
    now = time.time()
    open_ones = (
        p for p in ws.queued() if p.state != queue.LIKELY and (p.is_due or p.expires > now)
    )
    return [proposal for proposal in open_ones if not _is_obsolete(ws, proposal)]


def _is_obsolete(ws: Workspace, proposal: QueueEntry) -> bool:
    """Whether a topic that it is about has gone."""
    if proposal.restores:
        return not proposal.scope.stamp(TRASH + proposal.restores)
    if not proposal.filed:
        return False
    return not (ws.has(proposal.contradicts) and proposal.scope.stamp(proposal.filed))


def ranked(ws: Workspace) -> list[QueueEntry]:
    from muse_memory.topics import rule_conflicts

    rule_conflicts.find_new(ws)
    return sorted(waiting(ws), key=lambda proposal: proposal.value, reverse=True)


def undecided(ws: Workspace) -> list[QueueEntry]:
    """Ranked, and without what the next Stop files: that would be gone before anyone answered."""
    return [proposal for proposal in ranked(ws) if not proposal.is_due]


def contradicted(ws: Workspace, proposal_id: str) -> str:
    """The stored statement that approving this would supersede, if it still stands."""
    from muse_memory.learn.file_proposals import shown_conflict
    from muse_memory.redaction import redact
    from muse_memory.topics import rule_conflicts, sync_conflicts

    for proposal in (p for p in waiting(ws) if p.id == proposal_id and p.contradicts):
        if isinstance(proposal, queue.Conflict) and proposal.source == queue.SYNC:
            return sync_conflicts.other_side(proposal)
        if isinstance(proposal, queue.Conflict):
            return rule_conflicts.other_side(ws, proposal)
        shown = shown_conflict(ws, None, proposal)
        return " ".join(redact(shown.said).split()).removeprefix("- ")[:400] if shown else ""
    return ""


def consolidate(ws: Workspace) -> FilingReport:
    """File what is due, or what the user has approved, and drop what has expired."""
    return _file(ws, "capture", [p for p in waiting(ws) if p.is_due])


def approve(ws: Workspace, ids: Sequence[str] = ()) -> FilingReport:
    """With no ids, or "all": everything but a conflict or a tool's words, which need their ids."""
    if not ids or list(ids) == ["all"]:
        is_user = ws.caller.actor == BY_USER
        return _file(
            ws, "approve", [p for p in waiting(ws) if p.is_due or (is_user and _is_plain(p))]
        )
    return _file(ws, "approve", _approvable(ws, ids))


def _is_plain(proposal: QueueEntry) -> bool:
    return not (proposal.from_tool or proposal.contradicts or proposal.restores)


def accept(
    ws: Workspace, proposal_id: str, text: str = "", scope_name: str = "", *, supersede: bool = True
) -> FilingReport:
    """Approve one proposal: in other words, in another scope, or beside what it contradicts."""
    from muse_memory.learn.file_proposals import ProposalFiler, note_of
    from muse_memory.topics import rule_conflicts
    from muse_memory.topics.save import cleaned, is_redacted
    from muse_memory.workspace.write import changing

    with changing(ws, "approve") as change:
        proposal = _approvable(ws, [proposal_id])[0]
        scope = ws.scope(scope_name) if scope_name else proposal.scope
        is_sharing = scope.shared and not proposal.scope.shared
        if supersede and is_sharing and contradicted(ws, proposal.id):
            raise UserError(
                f"a shared topic cannot replace {proposal.contradicts}; keep both, then archive that one"
            )
        note = note_of(proposal)
        if text and text != note.text:  # the words are now the editor's
            note = note._replace(
                text=text, source="manual" if ws.caller.actor == BY_USER else "agent"
            )
        filer, clean = ProposalFiler(ws, change), cleaned(note, scope)
        filer.file_approved(proposal, scope, clean, supersede=supersede)
    report = filer.report
    report.change = change.id
    report.redacted = is_redacted(note.text, clean.text)
    if proposal.contradicts and report.files and isinstance(proposal, queue.Proposal):
        rule_conflicts.note_chosen(ws, report.files[0], proposal.contradicts, both=not supersede)
    return report


def _approvable(ws: Workspace, ids: Sequence[str]) -> list[QueueEntry]:
    chosen = by_ids(ws, ids)
    for proposal in chosen:
        if not proposal.is_due and ws.caller.actor != BY_USER:
            raise needs_the_user(proposal)
    return chosen


def needs_the_user(proposal: QueueEntry) -> UserError:
    problem = "came from a tool" if proposal.from_tool else "waits for review"
    remedy = Remedy("/approve", proposal.id, lead="only the user can accept it")
    return UserError(f"{proposal.id} {problem}", remedy)


def drop_covered(ws: Workspace, text: str, *, by_user: bool) -> None:
    """Drop the proposals that a new topic already says, in whatever words."""
    from muse_memory.extract.contradiction import restates

    for proposal in ws.queued():
        if proposal.filed:  # it has its topic, and waits for a choice between that and another
            continue
        if proposal.id == queue.id_of(text[:1000]):
            is_covered = by_user or not proposal.from_tool
        elif proposal.is_due or proposal.contradicts or isinstance(proposal, queue.FactCommand):
            continue
        else:
            is_covered = restates(text, proposal.text)
        if is_covered:
            tombstones.dequeue(proposal)


def held(ws: Workspace, scope: Scope, note: Note, source: str, detail: str) -> queue.Proposal:
    """An agent's clean note, as a proposal that only the user can accept. It is not yet queued."""
    fields = {name: getattr(note, name) for name in queue.OF_A_NOTE}
    days = ws.config["proposal_ttl_days"]
    return queue.Proposal.new(scope, days, **fields, source=source, detail=detail)


def enqueue_held(ws: Workspace, entry: QueueEntry) -> None:
    queue.add(entry, ws.config["max_pending"])
    unshown.add(ws.project.id, "", entry.id, unshown.HELD, entry.text[:400])


def note_approval(ws: Workspace, arguments: str) -> None:
    """The prompt hook saw the user type /approve with these ids."""
    typed = set(arguments.replace(",", " ").split())
    for proposal in waiting(ws):
        if proposal.id in typed or ("all" in typed and _is_plain(proposal)):
            proposal.state = queue.APPROVED
            proposal.save()


def reject(ws: Workspace, ids: Sequence[str]) -> list[str]:
    """Rejecting a conflict by its id keeps the earlier side. "all" touches no topic."""
    from muse_memory.learn.file_proposals import withdraw
    from muse_memory.topics import rule_conflicts
    from muse_memory.workspace.write import changing

    if not ids:
        raise UsageError("name the proposals to reject", Remedy("pending"))
    with changing(ws, "reject") as change:
        chosen = waiting(ws) if list(ids) == ["all"] else by_ids(ws, ids)
        for proposal in chosen:
            is_named = proposal.id in ids
            if is_named and isinstance(proposal, queue.Conflict) and proposal.source != queue.SYNC:
                rule_conflicts.decide(ws, change, proposal, winner=proposal.contradicts)
            elif is_named:
                withdraw(change, proposal)
            change.settle(proposal)
            change.afterwards.append(partial(tombstones.add, proposal.scope, [proposal.text]))
    return [proposal.id for proposal in chosen]


def by_ids(ws: Workspace, ids: Sequence[str]) -> list[QueueEntry]:
    chosen = [proposal for proposal in waiting(ws) if proposal.id in ids]
    if unknown := [given for given in ids if all(proposal.id != given for proposal in chosen)]:
        raise UserError(f"no proposal has the id {unknown[0][:40]}", Remedy("pending"))
    return chosen


def _file(ws: Workspace, verb: str, proposals: list[QueueEntry]) -> FilingReport:
    report = FilingReport()
    if proposals:  # most turns have none, and then load none of this
        from muse_memory.learn.file_proposals import ProposalFiler, note_of
        from muse_memory.workspace.write import changing

        with changing(ws, verb) as change:
            filer = ProposalFiler(ws, change)
            for proposal in sorted(proposals, key=lambda proposal: proposal.queued_at):
                if not queue.find([proposal.scope], proposal.id):  # another Stop filed it
                    continue
                if proposal.state == queue.DUE and verb == "capture":
                    filer.file_due(proposal)
                else:
                    filer.file_approved(proposal, proposal.scope, note_of(proposal))
        report = filer.report
        report.change = None if change.is_empty else change.id
        if not is_dry_run():
            for text in report.learned.values():
                drop_covered(ws, text, by_user=True)
    # A dry run has left in the queue what it would have taken.
    taken = {proposal.id for proposal in proposals if is_dry_run()}
    left = [p for p in ws.queued() if p.id not in taken]
    now = time.time()
    expired = [p for p in left if (p.expires <= now and not p.is_due) or _is_obsolete(ws, p)]
    for proposal in () if ws.is_read_only else expired:
        if proposal.expires <= now:
            timeline.note_expired(ws.project.id, proposal.id)
        tombstones.dequeue(proposal, lasting=False)
    report.proposals_held = sum(p.state != queue.LIKELY and p not in expired for p in left)
    report.proposals_expired = len(expired)
    return report
