"""One sync: fetch, take in what has arrived, push what is new here.

The store's lock is held only while an arrival is written, never across the network. Syncs take
turns by a lock that nothing else needs, and one gives up its turn when it is no longer wanted.
A kill at any step leaves the next sync to repeat it.
"""

from __future__ import annotations

import os
import random
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.errors import BusyError, ConflictError, UserError
from muse_memory.store import files, journal, registry, sync_state
from muse_memory.store.lock import locked
from muse_memory.store.scope import split_shelf
from muse_memory.sync import notices
from muse_memory.sync.git_process import CutShortError, Deadline, GitError, SyncError
from muse_memory.sync.incoming import Incoming
from muse_memory.sync.layout import FORGOTTEN, Layout, identity_of
from muse_memory.sync.remote import OvertakenError, Remote
from muse_memory.sync.replica import Replica, Skipped
from muse_memory.to_json import as_json
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing

ATTEMPTS = 8
Group = tuple[Workspace, list[Replica]]


class Report:
    """Filled in as a sync goes."""

    def __init__(self) -> None:
        self.action = "synced"
        self.received = self.sent = 0
        self.conflicts: list[str] = []
        self.changes: list[str] = []
        self.held: list[Skipped] = []
        self.refused: list[Skipped] = []
        self.rewritten = False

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
def members(ws: Workspace) -> Iterator[list[Group]]:
    """What travels, grouped by workspace: a Change can be undone only where all of it is in view."""
    url, keys = require_set_up()
    groups = [(ws, [Replica(ws.scope(GLOBAL), None, url)])]
    records = {record["id"]: record for record in registry.records().values()}
    roots = [
        record["root"]
        for record in records.values()
        if f"{record.get('link', record)['id']}/personal" in keys and os.path.isdir(record["root"])
    ]
    with ExitStack() as stack:
        for root in dict.fromkeys([ws.project.root, *roots]):
            other = ws
            if root != ws.project.root:
                other = stack.enter_context(Workspace(root, ws.caller))
            scope, record = other.scope(PERSONAL), other.project.record
            # Linked clones have one memory, so it goes by one name, whichever of them syncs.
            owner = records.get(record.get("link", {}).get("id"), record)
            identity = identity_of(owner) or identity_of(record)
            # Another repository may stand at that path by now.
            if scope.key in keys and identity and other.config["enabled"]:
                keys.remove(scope.key)
                if other is not ws:
                    groups.append((other, []))
                groups[-1][1].append(Replica(scope, identity, url))
        yield groups


def sync(ws: Workspace, deadline: Deadline, *, pull: bool = True) -> Report:
    """Without `pull`, the remote hears from us only if there is something to send."""
    ws.require_writable()
    require_set_up()
    with sync_lock(deadline.left):
        url, keys = require_set_up()
        deadline.is_wanted = lambda: sync_state.have_joined(url, keys)
        run, purged = _Run(Remote(url, deadline)), files.read_bytes(sync_state.purge_marker())
        if pull:
            sync_state.note(pulled=time.time(), unfinished=True)
        try:
            try:
                run.exchange(ws, pull=pull)
            except GitError:  # the cache is damaged, or was purged under us
                sync_state.discard_cache()
                run.exchange(ws, pull=True)
            run.tidy(purged)
        except CutShortError:
            raise
        except (GitError, OSError, UserError) as error:
            failure = as_failure(error)
            if failure.problem != sync_state.last()["problem"] and "network" not in failure.remedy:
                notices.note(ws.scope(GLOBAL), trouble=True)
            sync_state.note(problem=failure.problem, remedy=failure.remedy, unfinished=False)
            raise failure from None
        finally:
            if os.path.exists(sync_state.purge_marker()):
                sync_state.discard_cache()
    return run.report


def is_running() -> bool:
    try:
        with sync_lock(0):
            return False
    except BusyError:
        return True
    except OSError:  # a read-only store
        return False


def as_failure(error: Exception) -> SyncError:
    if isinstance(error, SyncError):
        return error
    if isinstance(error, GitError):
        said = str(error).strip().rpartition("\n")[2][:200]
        return SyncError(f"git failed ({said})", "check the remote and the free space")
    return SyncError(f"sync stopped ({str(error)[:200]})", "put that right")


