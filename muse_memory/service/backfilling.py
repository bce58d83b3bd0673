"""Mining the project's earlier sessions into proposals. It files nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType
from typing import Any

from muse_memory import hosts
from muse_memory.capture import queue
from muse_memory.capture.similarity import Statement, similarity
from muse_memory.errors import UserError
from muse_memory.hosts.event import USER
from muse_memory.hosts.transcript import read_rows, start_directory
from muse_memory.service import capturing, reviewing, switching
from muse_memory.service.warnings import NEWER_FORMAT
from muse_memory.service.workspace import Workspace
from muse_memory.store import files, git, locations

_statement = cache(Statement)


def backfill(ws: Workspace, progress: Callable[[int, int], None]) -> dict[str, Any]:
    """Safe to interrupt: each transcript has a bookmark, and reading one twice adds nothing."""
    switching.require_on(ws)
    if ws.newer_format:
        raise UserError(NEWER_FORMAT)
    if not ws.config["capture_enabled"]:
        raise UserError("capture_enabled is false; set it to true to mine transcripts")
    before = {proposal.id for proposal in reviewing.waiting(ws)}
    found = sorted(_transcripts(ws), key=lambda item: -files.age(item[1]))
    read = dict.fromkeys(hosts.HOSTS, 0)
    unreadable = []
    for number, (host, path) in enumerate(found):
        progress(number, len(found))
        try:
            read[host.NAME] += _mine(ws, host, path)
        except OSError as error:
            if error.filename != path:
                raise
            unreadable.append(path)
    progress(len(found), len(found))
    new = [proposal for proposal in reviewing.ranked(ws) if proposal.id not in before]
    return {
        "transcripts": len(found),
        "read": read,
        "unreadable": unreadable,
        "proposals": list(map(reviewing.described, new)),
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


def _mine(ws: Workspace, host: ModuleType, path: str) -> bool:
    """Only the user's words: out of their session, no one can tell where a reply's came from."""
    session = files.fingerprint(path)
    bookmark = locations.state_path("transcripts", f"backfill-{session}.json")
    start = offset = files.read_json(bookmark, offset=int).get("offset", 0)
    rows = read_rows(
        host, path, start * (start <= os.path.getsize(path)), switching.periods_off(ws)
    )
    for messages, end in rows:
        for text in (text for role, text in messages if role == USER):
            for proposal in capturing.candidates(ws, USER, text):
                _propose(ws, proposal, host.LABEL, session)
        offset = end
    files.write_json(bookmark, {"offset": offset})
    return bool(offset != start)


def _propose(ws: Workspace, proposal: queue.Proposal, label: str, session: str) -> None:
    ours, threshold = _statement(proposal.text), ws.config["dedupe_threshold"] or 1e-9
    for earlier in queue.proposals(proposal.scope):
        if earlier.source == "prompt" and similarity(ours, _statement(earlier.text)) >= threshold:
            earlier.sessions = sorted({*earlier.sessions, session})
            earlier.importance = max(earlier.importance, proposal.importance)
            earlier.save()
            return
    proposal.certain = False
    proposal.sessions, proposal.detail = [session], f"an earlier {label} session"
    if not queue.is_settled(proposal.scope, proposal.text) and capturing.vetted(ws, proposal):
        queue.add(proposal, ws.config["max_pending"])
