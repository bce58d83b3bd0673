"""An operating-system lock, which a killed holder cannot leave behind."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from muse_memory.errors import BusyError
from muse_memory.store.files import open_for_writing

REMEDY = "mount it with locks, or set XDG_DATA_HOME to a folder on a local disk"
_UNSUPPORTED = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP)

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _release(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _release(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def locked(path: str, timeout: float) -> Iterator[None]:
    descriptor = open_for_writing(path, 0)
    give_up = time.monotonic() + timeout
    try:
        while True:
            try:
                _take(descriptor)
                break
            except (BlockingIOError, PermissionError):
                if time.monotonic() > give_up:
                    raise BusyError("another process is writing to memory; try again") from None
                time.sleep(0.005)
            except OSError as error:
                if error.errno in _UNSUPPORTED:
                    error.strerror, error.filename = f"this disk has no file locks; {REMEDY}", path
                raise
        try:
            yield
        finally:
            _release(descriptor)
    finally:
        os.close(descriptor)


def is_supported(folder: str) -> bool:
    """Some network disks have no locks."""
    try:
        with locked(os.path.join(folder, "probe.lock"), 0):
            return True
    except (OSError, BusyError) as error:
        return getattr(error, "errno", None) not in _UNSUPPORTED
