"""Importing another tool's notes, as one Change."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from muse_memory.dry_run import is_dry_run
from muse_memory.errors import ConflictError, Remedy, UsageError, UserError
from muse_memory.importers import bundle, discover
from muse_memory.importers.plan import ImportPlan
from muse_memory.importers.source import CLAUDE, ENDINGS, MARKDOWN, MUXD, OBSIDIAN, Scan, Source
from muse_memory.importers.v1 import stores
from muse_memory.redaction import redact
from muse_memory.store import files, followed_sources
from muse_memory.store.scope import OVERVIEW, Scope
from muse_memory.store.topic import Topic
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

LARGEST_SOURCE = 256 * 1024 * 1024
NOTES_PER_TURN, BYTES_PER_TURN = 50, 256 * 1024
_CLAUDE_TYPES = ("user", "feedback", "project", "reference")
_WRITES = ("imported", "updated", "archived")
Progress = Callable[[str, int, int], None]  # the step, and how much of how many is done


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


def source_at(ws: Workspace, given: str, form: str | None = None) -> Source | None:
    """The source that the user means by a path or an id; None for a bundle or an old store."""
    path = os.path.realpath(os.path.expanduser(given))
    if form == MUXD and os.path.isdir(path):
        inner = os.path.join(path, ".muxd")
        path = os.path.realpath(
            os.path.join(inner if os.path.isdir(inner) else path, "memory.json")
        )
    if form and os.path.exists(path):
        return Source(path, form)
    for source in discover.sources(ws):
        if source.path == path or (source.id == given and not os.path.exists(path)):
            return source
    form = form or _form_of(path)
    return Source(path, form) if form else None


def _form_of(path: str) -> str:
    if os.path.isdir(os.path.join(path, ".obsidian")):
        return OBSIDIAN
    if os.path.isdir(path):
        if not may_be_store(path):
            return MARKDOWN
        if stores.has_sidecars(path):
            return ""
        notes = (os.path.join(path, name) for name in files.names_in(path) if name.endswith(".md"))
        topics = (Topic("", _opening(note)) for note in notes)
        return CLAUDE if any(topic.kind in _CLAUDE_TYPES for topic in topics) else ""
    if os.path.basename(path) == "memory.json":
        return MUXD
    is_note = os.path.isfile(path) and path.lower().endswith(ENDINGS)
    return MARKDOWN if is_note and not bundle.is_bundle(_opening(path)) else ""


def _opening(path: str) -> bytes:
    return (files.read_bytes(path, 65_536) if os.path.isfile(path) else None) or b""


def may_be_store(folder: str) -> bool:
    return stores.has_sidecars(folder) or os.path.isfile(os.path.join(folder, OVERVIEW))


def import_discovered(
    ws: Workspace,
    source_id: str,
    scope_name: str | None = None,
    *,
    follow: bool = False,
    if_signature: int = 0,
) -> Imported:
    """For front ends that may name no path."""
    source = discover.by_id(ws, source_id)
    return import_source(ws, source, scope_name, follow=follow, if_signature=if_signature)


def import_source(
    ws: Workspace,
    source: Source,
    scope_name: str | None = None,
    *,
    force: bool = False,
    follow: bool = False,
    if_signature: int = 0,
    progress: Progress = lambda step, done, total: None,
) -> Imported:
    record = next(
        (r for r in followed_sources.followed(ws.project.id) if r["id"] == source.id), None
    )
    scope = ws.scope(
        scope_name or (record["scope"] if record else discover.earlier_scope(ws, source))
    )
    _refuse_overlap(source, scope)
    scan = Scan(source)
    if if_signature not in (0, scan.signature):
        raise ConflictError(f"{source.path} has changed since its preview; preview it again")
    if not (scan.stamps or scan.unread or follow):
        raise UserError(f"{source.path} holds no notes; check the path and --from")
    if follow and scope.shared:
        raise UsageError(f"nothing is written to {scope.name} unasked; leave out --follow")
    if follow and len(scan.stamps) > followed_sources.MOST_FOLLOWED_NOTES:
        raise UserError("a source of over 10,000 notes cannot be followed; name a folder in it")
    is_followed = follow or bool(record and record["scope"] == scope.name)
    planned, size = ImportPlan(scan, scope), 0
    for done, name in enumerate(sorted(scan.stamps)):
        progress("Reading", done, len(scan.stamps))
        if (size := size + planned.read(name)) > LARGEST_SOURCE:
            raise UserError(f"{source.path} holds over 256 MiB of notes; name a folder in it")
    with changing(ws, "import") as change:
        change.notes["source"] = source.id
        facts, checking = _facts(ws, source, scope), partial(progress, "Checking")
        planned.plan(change, facts, force=force, mirror=is_followed, progress=checking)
        if is_followed and not is_dry_run():
            kept = {"id": source.id, "place": source.path, "from": source.form, "scope": scope.name}
            began = record["change"] if record else change.id
            kept.update(change=began, problem="")
            change.afterwards.append(
                partial(followed_sources.keep, ws.project.id, {**kept, "signature": scan.signature})
            )
        progress("Comparing" if is_dry_run() else "Writing", 0, len(change.writes))
    planned.report["skipped"] += map(redact, sorted(scan.passed_over))
    return Imported(
        source=source.id,
        path=source.path,
        from_=source.form,
        scope=scope.name,
        **planned.report,
        redacted=change.redacted,
        followed=is_followed,
        change=change.id if change.writes and not is_dry_run() else None,
        signature=scan.signature if is_dry_run() else 0,
    )


def unfollow(ws: Workspace, source: Source | None) -> Source:
    for record in followed_sources.followed(ws.project.id):
        if source and record["id"] == source.id:
            if not is_dry_run():
                followed_sources.drop(ws.project.id, record)
            return source
    raise UserError("that source is not followed", Remedy("discover"))


def catch_up(ws: Workspace, record: dict[str, Any], scan: Scan, deadline: float) -> list[str]:
    """One turn's share of a followed source's changes. Returns what to tell the user."""
    scope = ws.scope(record["scope"])
    planned, size = ImportPlan(scan, scope, ws.caller.deadline), 0
    waiting = planned.changed()[::-1]
    for _ in range(NOTES_PER_TURN):
        if waiting and size < BYTES_PER_TURN and time.monotonic() < deadline:
            size += planned.read(waiting.pop())
    with changing(ws, "import") as change:
        if scope.shared or record not in followed_sources.followed(
            ws.project.id
        ):  # stopped while we read
            return []
        change.notes["source"] = record["id"]
        facts = _facts(ws, scan.source, scope)
        planned.plan(change, facts, mirror=not waiting, most_archived=NOTES_PER_TURN)
        is_done = not waiting and len(planned.report["archived"]) < NOTES_PER_TURN
        now = {**record, "problem": "", "signature": scan.signature if is_done else None}
        change.afterwards.append(partial(followed_sources.keep, ws.project.id, now))
    report, notices = planned.report, []
    counts = [f"{what} {len(report[what])}" for what in _WRITES if report[what]]
    if counts:
        notices.append(
            f"muse-memory followed {record['place']}: {', '.join(counts)}. "
            f"To undo, tell the agent: undo memory change {change.id}"
        )
    if report["kept"]:
        notices.append(
            f"muse-memory kept your edits to {', '.join(report['kept'][:3])}, though the source has "
            f"changed. To compare: muse-memory import {record['id']} --force --dry-run"
        )
    problems = report["problems"][len(scan.unread) :]
    return notices + [f"muse-memory could not import {problem}" for problem in problems[:1]]


def _facts(ws: Workspace, source: Source, scope: Scope) -> dict[str, str]:
    if source.form != MUXD:
        return {}
    ws.index(scope).refresh()
    return {card.key.casefold(): card.path for card in ws.index(scope).cards() if card.key}


def _refuse_overlap(source: Source, scope: Scope) -> None:
    """Otherwise each run would import the topics of the last. Hidden folders are never read."""
    ours, theirs = (os.path.join(os.path.realpath(p), "") for p in (scope.directory, source.path))
    is_within = ours.startswith(theirs) and f"{os.sep}." not in ours[len(theirs) - 1 :]
    if is_within or theirs.startswith(ours):
        raise UserError(f"{source.path} overlaps {scope.name}'s own folder; name another folder")
