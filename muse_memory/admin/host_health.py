"""Doctor's checks that each host has the plugin and runs its hooks."""

from __future__ import annotations

import platform
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

from muse_memory import __version__, hosts, programs
from muse_memory.admin.install import HostStatus, host_status, python_warnings
from muse_memory.hosts import plugin_copy
from muse_memory.hosts.installer import installer_of
from muse_memory.store import error_log, files
from muse_memory.workspace import diagnostics
from muse_memory.workspace.findings import Finding
from muse_memory.workspace.scopes import Workspace

KILLED = "killed"
LONGEST_RUN = 60  # seconds; more than any hook's timeout


class HookRun(NamedTuple):
    host: str
    event: str
    time: float
    outcome: str


def python(ws: Workspace) -> Iterator[Finding]:
    running = f"{platform.python_version()} at {sys.executable}"
    if not python_warnings():
        yield Finding(f"{running}; hooks start {programs.find('python3')}")
        return
    remedy = (
        f"Windows often has no python3, or one that only opens the Store: copy {sys.executable} "
        "to python3.exe beside it, and put that folder first on PATH"
        if platform.system() == "Windows"
        else f"link python3 to {sys.executable} in a folder that comes first on PATH"
    )
    yield Finding("hosts start hooks with python3, and PATH has no python3 of 3.9 or newer", remedy)


def plugins(ws: Workspace) -> Iterator[Finding]:
    has_run = {run.host for run in hook_runs()}
    statuses = host_status()
    for host in statuses:
        label, version = host.label, host.version
        install = f"run: muse-memory install --host {host.host}"
        if host.installed and not host.enabled:
            yield Finding(f"{label} has the plugin, but it is disabled", _to_start_hooks(host))
        elif host.installed and version not in ("", __version__):
            yield Finding(
                f"{label} has version {version}, and this is {__version__}",
                f"from the newer of the two, {install}",
            )
        elif host.installed:
            yield Finding(f"{label} has the plugin")
        elif host.on_path and host.host in has_run:
            yield Finding(
                f"{label} has no plugin, but has run the hooks (wired by hand, or since removed)"
            )
        elif host.on_path:
            yield Finding(f"{label} does not have the plugin", install)
    if not (has_run or any(host.installed or host.on_path for host in statuses)):
        yield Finding(
            f"none of {', '.join(host.label for host in statuses)} is on PATH",
            "install one, then run: muse-memory install",
        )


def silent_hooks(ws: Workspace) -> Iterator[Finding]:
    runs = hook_runs()
    # An upgrade makes some hosts ask for approval again, so older runs prove nothing.
    installed_at = time.time() - files.age(plugin_copy.folder())
    for host in host_status():
        times = [run.time for run in runs if run.host == host.host]
        if host.installed and host.enabled and all(moment < installed_at for moment in times):
            when = "has run since the last install" if times else "has ever run"
            yield Finding(f"{host.label} has the plugin, but no hook {when}", _to_start_hooks(host))


def _to_start_hooks(host: HostStatus) -> str:
    steps = installer_of(hosts.named(host.host)).to_start_hooks()
    return "; ".join(step.rstrip(".") for step in steps)


def failed_hooks(ws: Workspace) -> Iterator[Finding]:
    for run in hook_runs():
        hook = f"{run.event} in {run.host}"
        if run.outcome == diagnostics.FAILED:
            yield Finding(f"{hook} failed when it last ran", f"see why in {error_log.log_path()}")
        elif run.outcome == KILLED and run.event != "SessionEnd":  # hosts cut that one short
            yield Finding(
                f"{hook} was killed before it finished",
                "harmless if you interrupted it; if it recurs, run: muse-memory reindex",
            )


def hook_runs() -> list[HookRun]:
    """When each hook last ran, in any project, and how it ended."""
    runs = []
    for host, event, moment, outcome in diagnostics.last_runs():
        if outcome == diagnostics.RUNNING and time.time() - moment > LONGEST_RUN:
            outcome = KILLED
        if host in hosts.NAMES and moment > 0:
            runs.append(HookRun(host, event, moment, outcome))
    return runs
