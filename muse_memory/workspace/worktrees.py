"""Following a session into another git worktree, while its host still names the first."""

from __future__ import annotations

import os

from muse_memory.store import git, records


def entered(start: str, cwd: str) -> str:
    """The root of the worktree that `cwd` is in, if that is not the one of `start`. Else `start`."""
    if cwd == start or not os.path.isdir(cwd):
        return start
    here, first = (git.find_checkout(os.path.realpath(path)) for path in (cwd, start))
    if here and first and here.common == first.common and here.root != first.root:
        return here.root
    return start


def note_call(call_id: str, directory: str) -> None:
    """Only a hook sees `cwd`, so it leaves word for the server that is about to get the call."""
    records.CALLS.put("", call_id, {"directory": directory})


def of_call(call_id: str, start: str) -> str:
    noted = records.CALLS.get("", call_id, directory=str) if call_id else {}
    return entered(start, noted["directory"]) if noted else start