class _Run:
    def __init__(self, remote: Remote) -> None:
        self._remote, self._head = remote, ""
        self.report = Report()

    def exchange(self, ws: Workspace, *, pull: bool) -> None:
        for attempt in range(ATTEMPTS):
            try:
                with members(ws) as groups:
                    if self._round(groups, pull=pull or attempt > 0):
                        return
            except (OvertakenError, ConflictError):
                time.sleep(random.uniform(0, 0.03 * attempt))  # out of step with the other machine
        raise SyncError("the remote kept changing", "try again")

    def _round(self, groups: list[Group], *, pull: bool) -> bool:
        """Returns whether all is done."""
        replicas = [replica for _, group in groups for replica in group]
        head = last = replicas[0].head
        if pull:
            head = self._remote.fetch(last)
        if journal.is_unfinished():  # half of a move would look like a topic forgotten
            with changing(groups[0][0], "sync"):
                pass
        is_idle = all([replica.is_idle(head) for replica in replicas])  # noqa: C419 (each scans)
        has_pushed, is_done = False, True
        if not is_idle:
            sync_state.note(unfinished=True)
            if not (pull or self._remote.has(head)):
                return False
            layout = Layout(self._remote, head)
            for replica in replicas:
                replica.meet(self._remote, head, layout)
            if last and not replicas[0].follows:
                self.report.rewritten = True
                sync_state.note(rewritten=time.time())
            for ws, arrivals in self._arrivals(groups):
                self._receive(ws, arrivals, head)
            has_pushed, is_done = self._send(replicas, head, layout)
        self._head = replicas[0].head
        for replica in replicas:
            replica.save()
        self._conclude(replicas, heard=pull or has_pushed, ended=pull or not is_idle)
        return is_done

    def _arrivals(self, groups: list[Group]) -> list[tuple[Workspace, list[Incoming]]]:
        """Each becomes one Change. What is global comes with the first project that gets any."""
        found = [
            (ws, [Incoming(replica, self._remote) for replica in group]) for ws, group in groups
        ]
        everywhere = found[0][1].pop(0)
        busy = (arrivals for _, arrivals in found if any(arrival.paths for arrival in arrivals))
        next(busy, found[0][1]).insert(0, everywhere)
        return found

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
            self.report.received += len(arrival.received)
            self.report.conflicts += arrival.conflicts
            notices.note(arrival.replica.scope, len(arrival.received), len(arrival.conflicts))

    def _send(self, replicas: list[Replica], head: str, layout: Layout) -> tuple[bool, bool]:
        """(whether it pushed, whether that was all). Two clones of one project take turns."""
        writes, sent = dict(layout.writes), {}
        for replica in replicas:
            if (own := replica.outgoing()) and replica.folder not in sent:
                sent[replica.folder] = replica, own
                writes.update({replica.folder + path: data for path, data in own.items()})
        if not writes:
            return False, True
        commit = self._remote.commit(head, writes)
        senders = dict(sent.values())
        ready = [r for r in replicas if r in senders or r.folder not in sent]
        for replica in ready:
            replica.will_push(commit, senders.get(replica, {}))
        self._remote.push(commit, head)
        for replica in ready:
            replica.has_pushed()
        for own in senders.values():
            self.report.sent += len({split_shelf(path)[1] for path in own} - {FORGOTTEN})
        return True, len(ready) == len(replicas)

    def _conclude(self, replicas: list[Replica], *, heard: bool, ended: bool) -> None:
        held = [item for replica in replicas for item in replica.listed(replica.held)]
        refused = [item for replica in replicas for item in replica.listed(replica.refused)]
        self.report.held, self.report.refused = held, refused
        news: dict[str, object] = {"held": len(held), "refused": as_json(refused[:100])}
        if len(held) > sync_state.last().get("held", 0):
            notices.note(replicas[0].scope, trouble=True)
        if heard:
            news.update(synced=time.time(), problem="", remedy="")
        sync_state.note(**news, **({"unfinished": False} if ended else {}))

    def tidy(self, purged: bytes | None) -> None:
        """A purge that came before this sync has now reached the remote's latest commit."""
        if purged or self._remote.is_untidy():
            with suppress(GitError, SyncError, CutShortError):
                if self._remote.has(self._head):
                    self._remote.keep_only(self._head)
                if purged == files.read_bytes(sync_state.purge_marker()):
                    files.remove(sync_state.purge_marker())
