"""Reading the project's earlier sessions, for what recurs and for proposals. It files nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from muse_memory import hosts
from muse_memory.dry_run import is_dry_run, would
from muse_memory.errors import UserError
from muse_memory.extract.similarity import Statement, is_alike
from muse_memory.hosts import Host
from muse_memory.hosts.transcript import paths, read_events, session_of, skipped, start_directory
from muse_memory.learn import review, transcripts
from muse_memory.learn.learner import EARLIER, Learner
from muse_memory.learn.pending import Pending, described
from muse_memory.store import files, git, locations, queue
from muse_memory.store.project_state import Count, Recurrence
from muse_memory.store.queue import Proposal
from muse_memory.workspace import on_off
from muse_memory.workspace.off_periods import periods_off
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session

_statement = cache(Statement)


class Recurring(NamedTuple):
    text: str
    error: str
    fix: str
    sessions: int


class Backfill(NamedTuple):
    transcripts: int
    read: dict[str, int]
    unreadable: list[str]
    skipped: list[str]
    requests: list[Recurring]
    failures: list[Recurring]
    proposals: list[Pending]


def backfill(ws: Workspace, progress: Callable[[int, int], None]) -> Backfill:
    """Safe to interrupt: each transcript has a bookmark, and reading one twice adds nothing."""
    on_off.require_on(ws)
    ws.require_writable()
    if not ws.config["capture_enabled"]:
        raise UserError(
            ws.config.unclear or "capture_enabled is false; set it to true to mine transcripts"
        )
    pool = [entry for entry in review.waiting(ws) if isinstance(entry, Proposal)]
    before = {entry.id for entry in review.waiting(ws)}
    found = sorted(_transcripts(ws), key=lambda item: -files.age(item[1]))
    read = dict.fromkeys(hosts.NAMES, 0)
    unreadable, recurrence = [], Recurrence(ws.project.id)
    for number, (host, path) in enumerate(found):
        progress(number, len(found))
        try:
            read[host.name] += _read_transcript(ws, host, path, pool, recurrence)
        except OSError as error:
            if error.filename != path:
                raise
            unreadable.append(path)
    progress(len(found), len(found))
    queued = [p for p in pool if not p.for_agent] if is_dry_run() else review.waiting(ws)
    new = [proposal for proposal in queued if proposal.id not in before]
    new.sort(key=lambda proposal: proposal.value, reverse=True)
    if is_dry_run():
        would("\n".join(f"Would propose: {proposal.text}" for proposal in new))
    return Backfill(
        transcripts=len(found),
        read=read,
        unreadable=unreadable,
        skipped=[path for host in hosts.every() for path in skipped(host)],
        requests=_recurring(recurrence.requests),
        failures=_recurring(recurrence.errors),
        proposals=list(map(described, new)),
    )


def _transcripts(ws: Workspace) -> Iterator[tuple[Host, str]]:
    roots = {ws.root, ws.project.root}

    @cache
    def is_ours(directory: str) -> bool:
        directory = os.path.realpath(directory)
        if not ws.project.checkout:
            return directory in roots
        checkout = git.find_checkout(directory)
        return bool(checkout and checkout.main_root in roots)

    for host in hosts.every():
        for path in paths(host):
            if (directory := start_directory(host, path)) and is_ours(directory):
                yield host, path


def _recurring(counts: dict[str, Count]) -> list[Recurring]:
    often = sorted(
        (count for count in counts.values() if count.sessions > 1), key=lambda c: -c.sessions
    )
    return [Recurring(c.text, c.label, c.fix, c.sessions) for c in often]


def _read_transcript(
    ws: Workspace, host: Host, path: str, pool: list[Proposal], recurrence: Recurrence
) -> bool:
    mark = files.fingerprint(path)
    bookmark = locations.state_path("transcripts", f"backfill-{mark}.json")
    start = files.read_json(bookmark, offset=int).get("offset", 0)
    start = offset = start if start <= os.path.getsize(path) else 0
    name = session_of(host, path)  # so that what the hooks have counted is not counted again
    with Learner(ws, Session(""), EARLIER, name) as learner:
        learner.recurrence = recurrence
        for events, end in read_events(host, path, start, periods_off(ws)):
            transcripts.learn_from(learner, events)
            offset = end
    for proposal in learner.queued:
        proposal.certain, proposal.detail = False, f"an earlier {host.label} session"
        _propose(ws, proposal, mark, pool)
    if offset != start and not is_dry_run():
        files.write_json(bookmark, {"offset": offset})
    return bool(offset != start)


def _propose(ws: Workspace, proposal: Proposal, session: str, pool: list[Proposal]) -> None:
    """A remark that does not stand alone waits in `pool`, and is queued if another session repeats it."""
    ours, threshold = _statement(proposal.text), ws.config["dedupe_threshold"]
    rivals = (p for p in pool if p.source == proposal.source and p.scope.key == proposal.scope.key)
    alike = (
        p for p in rivals if p.id == proposal.id or is_alike(ours, _statement(p.text), threshold)
    )
    kept = next(alike, proposal)
    if kept is proposal:
        pool.append(proposal)
    kept.sessions = sorted({*kept.sessions, session})
    kept.importance = max(kept.importance, proposal.importance)
    kept.for_agent = kept.for_agent and proposal.for_agent and len(kept.sessions) == 1
    if not (kept.for_agent or is_dry_run()):
        queue.add(kept, ws.config["max_pending"])
