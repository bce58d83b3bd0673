"""Switching sync on and off, choosing which projects are synced, and reporting its status."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from muse_memory.config import PERSONAL
from muse_memory.errors import UserError
from muse_memory.learn import review
from muse_memory.store import git, queue, records, sync_state
from muse_memory.store.times import DAY, as_timestamp
from muse_memory.sync import git_process, run
from muse_memory.sync.git_process import Deadline, SyncError
from muse_memory.sync.layout import identity_of
from muse_memory.sync.remote import Remote
from muse_memory.sync.replica import Replica, Skipped
from muse_memory.workspace.findings import Finding
from muse_memory.workspace.on_off import require_on
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import store_locked


class Status(NamedTuple):
    enabled: bool
    remote: str | None
    last_sync: str | None
    projects: list[str]
    project_synced: bool
    unsent: int
    held: list[Skipped]
    refused: list[Skipped]
    conflicts: list[str]
    rewritten: str | None
    ok: bool
    problems: list[Finding]


def setup(ws: Workspace, given: str) -> tuple[str, bool]:
    """Returns the URL, and whether this project joined. Changes nothing unless the remote answers."""
    url = sync_state.checked_url(given, ws.project.start)
    ws.require_writable()
    if _is_the_project(ws, url):
        raise UserError(
            "that is this project's own repository, whose readers would see your personal memory; "
            "use a private repository of your own"
        )
    Remote(url, Deadline(60)).ask()
    sync_state.configure(url)
    if sync_state.members(url) is None:
        _drop_state()
    with store_locked(ws):
        keys = sync_state.members(url) or []
        joins = bool(identity_of(ws.project.record) and ws.config["enabled"])
        sync_state.set_members(url, [*keys, ws.scope(PERSONAL).key] if joins else keys)
    return url, joins


def _is_the_project(ws: Workspace, url: str) -> bool:
    origin, checkout = git.normalised_origin(url), ws.project.checkout
    own = (checkout.root, checkout.main_root, checkout.common) if checkout else ()
    is_here = os.path.isabs(origin) and os.path.realpath(origin) in own
    return is_here or origin == ws.project.record.origin


def sync_now(ws: Workspace) -> run.SyncReport:
    report = run.sync(ws)
    git_process.note_login()
    return report


def add(ws: Workspace) -> None:
    with store_locked(ws):
        url, keys = run.require_set_up()
        if not identity_of(ws.project.record):
            problem = "this project has no origin or commit that another machine could know it by"
            raise UserError(problem, "make a commit first")
        require_on(ws)
        sync_state.set_members(url, [*keys, ws.scope(PERSONAL).key])


def remove(ws: Workspace) -> None:
    with store_locked(ws):
        url, keys = run.require_set_up()
        sync_state.set_members(url, [key for key in keys if key != ws.scope(PERSONAL).key])


def off(ws: Workspace) -> None:
    """Each scope keeps its record, so that what is forgotten meanwhile stays so after a new setup."""
    ws.require_writable()
    records.SYNC.remove("", sync_state.MEMBERS)  # first: this stops a sync that is running
    sync_state.configure("")
    _drop_state()


def _drop_state() -> None:
    with run.sync_lock(run.SECONDS):
        sync_state.discard_cache()
        for name in (sync_state.LAST, git_process.LOGIN):
            records.SYNC.remove("", name)


def status(ws: Workspace) -> Status:
    """From what is on this machine: it never asks the remote."""
    url, last = sync_state.configured(), sync_state.last()
    enabled = sync_state.members(url) is not None
    replicas: list[Replica] = []
    unsent = 0
    if enabled:
        with run.members(ws) as replicas:
            unsent = sum(replica.scan() for replica in replicas)
    projects = [replica.ws.project.root for replica in replicas if replica.identity]
    state = Status(
        enabled,
        remote=url or None,
        last_sync=as_timestamp(last.synced) if last.synced else None,
        projects=projects,
        project_synced=ws.project.root in projects,
        unsent=unsent,
        held=[item for replica in replicas for item in replica.listed(replica.held)],
        refused=[Skipped(item["file"], item["reason"]) for item in last.refused],
        conflicts=[p.scope.ref(p.filed) for p in review.waiting(ws) if p.source == queue.SYNC],
        rewritten=as_timestamp(last.rewritten) if last.rewritten else None,
        ok=True,
        problems=[],
    )
    problems = list(_problems(state, last))
    return state._replace(ok=not problems, problems=problems)


def _problems(state: Status, last: sync_state.LastSync) -> Iterator[Finding]:
    if not state.enabled:
        if state.remote:
            yield Finding(
                "your config names a remote that this machine was not set up for",
                f"run: muse-memory sync setup {state.remote}",
            )
        return
    try:
        git_process.find_git()
        if last.problem:
            yield Finding(last.problem, f"{last.remedy}, then run: muse-memory sync")
        elif last.unfinished and not run.is_running():
            yield Finding("the last sync was cut short", "run: muse-memory sync")
    except SyncError as error:
        yield Finding(error.problem, error.remedy)
    for item in state.held:
        yield Finding(f"{item.file} is held back: {item.reason}", "correct that file")
    for item in state.refused:
        yield Finding(
            f"{item.file} was not taken from the remote: {item.reason}",
            "correct it on the machine that wrote it, or in the remote",
        )
    for ref in state.conflicts:
        yield Finding(f"two machines disagree, and {ref} has one side", "run: muse-memory review")


def check(ws: Workspace) -> Iterator[Finding]:
    """For `doctor`."""
    if not sync_state.configured():
        yield Finding("off")
        return
    state = status(ws)
    yield from state.problems
    if state.enabled:
        here = "" if state.project_synced else "; not this project"
        last = state.last_sync or "never"
        yield Finding(f"{state.remote}: last synced {last}, {state.unsent} to send{here}")
    if time.time() - sync_state.last().rewritten < 7 * DAY:
        yield Finding(f"the remote was rewritten ({state.rewritten}); what it lost was sent again")
