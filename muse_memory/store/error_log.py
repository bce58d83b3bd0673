"""A rotated, redacted log of unexpected errors."""

from __future__ import annotations

import os
import time

from muse_memory.store import files, locations

LOG_BYTES = 256 * 1024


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
