"""Reading the project's earlier sessions into the log, and proposing their plain statements."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from muse_memory import hosts
from muse_memory.dry_run import is_dry_run, would
from muse_memory.errors import UserError
from muse_memory.extract.similarity import Statement, is_alike
from muse_memory.hosts import Host
from muse_memory.hosts.transcript import paths, session_of, skipped, start_directory
from muse_memory.learn import proposals, propose, review
from muse_memory.learn.pending import Pending, described
from muse_memory.learn.reflection.program import FOLDER
from muse_memory.search.render import clipped
from muse_memory.sessions import failures, transcripts
from muse_memory.store import files, known_errors, queue, turns
from muse_memory.store.queue import Proposal
from muse_memory.workspace import on_off
from muse_memory.workspace.scopes import Workspace


class Recurring(NamedTuple):
    text: str
    error: str
    fix: str
    sessions: int


class Backfill(NamedTuple):
    transcripts: int
    found: dict[str, int]  # by host
    read: dict[str, int]  # those that had something new
    unreadable: list[str]
    skipped: list[str]
    requests: list[Recurring]
    failures: list[Recurring]
    proposals: list[Pending]


def backfill(
    ws: Workspace, progress: Callable[[int, int], None] = lambda *_: None, seconds: float = 1e9
) -> Backfill:
    """Safe to interrupt: each transcript has a bookmark, and reading one twice adds nothing."""
    on_off.require_on(ws)
    ws.require_writable()
    if not ws.config["capture_enabled"]:
        raise UserError(
            ws.config.unclear or "capture_enabled is false; set it to true to mine transcripts"
        )
    proposed = {entry.id: entry for entry in review.waiting(ws) if isinstance(entry, Proposal)}
    before = {entry.id for entry in review.waiting(ws)}
    found = sorted(transcripts_of(ws), key=lambda item: -files.age(item[1]))
    read = dict.fromkeys(hosts.NAMES, 0)
    unreadable = []
    give_up = time.monotonic() + seconds
    for number, (host, path) in enumerate(found):
        if time.monotonic() > give_up:
            break
        progress(number, len(found))
        try:
            read[host.name] += _read_transcript(ws, host, path, proposed)
        except OSError as error:
            if error.filename != path:
                raise
            unreadable.append(path)
    progress(len(found), len(found))
    queued = list(proposed.values()) if is_dry_run() else review.waiting(ws)
    new = [proposal for proposal in queued if proposal.id not in before]
    new.sort(key=lambda proposal: proposal.value, reverse=True)
    if is_dry_run():
        would("\n".join(f"Would propose: {proposal.text}" for proposal in new))
    return Backfill(
        transcripts=len(found),
        found={name: sum(host.name == name for host, _ in found) for name in hosts.NAMES},
        read=read,
        unreadable=unreadable,
        skipped=[path for host in hosts.every() for path in skipped(host)],
        requests=[
            Recurring(clipped(" ".join(text.split()), 200), "", "", n)
            for text, n in turns.repeated_prompts(ws.project.id)
        ],
        failures=list(_recurring_failures(ws)),
        proposals=list(map(described, new)),
    )


def transcripts_of(ws: Workspace) -> Iterator[tuple[Host, str]]:

    @cache
    def is_ours(directory: str) -> bool:
        return os.path.basename(os.path.realpath(directory)) != FOLDER and ws.project.includes(
            directory
        )

    for host in hosts.every():
        for path in paths(host):
            if (directory := start_directory(host, path)) and is_ours(directory):
                yield host, path


def _recurring_failures(ws: Workspace) -> Iterator[Recurring]:
    errors = known_errors.of_project(ws.project.id)
    for signature in sorted(errors, key=lambda each: -errors[each].sessions)[:100]:
        is_recurring = errors[signature].sessions > 1
        met = turns.with_error(ws.project.id, "", signature, 1) if is_recurring else []
        calls = turns.calls_of(met[0].id) if met else []
        if failed := next((call for call in calls if call.signature == signature), None):
            fix = failures.in_words(steps) if (steps := failures.what_worked(failed, calls)) else ""
            command = failures.command_in_brief(failed.text)
            yield Recurring(command, clipped(failed.error, 120), fix, errors[signature].sessions)


def _read_transcript(ws: Workspace, host: Host, path: str, proposed: dict[str, Proposal]) -> bool:
    replayer = transcripts.Replayer(ws, session_of(host, path), turns.EARLIER)
    has_news = transcripts.read(ws, host, path, replayer, whole=True)
    for found in (each for said in replayer.said for each in propose.from_transcript(ws, said)):
        found.state, found.detail = queue.HELD, f"an earlier {host.label} session"
        proposal = _same_as(ws, found, proposed) or proposed.setdefault(found.id, found)
        proposal.sessions = sorted({*proposal.sessions, files.fingerprint(path)})
        queue.add(proposal, ws.config["max_pending"])
    return has_news


def _same_as(ws: Workspace, found: Proposal, proposed: dict[str, Proposal]) -> Proposal | None:
    """The proposal in which the user said this in other words."""
    ours, threshold = Statement(found.text), ws.config["dedupe_threshold"]
    for other in proposed.values():
        is_rival = other.source == proposals.PROMPT and other.scope.key == found.scope.key
        if is_rival and is_alike(ours, Statement(other.text), threshold):
            return other
    return None
