"""Automatic sync: in the background of a server, and after a command that wrote."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from muse_memory.dry_run import DryRun
from muse_memory.errors import UserError
from muse_memory.store import change_log, error_log, files, locations, sync_state
from muse_memory.store.change import Change
from muse_memory.store.project_state import settings_path
from muse_memory.store.scope import TRASH
from muse_memory.workspace.scopes import BY_SYNC, Caller, Workspace

# Seconds.
LOOK_EVERY, PULL_EVERY = 1.0, 60.0
IN_BACKGROUND, AFTER_A_COMMAND, AT_THE_END = 120.0, 10.0, 2.0


def after_command(start: str, changes: list[Change]) -> str:
    """Push what a command wrote. Returns a warning if that did not work."""
    writes = (write for change in changes if change.verb != "sync" for write in change.writes)
    if all(write.path.startswith(TRASH) for write in writes) or not _is_on():
        return ""
    try:
        held = _sync(AFTER_A_COMMAND, lambda: True, start, pull=False)
    except (UserError, OSError) as error:
        return f"done here, but not synced yet: {error}"
    return f"not synced: {', '.join(held[:3])}; see: muse-memory sync status" if held else ""


@contextmanager
def in_background() -> Iterator[None]:
    """Every project that has joined is synced, so it need not know which one the session is in."""
    ending, ends_at = threading.Event(), float("inf")

    def time_left() -> float:
        return ends_at - time.monotonic()

    watcher = threading.Thread(target=_watch, args=(ending, time_left), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ends_at = time.monotonic() + AT_THE_END
        ending.set()
        while watcher.is_alive() and time_left() > -1:
            with suppress(KeyboardInterrupt):  # a host may close our input and then signal too
                time.sleep(0.005)


def _watch(ending: threading.Event, time_left: Callable[[], float]) -> None:
    sent, seen, is_last = None, None, False

    def is_wanted() -> bool:
        return time_left() > (0 if is_last else AT_THE_END / 2)  # half is kept for the last push

    while not is_last:
        is_last = ending.is_set()
        try:
            if _is_on():
                writes, sessions = _writes(), _sessions()
                # Several sessions on one machine share their pulls.
                is_due = not 0 <= time.time() - sync_state.last().pulled < PULL_EVERY
                pull = (is_due or sessions != seen) and not is_last
                if pull or is_last or writes != sent:
                    sent, seen = writes, sessions
                    _sync(min(IN_BACKGROUND, time_left()), is_wanted, pull=pull)
        except UserError:
            pass  # `sync status` has it, and the next pull tries again
        except Exception as error:  # the server outlives any one sync
            error_log.log_error("sync", error)
        ending.wait(LOOK_EVERY)


def _is_on() -> bool:
    config = sync_state.user_config()
    keys = sync_state.members(url) if (url := config[sync_state.KEY]) else None
    if keys is None:
        return False
    # Memory may be switched off for all but a few projects.
    own = (settings_path(key.partition("/")[0]) for key in keys)
    return config["enabled"] or any(files.read_json(path).get("enabled") is True for path in own)


def _sync(
    seconds: float, is_wanted: Callable[[], bool], start: str = "", *, pull: bool
) -> list[str]:
    """Returns the topics that were held back."""
    from muse_memory.sync import run  # every command loads this module, and few of them sync

    # With no project in hand, it is opened as for a dry run, which registers none.
    with DryRun(not start):
        ws = Workspace(start or locations.state_path(), Caller(BY_SYNC))
    with ws:
        return [item.file for item in run.sync(ws, seconds, pull=pull, is_wanted=is_wanted).held]


def _stamps(folder: str, names: list[str]) -> list[int]:
    paths = (os.path.join(folder, name) for name in names)
    return [os.stat(path).st_mtime_ns if os.path.exists(path) else 0 for path in paths]


def _writes() -> list[int]:
    """Numbers that change with every Change, or with a file added to or removed from a scope."""
    projects = locations.memory_path("projects")
    own = [int(change_log.last_id(), 16), *_stamps("", [locations.global_topics()])]
    return own + _stamps(projects, files.names_in(projects))


def _sessions() -> list[int]:
    """Times that change when a session starts; a cleared or resumed one starts no new server."""
    folder = locations.state_path("runs")
    return _stamps(folder, [name for name in files.names_in(folder) if ".Session" in name])
