"""Starting a program that outlives us, and ending one that has taken too long."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from muse_memory import programs

_RUN_CLI = (
    "import sys; sys.path.insert(0, sys.argv.pop(1));"
    " from muse_memory.cli.main import main; sys.exit(main())"
)


def start_our_cli(*arguments: str, cwd: str) -> None:
    """Detached, and holding none of our streams, or a host would wait for it."""
    plugin = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    subprocess.Popen(
        [sys.executable, "-I", "-S", "-B", "-c", _RUN_CLI, plugin, *arguments],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )


@contextmanager
def interrupted_by_signals() -> Iterator[None]:
    """A kill or a closed terminal acts as Ctrl-C, so that a program we wait for is ended too."""
    endings = (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP"))
    fatal = [each for each in endings if signal.getsignal(each) == signal.SIG_DFL]
    for each in fatal:
        signal.signal(each, signal.default_int_handler)
    try:
        yield
    finally:
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)


def end(process: subprocess.Popen[bytes]) -> None:
    """With all that it has started. It has to lead a session of its own."""
    if sys.platform == "win32":
        tree = [programs.find("taskkill"), "/F", "/T", "/PID", str(process.pid)]
        with suppress(OSError):
            subprocess.run(tree, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        process.kill()
    else:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(OSError, ValueError, subprocess.TimeoutExpired):
                os.killpg(process.pid, ending)
                process.communicate(timeout=0.3)
