"""One-line notices for the user, such as a rule having been saved or a proposal about to expire."""

from __future__ import annotations

import os
import time

from muse_memory.hosts.slash_commands import prefix
from muse_memory.store import files, locations, queue
from muse_memory.store.project_state import path_in
from muse_memory.store.scope import ARCHIVE
from muse_memory.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.learn.report import FilingReport
    from muse_memory.workspace.scopes import Workspace

WARNING_SECONDS = 2 * 86_400


def of_filing(ws: Workspace, reports: list[FilingReport], guarded: str = "") -> list[str]:
    learned = [text for report in reports for text in report.learned.values()]
    replaced = [ref for report in reports for ref in report.superseded]
    if not learned:
        forgot = (report for report in reports if "forgotten" in report.actions)
        refs = [ref.partition("/")[2] for report in forgot for ref in report.files]
        return [f"muse-memory forgot {ref}. To undo: {_slash(ws)}restore {ref}" for ref in refs[:1]]
    text = printable(learned[0].rstrip("."))
    notice = f'muse-memory saved "{text if len(text) <= 80 else text[:79] + "…"}"'
    notice += f" and {len(learned) - 1} more" if len(learned) > 1 else ""
    if replaced:
        notice += f", in place of {replaced[0].partition('/')[2]}"
    notice += f". {guarded}" if guarded else ""
    # The slash command needs no CLI on PATH, but it can only take back one new topic.
    if len(learned) == 1 and not replaced:
        (ref,) = (ref for report in reports for ref in report.learned)
        return [f"{notice}. To undo: {_slash(ws)}forget {ref.partition('/')[2]}"]
    changes = " and ".join(str(report.change) for report in reversed(reports) if report.learned)
    return [f"{notice}. To undo, tell the agent: undo memory change {changes}"]


def of_conflicts(ws: Workspace, session_id: str) -> list[str]:
    """Each conflict is announced once: until review, the agent may get the older statement."""
    from muse_memory.learn.review import waiting

    new = [
        proposal
        for proposal in waiting(ws)
        if isinstance(proposal, queue.Proposal)
        if proposal.contradicts and proposal.source == "prompt" and not proposal.announced
        if proposal.session_id == session_id
    ]
    for proposal in new:
        proposal.announced = True
        proposal.save()
    return [
        f"muse-memory: what you said may contradict {proposal.contradicts}. "
        f"To {_effect_of(proposal)}: {_slash(ws)}approve {proposal.id}"
        for proposal in new[:2]
    ]


def _effect_of(proposal: queue.Proposal) -> str:
    from muse_memory.learn.file_proposals import may_replace

    replaces = may_replace(proposal.scope, proposal.contradicts.partition("/")[0])
    return "replace that" if replaces else "keep both"


def of_opposite_rules(ws: Workspace, new: list[str]) -> list[str]:
    pairs = "two rules contradict" if len(new) == 1 else f"{len(new)} pairs of rules contradict"
    return [f"muse-memory: {pairs} each other. To choose: {_slash(ws)}approve"] if new else []


def of_replaced(ws: Workspace, disputed: list[str]) -> list[str]:
    """The topics that the user spoke against, and that the agent's answer has taken the place of."""
    found = []
    for name, _, path in (ref.partition("/") for ref in disputed):
        for scope in (scope for scope in ws.scopes if scope.name == name):
            old = None if scope.stamp(path) else scope.read(ARCHIVE + path)
            if old and (new := old.field("superseded_by")):
                undo = f"{_slash(ws)}restore {scope.ref(path)}"
                found.append(
                    f"muse-memory saved {new} in place of {path}. To bring that back: {undo}"
                )
    return found


def of_rules_left_out(ws: Workspace, count: int) -> list[str]:
    """Announced once, and again only after all the rules have fitted for a time."""
    marker = path_in(ws.project.id, "rules-left-out")
    if bool(count) == os.path.exists(marker) or not files.can_write(locations.state_path()):
        return []
    if not count:
        files.remove(marker)
        return []
    files.write(marker, b"")
    rules = "1 rule does" if count == 1 else f"{count} rules do"
    return [
        f"muse-memory: {rules} not fit at the start of a session, and will be told only when relevant. "
        f"To make room: {_slash(ws)}memories, then {_slash(ws)}archive NAME"
    ]


def of_expiry(ws: Workspace) -> list[str]:
    marker = path_in(ws.project.id, "expiry-announced")
    queues = (os.path.join(scope.state, "queue") for scope in ws.scopes)
    if ws.newer_format or not any(map(files.names_in, queues)):
        return []
    if files.age(marker) < WARNING_SECONDS:
        return []
    from muse_memory.learn.review import waiting

    soon = time.time() + WARNING_SECONDS
    count = sum(not proposal.certain and proposal.expires < soon for proposal in waiting(ws))
    if not count or not files.can_write(os.path.dirname(marker)):
        return []
    files.write(marker, b"")
    subject = "1 proposal expires" if count == 1 else f"{count} proposals expire"
    return [f"muse-memory: {subject} within two days. To review: {_slash(ws)}approve"]


def defer(ws: Workspace, count: int) -> None:
    """For when the host shows nothing. Only a count is kept, so that a purge leaves no text."""
    if count:
        files.append(path_in(ws.project.id, "unannounced"), b"." * count)


def deferred(ws: Workspace) -> list[str]:
    path = path_in(ws.project.id, "unannounced")
    count = len(files.read_bytes(path) or b"")
    if not (count and files.can_write(os.path.dirname(path)) and files.remove(path)):
        return []
    return [
        f"muse-memory saved {count} {'note' if count == 1 else 'notes'} from your last turn. "
        f"To see: {_slash(ws)}memories. To undo: {_slash(ws)}forget NAME"
    ]


def _slash(ws: Workspace) -> str:
    return prefix(ws.caller.host)
