"""One sync: fetch, take in what has arrived, push what is new here.

The store's lock is held only while an arrival is written, never across the network. Syncs take
turns by a lock that nothing else needs, and one gives up its turn when it is no longer wanted.
A kill at any step leaves the next sync to repeat it.
"""

from __future__ import annotations

import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.errors import BusyError, ConflictError, UserError
from muse_memory.store import files, journal, registry, sync_state
from muse_memory.store.change import Change
from muse_memory.store.lock import locked
from muse_memory.store.scope import TRASH, split_shelf
from muse_memory.sync import notices
from muse_memory.sync.git_process import CutShortError, Deadline, GitError, SyncError
from muse_memory.sync.incoming import Incoming
from muse_memory.sync.layout import FORGOTTEN, USED, Layout, identity_of
from muse_memory.sync.remote import OvertakenError, Remote, blob_id
from muse_memory.sync.replica import Replica, Skipped
from muse_memory.to_json import as_json
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing, store_locked

ATTEMPTS = 8
SECONDS = 300  # for a sync that the user asked for


class SyncReport:
    """Filled in as a sync goes."""

    def __init__(self) -> None:
        self.action = "synced"
        self.received = self.sent = 0
        self.conflicts: list[str] = []
        self.changes: list[str] = []
        self.held: list[Skipped] = []
        self.refused: list[Skipped] = []
        self.rewritten = False

    def add_arrival(self, arrival: Incoming) -> None:
        self.received += len(arrival.received)
        self.conflicts += arrival.conflicts

    def list_skipped(self, replicas: list[Replica]) -> None:
        self.held = [item for replica in replicas for item in replica.listed(replica.held)]
        self.refused = [item for replica in replicas for item in replica.listed(replica.refused)]

    def _asdict(self) -> dict[str, object]:
        return vars(self)


def require_set_up() -> tuple[str, list[str]]:
    url = sync_state.configured()
    keys = sync_state.members(url)
    if keys is None:
        raise UserError("sync is off on this machine; run: muse-memory sync setup URL")
    return url, keys


@contextmanager
def sync_lock(timeout: float) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(sync_state.path("lock"), timeout))
        except BusyError:
            raise BusyError("another sync is running; try again") from None
        yield


@contextmanager
def members(ws: Workspace) -> Iterator[list[Replica]]:
    """A replica of each synced scope: the global one, then each project that has joined."""
    url, keys = require_set_up()
    replicas = [Replica(ws, ws.scope(GLOBAL), None, url)]
    records = {record.id: record for record in registry.records()}
    joined = (record.root for record in records.values() if f"{record.owner_id}/personal" in keys)
    roots = filter(os.path.isdir, joined)
    with ExitStack() as stack:
        for root in dict.fromkeys([ws.project.root, *roots]):
            is_here = root == ws.project.root
            other = ws if is_here else stack.enter_context(Workspace(root, ws.caller))
            scope, record = other.scope(PERSONAL), other.project.record
            # Linked clones have one memory, so it goes by one name, whichever of them syncs.
            owner = records.get(record.owner_id, record)
            identity = identity_of(owner) or identity_of(record)
            # Another repository may stand at that path by now.
            if scope.key in keys and identity and other.config["enabled"]:
                keys.remove(scope.key)
                replicas.append(Replica(other, scope, identity, url))
        yield replicas


def sync(
    ws: Workspace,
    seconds: float = SECONDS,
    *,
    pull: bool = True,
    is_wanted: Callable[[], bool] = lambda: True,
) -> SyncReport:
    """Without `pull`, the remote hears from us only if there is something to send."""
    ws.require_writable()
    require_set_up()
    deadline, marker = Deadline(seconds), sync_state.path(sync_state.PURGED)
    with sync_lock(seconds):
        url, keys = require_set_up()
        deadline.is_wanted = lambda: is_wanted() and sync_state.have_joined(url, keys)
        run, purged = _Run(ws, Remote(url, deadline)), files.read_bytes(marker)
        if pull:
            sync_state.note(pulled=time.time(), unfinished=True)
        try:
            try:
                run.exchange(pull=pull)
            except GitError:  # the cache is damaged, or was purged under us
                sync_state.discard_cache()
                run.exchange(pull=True)
            # A purge that came before this sync has now reached the remote's latest commit.
            if purged or run.remote.is_untidy():
                with suppress(SyncError, CutShortError):
                    if run.remote.has(run.head):
                        run.remote.keep_only(run.head)
                    if purged == files.read_bytes(marker):
                        files.remove(marker)
        except CutShortError:
            raise
        except (OSError, UserError) as error:
            raise _record_error(ws, error) from None
        finally:
            if os.path.exists(marker):
                sync_state.discard_cache()
    return run.report


def _record_error(ws: Workspace, error: Exception) -> SyncError:
    """Keep it for `sync status`, and notify the user of a new one, unless we are offline."""
    if not isinstance(error, SyncError):
        error = SyncError(f"sync stopped ({str(error)[:200]})", "put that right")
    if error.problem != sync_state.last().problem and "network" not in error.remedy:
        notices.note(ws.scope(GLOBAL), trouble=True)
    sync_state.note(problem=error.problem, remedy=error.remedy, unfinished=False)
    return error


def is_running() -> bool:
    try:
        with sync_lock(0):
            return False
    except (BusyError, OSError) as error:  # OSError: a read-only store
        return isinstance(error, BusyError)


