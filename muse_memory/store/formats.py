"""Opening the store: marking a new one, upgrading an old one, and leaving a newer one alone."""

from __future__ import annotations

from muse_memory.dry_run import ForReal, is_dry_run
from muse_memory.store import locations


def is_newer(lock_timeout: float) -> bool:
    """Whether a newer muse-memory wrote the store, which this one may then only read."""
    found = 0
    try:
        found, spent = locations.stored_format()
        is_due = found < locations.FORMAT or (spent and found == locations.FORMAT)
        if is_due and (found or not is_dry_run()):
            from muse_memory.store import format_1

            with ForReal():
                format_1.upgrade(lock_timeout)
        if found <= locations.FORMAT and not is_dry_run():
            locations.note_config_location()
    except OSError:
        pass  # reading works on a read-only store
    return found > locations.FORMAT
