"""Recording unexpected errors, and how each hook last ended, for `doctor`."""

from __future__ import annotations

import os
import time

from muse_memory.errors import UserError
from muse_memory.store import files, locations

RUNNING, OK, FAILED = "running", "ok", "failed"


def report(where: str, error: BaseException) -> str:
    """Log an error that nothing expected. Returns where the user can read about it."""
    from muse_memory.store import error_log

    error_log.log_error(where, error)
    return error_log.log_path()


def explained(where: str, error: Exception) -> UserError:
    """What a person is told of a failure that is no refusal of ours."""
    if isinstance(error, OSError):
        problem = f"{error.filename or 'cannot go on'}: {error.strerror or error}"
        return UserError(problem, "check the path, its permissions and the free space")
    return UserError(
        f"unexpected {type(error).__name__}; the details are in {report(where, error)}"
    )


def note_run(host: str, event: str, outcome: str) -> None:
    """Overwrites in place, padded, which costs a hook far less than replacing the file."""
    try:
        descriptor = files.open_for_writing(locations.state_path("runs", f"{host}.{event}"), 0)
        try:
            os.write(descriptor, outcome.ljust(8).encode())
        finally:
            os.close(descriptor)
    except OSError:
        pass


def forget_runs(host: str) -> None:
    for name in files.names_in(locations.state_path("runs")):
        if name.partition(".")[0] == host:
            files.remove(locations.state_path("runs", name))


def last_runs() -> list[tuple[str, str, float, str]]:
    """(host, event, when, outcome). One that is still `running` long after was killed."""
    runs = []
    for name in files.names_in(locations.state_path("runs")):
        path = locations.state_path("runs", name)
        host, _, event = name.partition(".")
        outcome = (files.read_bytes(path, 8) or b"").decode("ascii", "replace").strip()
        runs.append((host, event, time.time() - files.age(path), outcome))
    return runs