class _Run:
    def __init__(self, ws: Workspace, remote: Remote) -> None:
        self._ws, self.remote, self.head, self.report = ws, remote, "", SyncReport()

    def exchange(self, *, pull: bool) -> None:
        for attempt in range(ATTEMPTS):
            try:
                with members(self._ws) as replicas:
                    if self._round(replicas, pull=pull or attempt > 0):
                        return
            except (OvertakenError, ConflictError):
                time.sleep(random.uniform(0, 0.03 * attempt))  # out of step with the other machine
        raise SyncError("the remote kept changing", "try again")

    def _round(self, replicas: list[Replica], *, pull: bool) -> bool:
        """Returns whether all is done."""
        last = replicas[0].head
        head = self.remote.fetch(last) if pull else last
        if journal.is_unfinished():  # half of a move would look like a topic forgotten
            with store_locked(self._ws):
                pass
        has_work = [replica for replica in replicas if not replica.is_idle(head)]
        has_pushed, is_done = False, True
        if has_work:
            sync_state.note(unfinished=True)
            if not (pull or self.remote.has(head)):
                return False
            layout = Layout(self.remote, head)
            for replica in replicas:
                replica.compare_with(layout)
            if last and not replicas[0].follows:
                self.report.rewritten = True
                sync_state.note(rewritten=time.time())
            for ws, arrivals in _by_workspace([Incoming(r, self.remote) for r in replicas]).items():
                self._receive(ws, arrivals, head)
            has_pushed, is_done = self._send(replicas, layout)
        self.head = replicas[0].head
        for replica in replicas:
            replica.save()
        self._conclude(replicas, heard=pull or has_pushed, ended=pull or bool(has_work))
        return is_done

    def _receive(self, ws: Workspace, arrivals: list[Incoming], head: str) -> None:
        def record() -> None:
            for arrival in arrivals:
                arrival.replica.has_synced(head)

        if not any(arrival.paths for arrival in arrivals):
            record()
            return
        with changing(ws, "sync") as change:
            for arrival in arrivals:
                arrival.plan(change)
            change.afterwards.insert(0, record)  # at once, and before anyone else can write
        self.report.changes += [change.id] if change.writes else []
        for arrival in arrivals:
            self.report.add_arrival(arrival)
            notices.note(arrival.replica.scope, len(arrival.received), len(arrival.conflicts))

    def _send(self, replicas: list[Replica], layout: Layout) -> tuple[bool, bool]:
        """(whether it pushed, whether that was all). Two clones of one project take turns."""
        outgoing = {replica: replica.outgoing() for replica in replicas}
        first = {replica.folder: replica for replica in reversed(replicas) if outgoing[replica]}
        ready = [replica for replica in replicas if first.get(replica.folder, replica) is replica]
        writes = {r.folder + path: data for r in ready for path, data in outgoing[r].items()}
        if not (writes or layout.writes):
            return False, True
        commit = self.remote.commit(layout.head, {**layout.writes, **writes})
        for replica in ready:
            replica.will_push(commit, outgoing[replica])
        self.remote.push(commit, layout.head)
        for replica in ready:
            replica.has_pushed()
            self.report.sent += len(
                {split_shelf(path)[1] for path in outgoing[replica]} - {FORGOTTEN, USED}
            )
        return True, ready == replicas

    def _conclude(self, replicas: list[Replica], *, heard: bool, ended: bool) -> None:
        self.report.list_skipped(replicas)
        news = {"held": len(self.report.held), "refused": as_json(self.report.refused[:100])}
        if len(self.report.held) > sync_state.last().held:
            notices.note(replicas[0].scope, trouble=True)
        if heard:
            news.update(synced=time.time(), problem="", remedy="")
        sync_state.note(**news, **({"unfinished": False} if ended else {}))


def _by_workspace(arrivals: list[Incoming]) -> dict[Workspace, list[Incoming]]:
    """Each list becomes one Change, which can be undone only where all of it is in view.

    What is global comes with the first project that gets any.
    """
    everywhere, *projects = arrivals
    first = next((arrival for arrival in projects if arrival.paths), everywhere)
    grouped = {first.replica.ws: [everywhere]}
    for arrival in projects:
        grouped.setdefault(arrival.replica.ws, []).append(arrival)
    return grouped


def preview(ws: Workspace) -> tuple[SyncReport, list[str]]:
    """In a dry run: the report, and the topics that would be sent. It leaves the cache alone."""
    report = SyncReport()
    leaving: list[str] = []
    with tempfile.TemporaryDirectory() as place, members(ws) as replicas:
        remote = Remote(sync_state.configured(), Deadline(SECONDS), place)
        layout = Layout(remote, remote.fetch(replicas[0].head))
        for replica in replicas:
            replica.scan()
            replica.compare_with(layout)
            arrival = Incoming(replica, remote)
            with changing(ws, "sync") as change:
                arrival.plan(change)
            report.add_arrival(arrival)
            leaving += _leaving(replica, change)
    report.list_skipped(replicas)
    report.rewritten, report.sent = bool(replicas[0].head) and not replicas[0].follows, len(leaving)
    return report, leaving


def _leaving(replica: Replica, change: Change) -> list[str]:
    """The topics that would still differ from the remote's once the change was made."""
    versions = {path: replica.local.get(path, "") for path in replica.paths()}
    for _, path, _, after in change.writes:
        if not path.startswith(TRASH):
            versions[path] = "" if after is None else blob_id(after)
    staying = replica.held.keys() | replica.refused.keys()
    differing = (path for path, version in versions.items() if version != replica.theirs(path))
    return sorted({replica.scope.ref(path) for path in differing if path not in staying})
