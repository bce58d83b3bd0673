"""What `doctor` learns about hooks: a rotated log of errors, and how each hook last ended."""

from __future__ import annotations

import os
import time

from muse_memory.store import files, locations

LOG_BYTES = 256 * 1024
RUNNING, OK, FAILED = "running", "ok", "failed"


def log_path() -> str:
    return locations.state_path("diagnostics.log")


def log_error(where: str, error: BaseException) -> None:
    import traceback

    from muse_memory.redaction import redact
    from muse_memory.store.times import as_timestamp

    frames = "".join(traceback.format_tb(error.__traceback__))
    message = redact(str(error))[:300]
    entry = f"{as_timestamp(time.time())} {where}: {type(error).__name__}: {message}\n{frames}"
    try:
        if os.path.exists(log_path()) and os.path.getsize(log_path()) > LOG_BYTES:
            files.replace(log_path(), log_path() + ".1")
        files.append(log_path(), entry.encode("utf-8", "replace"))
    except OSError:
        pass  # nowhere left to report it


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
