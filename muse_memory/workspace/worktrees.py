"""Following a session into another git worktree, while its host still names the first."""

from __future__ import annotations

import os

from muse_memory.store import files, git, locations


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
    files.write(_note_path(call_id), os.fsencode(directory))


def of_call(call_id: str, start: str) -> str:
    if not (call_id and os.path.isfile(path := _note_path(call_id))):
        return start
    directory = os.fsdecode(files.read_bytes(path) or b"")
    files.remove(path)
    return entered(start, directory)


def _note_path(call_id: str) -> str:
    return locations.state_path("sessions", f"{files.fingerprint(call_id)}.call")
