"""Mining the project's earlier sessions into proposals. It files nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType
from typing import Any

from muse_memory import hosts
from muse_memory.store import queue
from muse_memory.store.queue import Proposal
from muse_memory.extract.similarity import Statement, is_alike
from muse_memory.errors import UserError
from muse_memory.hosts.event import USER
from muse_memory.hosts.transcript import read_rows, start_directory
from muse_memory.learn import capturing, review
from muse_memory.service.setup import switching
from muse_memory.service.workspace import Workspace
from muse_memory.store import files, git, locations

_statement = cache(Statement)


def backfill(ws: Workspace, progress: Callable[[int, int], None]) -> dict[str, Any]:
    """Safe to interrupt: each transcript has a bookmark, and reading one twice adds nothing."""
    switching.require_on(ws)
    ws.require_writable()
    if not ws.config["capture_enabled"]:
        raise UserError("capture_enabled is false; set it to true to mine transcripts")
    pool = review.waiting(ws)
    before = {proposal.id for proposal in pool}
    found = sorted(_transcripts(ws), key=lambda item: -files.age(item[1]))
    read = dict.fromkeys(hosts.HOSTS, 0)
    unreadable = []
    for number, (host, path) in enumerate(found):
        progress(number, len(found))
        try:
            read[host.NAME] += _mine(ws, host, path, pool)
        except OSError as error:
            if error.filename != path:
                raise
            unreadable.append(path)
    progress(len(found), len(found))
    new = [p for p in (pool if ws.dry_run else review.waiting(ws)) if p.id not in before]
    new.sort(key=lambda proposal: proposal.value, reverse=True)
    ws.diff = "\n".join(f"Would propose: {proposal.text}" for proposal in new if ws.dry_run)
    return {
        "transcripts": len(found),
        "read": read,
        "unreadable": unreadable,
        "proposals": list(map(review.described, new)),
    }


def _transcripts(ws: Workspace) -> Iterator[tuple[ModuleType, str]]:
    roots = {ws.root, ws.project.root}

    @cache
    def is_ours(directory: str) -> bool:
        directory = os.path.realpath(directory)
        if not ws.project.checkout:
            return directory in roots
        checkout = git.find_checkout(directory)
        return bool(checkout and checkout.main_root in roots)

    for host in hosts.HOSTS.values():
        for path in host.transcripts():
            if (directory := start_directory(host, path)) and is_ours(directory):
                yield host, path


def _mine(ws: Workspace, host: ModuleType, path: str, pool: list[Proposal]) -> bool:
    """Only the user's words: out of their session, no one can tell where a reply's came from."""
    session = files.fingerprint(path)
    bookmark = locations.state_path("transcripts", f"backfill-{session}.json")
    start = files.read_json(bookmark, offset=int).get("offset", 0)
    start = offset = start if start <= os.path.getsize(path) else 0
    for messages, end in read_rows(host, path, start, switching.periods_off(ws)):
        for text in (text for role, text in messages if role == USER):
            for proposal in capturing.candidates(ws, USER, text):
                proposal.certain, proposal.detail = False, f"an earlier {host.LABEL} session"
                _propose(ws, proposal, session, pool)
        offset = end
    if offset != start and not ws.dry_run:
        files.write_json(bookmark, {"offset": offset})
    return bool(offset != start)


def _propose(ws: Workspace, proposal: Proposal, session: str, pool: list[Proposal]) -> None:
    """`pool` outlasts a full queue, so a remark that was dropped can return when it is repeated."""
    if queue.is_settled(proposal.scope, proposal.text):
        return
    ours, threshold = _statement(proposal.text), ws.config["dedupe_threshold"]
    rivals = (p for p in pool if p.source == "prompt" and p.scope.key == proposal.scope.key)
    kept = next((p for p in rivals if is_alike(ours, _statement(p.text), threshold)), proposal)
    if kept is proposal:
        if not capturing.vetted(ws, proposal):
            return
        pool.append(proposal)
    kept.sessions = sorted({*kept.sessions, session})
    kept.importance = max(kept.importance, proposal.importance)
    if not ws.dry_run:
        queue.add(kept, ws.config["max_pending"])
