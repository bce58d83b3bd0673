"""Importing another tool's notes, as one Change."""

from __future__ import annotations

import os
import time
from functools import partial
from typing import NamedTuple

from muse_memory.dry_run import is_dry_run
from muse_memory.errors import ConflictError, Remedy, UsageError, UserError
from muse_memory.importers import discover
from muse_memory.importers.plan import ImportPlan, Progress, no_progress
from muse_memory.importers.source import Scan, Source
from muse_memory.redaction import redact
from muse_memory.store import followed_sources
from muse_memory.store.followed_sources import Followed
from muse_memory.store.scope import Scope
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

LARGEST_SOURCE = 256 * 1024 * 1024
NOTES_PER_TURN, BYTES_PER_TURN = 50, 256 * 1024
MOST_FOLLOWED_NOTES = 10_000
_WRITES = ("imported", "updated", "archived")


class Imported(NamedTuple):
    source: str
    path: str
    from_: str
    scope: str
    imported: list[str]
    updated: list[str]
    unchanged: list[str]
    archived: list[str]
    kept: list[str]
    forgotten: list[str]
    skipped: list[str]
    problems: list[str]
    redacted: list[str]
    followed: bool
    change: str | None
    signature: int = 0  # of the source as a dry run saw it


def import_discovered(
    ws: Workspace,
    source_id: str,
    scope_name: str | None = None,
    *,
    follow: bool = False,
    if_signature: int = 0,
) -> Imported:
    """For front ends that may name no path."""
    if source := discover.sources(ws).get(source_id.strip()):
        return import_source(ws, source, scope_name, follow=follow, if_signature=if_signature)
    raise UserError(f"no source has the id {source_id[:40]!r}", Remedy("discover"))


def import_source(
    ws: Workspace,
    source: Source,
    scope_name: str | None = None,
    *,
    force: bool = False,
    follow: bool = False,
    if_signature: int = 0,
    progress: Progress = no_progress,
) -> Imported:
    record = followed_sources.followed(ws.project.id).get(source.id, Followed())
    # In any scope but the one that its notes went to before, they would be there twice.
    scope = ws.scope(scope_name or record.scope or discover.Imports(ws).scope_of(source))
    _refuse_overlap(source, scope)
    scan = Scan(source)
    if if_signature not in (0, scan.signature):
        raise ConflictError(f"{source.path} has changed since its preview; preview it again")
    if not (scan.stamps or scan.unread or follow):
        raise UserError(f"{source.path} holds no notes; check the path and --from")
    if follow and scope.shared:
        raise UsageError(f"nothing is written to {scope.name} unasked; leave out --follow")
    if follow and len(scan.stamps) > MOST_FOLLOWED_NOTES:
        raise UserError("a source of over 10,000 notes cannot be followed; name a folder in it")
    follow = follow or record.scope == scope.name
    planned = ImportPlan(ws, scan, scope, force=force)
    for done, name in enumerate(sorted(scan.stamps)):
        progress("Reading", done, len(scan.stamps))
        planned.read(name)
        if planned.bytes_read > LARGEST_SOURCE:
            raise UserError(f"{source.path} holds over 256 MiB of notes; name a folder in it")
    with changing(ws, "import") as change:
        planned.plan(change, progress)
        if follow:
            planned.archive_dropped()
            now = Followed(id=source.id, place=source.path, form=source.form, scope=scope.name)
            now.change, now.signature = record.change or change.id, scan.signature
            change.afterwards.append(partial(followed_sources.keep, ws.project.id, now))
        progress("Comparing" if is_dry_run() else "Writing", 0, len(change.writes))
    planned.report["skipped"] += map(redact, sorted(scan.passed_over))
    return Imported(
        source=source.id,
        path=source.path,
        from_=source.form,
        scope=scope.name,
        **planned.report,
        redacted=change.redacted,
        followed=follow,
        change=change.id if change.writes and not is_dry_run() else None,
        signature=scan.signature if is_dry_run() else 0,
    )


def unfollow(ws: Workspace, source: Source | None) -> Source:
    if not (source and source.id in followed_sources.followed(ws.project.id)):
        raise UserError("that source is not followed", Remedy("discover"))
    if not is_dry_run():
        followed_sources.drop(ws.project.id, source.id)
    return source


def catch_up(ws: Workspace, record: Followed, scan: Scan, deadline: float) -> list[str]:
    """One turn's share of a followed source's changes. Returns what to tell the user."""
    scope = ws.scope(record.scope)
    planned = ImportPlan(ws, scan, scope)
    waiting, report = planned.changed()[::-1], planned.report
    for _ in range(NOTES_PER_TURN):
        if waiting and planned.bytes_read < BYTES_PER_TURN and time.monotonic() < deadline:
            planned.read(waiting.pop())
    with changing(ws, "import") as change:
        latest = followed_sources.followed(ws.project.id).get(record.id, Followed())
        if scope.shared or vars(latest) != vars(record):  # it was stopped while we read
            return []
        planned.plan(change)
        is_done = not waiting and planned.archive_dropped(NOTES_PER_TURN)
        news = {"problem": "", "signature": scan.signature if is_done else None}
        change.afterwards.append(partial(followed_sources.keep, ws.project.id, record, **news))
    notices = []
    if counts := [f"{what} {len(report[what])}" for what in _WRITES if report[what]]:
        notices.append(
            f"muse-memory followed {record.place}: {', '.join(counts)}. "
            f"To undo, tell the agent: undo memory change {change.id}"
        )
    if report["kept"]:
        notices.append(
            f"muse-memory kept your edits to {', '.join(report['kept'][:3])}, though the source has "
            f"changed. To compare: muse-memory import {record.id} --force --dry-run"
        )
    problems = report["problems"][len(scan.unread) :]
    return notices + [f"muse-memory could not import {problem}" for problem in problems[:1]]


def _refuse_overlap(source: Source, scope: Scope) -> None:
    """Otherwise each run would import the topics of the last. Hidden folders are never read."""
    ours, theirs = (os.path.join(os.path.realpath(p), "") for p in (scope.directory, source.path))
    is_within = ours.startswith(theirs) and f"{os.sep}." not in ours[len(theirs) - 1 :]
    if is_within or theirs.startswith(ours):
        raise UserError(f"{source.path} overlaps {scope.name}'s own folder; name another folder")
