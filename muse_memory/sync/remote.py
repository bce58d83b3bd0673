"""The remote, seen through a bare repository that is only a cache: deleting it loses nothing.

Nothing is ever checked out, so no name, link or attribute in the remote reaches the disk.
"""

from __future__ import annotations

import hashlib
import io
import os
import re
import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from muse_memory.redaction import redact
from muse_memory.store import files, sync_state
from muse_memory.sync import git_process
from muse_memory.sync.git_process import Deadline, GitError, SyncError
from muse_memory.text import printable

BRANCH = "refs/heads/muse-memory"
_FETCHED, _BUILT = "refs/fetched", "refs/built"
_REFUSALS = (
    r"(?i)authentication failed|permission denied \(|could not read (username|password)"
    r"|host key verification|access denied|error: 40[13]|permission to .* denied"
)
_MOST_PACKS = 30


class Blob(NamedTuple):
    id: str
    size: int
    is_file: bool  # and not a symbolic link or a submodule


class OvertakenError(Exception):
    """The branch was not where we thought it was."""


def blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()


class Remote:
    """The caller holds the lock of sync. A commit is its id, and "" is an empty remote."""

    def __init__(self, url: str, deadline: Deadline, place: str = "") -> None:
        self._url, self._deadline = url, deadline
        self._place = place or sync_state.path(sync_state.CACHE)
        self.blobs: dict[str, bytes] = {}  # by id, those that `load` was asked for
        self._has_past = False  # which may hold text that was purged here

    def _git(self, *arguments: str, data: bytes | None = None) -> bytes:
        if not os.path.isfile(os.path.join(self._place, "HEAD")):
            files.make_directory(self._place)
            git_process.run(self._place, self._deadline, "init", "--quiet", "--bare", "--template=")
        return git_process.run(self._place, self._deadline, *arguments, data=data)

    def _succeeds(self, *arguments: str) -> bool:
        try:
            self._git(*arguments, data=b"")
        except GitError:
            return False
        return True

    def has(self, commit: str) -> bool:
        return bool(commit) and self._succeeds("cat-file", "-e", commit)

    def descends(self, commit: str, ancestor: str) -> bool:
        if not (commit and ancestor):
            return False
        return commit == ancestor or self._succeeds("merge-base", "--is-ancestor", ancestor, commit)

    def ask(self) -> str:
        """Where the remote's branch is now."""
        try:
            listed = self._git("ls-remote", "--", self._url, BRANCH).decode("ascii", "replace")
        except GitError as error:
            remedy = "check the network and the URL"
            raise _explained(error.output, "cannot reach the remote", remedy) from None
        found = re.search(rf"(?m)^([0-9a-f]+)\t{BRANCH}$", listed)
        if found and len(found[1]) != 40:
            raise SyncError("the remote names its objects by SHA-256", "use a SHA-1 repository")
        return found[1] if found else ""

    def fetch(self, last: str) -> str:
        """History is only needed to tell whether the branch still follows from `last`."""
        head = self.ask()
        if not head or (head == last and self.has(head)):
            return head
        depth = ["--depth=1"] if last in ("", head) else []
        self._has_past |= not (depth or self.has(last))
        self._git("fetch", "--quiet", "--no-tags", *depth, "--", self._url, f"+{BRANCH}:{_FETCHED}")
        return self._git("rev-parse", "--verify", _FETCHED, data=b"").decode().strip()

    def tree(self, commit: str) -> dict[str, Blob]:
        tree = {}
        rows = self._git("ls-tree", "-r", "-l", "-z", commit, data=b"") if commit else b""
        for row in rows.decode("utf-8", "surrogateescape").split("\0")[:-1]:
            about, _, path = row.partition("\t")
            mode, kind, name, size = about.split()
            if kind == "blob" and not size.isdigit():
                raise GitError(f"object {name} is missing")
            tree[path] = Blob(name, int(size) if kind == "blob" else 0, mode[:3] == "100")
        return tree

    def load(self, ids: Iterable[str]) -> None:
        """Read them into `blobs`. One that is not in the cache is passed over."""
        wanted = "".join(f"{name}\n" for name in set(ids) - set(self.blobs) if name)
        out = io.BytesIO(self._git("cat-file", "--batch", data=wanted.encode()) if wanted else b"")
        for header in out:
            name, _, *size = header.decode().split()
            if size:
                self.blobs[name] = out.read(int(size[0]) + 1)[:-1]

    def commit(self, parent: str, writes: Mapping[str, bytes | None]) -> str:
        """It names no person or machine."""
        stream = [
            f"commit {_BUILT}\nmark :1\ncommitter muse-memory <> {int(time.time())} +0000\n".encode(),
            b"data 12\nSync memory\n",
            f"from {parent}\n".encode() if parent else b"",
        ]
        for path, data in sorted(writes.items(), key=lambda write: write[1] is not None):
            quoted = path.replace('"', '\\"').encode()
            if data is None:
                stream.append(b'D "%b"\n' % quoted)
            else:
                stream.append(b'M 100644 inline "%b"\ndata %d\n%b\n' % (quoted, len(data), data))
        stream.append(b"\nget-mark :1\ndone\n")
        said = self._git("fast-import", "--quiet", "--force", "--done", data=b"".join(stream))
        return said.decode().strip()

    def push(self, commit: str, parent: str) -> None:
        """The lease makes it compare-and-swap: only ever a child of what the remote has now."""
        lease = f"--force-with-lease={BRANCH}:{parent}"
        try:
            self._git("push", "--porcelain", lease, "--", self._url, f"{commit}:{BRANCH}")
        except GitError as error:
            if "(stale info)" in error.output or self.ask() != parent:
                raise OvertakenError from None
            remedy = "allow pushes to its branch muse-memory"
            raise _explained(error.output, "the remote rejected the push", remedy) from None

    def is_untidy(self) -> bool:
        """As git judges it, one folder of loose objects in 256 stands for all."""
        loose, packs = (os.path.join(self._place, "objects", name) for name in ("17", "pack"))
        many = len(files.names_in(loose)) > 8 or len(files.names_in(packs)) > 2 * _MOST_PACKS
        return many or self._has_past

    def keep_only(self, commit: str) -> None:
        """Drop every object that this commit's own files do not need."""
        self._git("update-ref", _FETCHED, commit)
        self._git("update-ref", "-d", _BUILT)
        files.write(os.path.join(self._place, "shallow"), f"{commit}\n".encode())
        self._git("repack", "-a", "-d", "-q", "-n", "--no-write-bitmap-index")
        self._git("prune", "--expire=now")


def _explained(output: str, problem: str, remedy: str) -> SyncError:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    # The remote's own words say more than git's summary of them.
    telling = [line for start in ("remote: ", "!", "") for line in lines if line.startswith(start)]
    said = [*telling, "?"][0].rpartition("\t")[2].removeprefix("fatal: ").rstrip(".:")
    said = redact(re.sub(r"://[^/\s]*@", "://", printable(said)))[:200]
    if re.search(_REFUSALS, output):
        problem = "the remote refused the login"
        remedy = "let git log in without asking, by an ssh agent or a credential helper"
    return SyncError(f"{problem} ({said})", remedy)
