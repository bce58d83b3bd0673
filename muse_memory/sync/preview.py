"""What a sync would do. It reads the remote through a temporary git directory, not the cache."""

from __future__ import annotations

import tempfile

from muse_memory.store.change import Change
from muse_memory.store.scope import QUEUE, TRASH
from muse_memory.sync import run
from muse_memory.sync.git_process import Deadline, GitError
from muse_memory.sync.incoming import Incoming
from muse_memory.sync.layout import Layout
from muse_memory.sync.remote import Remote, blob_id
from muse_memory.sync.replica import Replica
from muse_memory.sync.setup import SECONDS
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing


def preview(ws: Workspace) -> tuple[run.Report, list[str]]:
    """The report, and the topics that would be sent. What would arrive goes into the dry run."""
    url, _ = run.require_set_up()
    report = run.Report()
    leaving: list[str] = []
    with tempfile.TemporaryDirectory() as place, run.members(ws) as groups:
        remote = Remote(url, Deadline(SECONDS), place)
        replicas = [replica for _, group in groups for replica in group]
        try:
            head = remote.fetch(replicas[0].head)
            layout = Layout(remote, head)
            for replica in replicas:
                replica.scan()
                replica.meet(remote, head, layout)
                arrival = Incoming(replica, remote)
                with changing(ws, "sync") as change:
                    arrival.plan(change)
                report.received += len(arrival.received)
                report.conflicts += arrival.conflicts
                report.held += replica.listed(replica.held)
                report.refused += replica.listed(replica.refused)
                leaving += _leaving(replica, change)
        except GitError as error:
            raise run.as_failure(error) from None
    report.rewritten = bool(replicas[0].head) and not replicas[0].follows
    report.sent = len(leaving)
    return report, leaving


def _leaving(replica: Replica, change: Change) -> list[str]:
    """The topics that would still differ from the remote's once the change was made."""
    versions = {path: replica.local.get(path, "") for path in replica.paths()}
    for _, path, _, after in change.writes:
        if not path.startswith((QUEUE, TRASH)):
            versions[path] = "" if after is None else blob_id(after)
    staying = replica.held.keys() | replica.refused.keys()
    differing = (path for path, version in versions.items() if version != replica.theirs(path))
    return sorted({replica.scope.ref(path) for path in differing if path not in staying})
