"""Running git so that it never asks a question, ends on time, and does not outlive us."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from muse_memory import processes, programs
from muse_memory.errors import UserError
from muse_memory.store import records

LOGIN = "login"
# Hosts hide these from the server, and git needs them to log in as it does in the user's shell.
_LOGIN = "SSH_AUTH_SOCK XDG_CONFIG_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS GIT_CONFIG_GLOBAL"
# Any other GIT_ variable may be about the user's repository, as inside one of its git hooks.
_INHERITED = ("GIT_SSH", "GIT_SSL", "GIT_CONFIG_", "GIT_PROXY", "GIT_EXEC_PATH", "GIT_ALLOW_")
_FIXED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_DEFAULT_HASH": "sha1",
    "LC_ALL": "C",
}
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    *("core.fsmonitor=false", "core.logAllRefUpdates=false", "credential.interactive=false"),
    *("gc.auto=0", "maintenance.auto=false", "fetch.writeCommitGraph=false"),
    *("push.gpgSign=false", "push.pushOption=", "push.negotiate=false", "protocol.ext.allow=never"),
    *("color.ui=false", "submodule.recurse=false"),
    "core.ignoreCase=false",  # or a rename that changes only case would be left out of a commit
)
# Our end of its standard input closes however we die. That ends git, with its ssh or helpers.
# TERM lets the far side of a remote on this disk take its locks away.
_DIE_WITH_PARENT = """exec 3<&0 </dev/null
(read line <&3; kill -s TERM 0) >/dev/null 2>&1 &
"$@" 3<&-
status=$?; kill $!; wait $! 2>/dev/null; exit $status"""


class SyncError(UserError):
    """What stopped a sync, and what to do about it."""

    remedy: str


class CutShortError(UserError):
    """We stopped waiting for reasons of our own, so it says nothing about the remote."""


class GitError(SyncError):
    """Git said no. `output` is all that it printed."""

    def __init__(self, output: str) -> None:
        said = output.strip().rpartition("\n")[2][:200]
        super().__init__(f"git failed ({said})", "check the remote and the free space")
        self.output = output


class Deadline:
    """It also passes as soon as `is_wanted` says no."""

    def __init__(self, seconds: float) -> None:
        self._at = time.monotonic() + seconds
        self.is_wanted: Callable[[], bool] = lambda: True

    def check(self) -> None:
        is_late = time.monotonic() >= self._at
        if not self.is_wanted():
            raise CutShortError("the sync was cut short; run: muse-memory sync")
        if is_late:
            raise SyncError("the remote did not answer in time", "check the network")


def find_git() -> str:
    if program := programs.find("git"):
        return program
    raise SyncError("git is not on PATH", "install git")


def run(directory: str, deadline: Deadline, *arguments: str, data: bytes | None = None) -> bytes:
    """A command that takes `data` needs no tether: it ends when its input does."""
    deadline.check()
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    command = [find_git(), f"--git-dir={directory}", *settings, *arguments]
    if data is None and sys.platform != "win32":
        command = ["/bin/sh", "-c", _DIE_WITH_PARENT, "muse-memory-sync", *command]
    source, feed = os.pipe()
    try:
        with subprocess.Popen(
            command,
            cwd=os.path.dirname(directory),
            env=_environment(),
            stdin=source if data is None else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # without a terminal, ssh cannot ask either
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process:
            out, err = _finish(process, deadline, data)
    finally:
        os.close(source)
        os.close(feed)
    if process.returncode:
        raise GitError((out[-2000:] + err[-2000:]).decode("utf-8", "replace"))
    return out


def _finish(
    process: subprocess.Popen[bytes], deadline: Deadline, data: bytes | None
) -> tuple[bytes, bytes]:
    try:
        if data is not None:  # `communicate` does not go on with its input after a timeout
            return process.communicate(data)
        while True:
            with suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=0.1)
            deadline.check()
    except BaseException:
        processes.end(process)
        raise


def note_login() -> None:
    """After a sync from the user's shell has worked. These are paths, never credentials."""
    seen = {name: os.environ[name] for name in _LOGIN.split() if name in os.environ}
    if seen != records.SYNC.get("", LOGIN):
        records.SYNC.put("", LOGIN, seen)


def _environment() -> dict[str, str]:
    noted = records.SYNC.get("", LOGIN)
    login = {name: str(noted[name]) for name in _LOGIN.split() if name in noted}
    agent = login.pop("SSH_AUTH_SOCK", "")  # anyone may take a freed name in /tmp
    if os.path.exists(agent) and (sys.platform == "win32" or os.stat(agent).st_uid == os.getuid()):
        login["SSH_AUTH_SOCK"] = agent
    own = {k: v for k, v in os.environ.items() if k[:4] != "GIT_" or k.startswith(_INHERITED)}
    return {**login, **own, **programs.search_variables(), **_FIXED}
