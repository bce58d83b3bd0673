"""Put the plugin into hosts and take it out, through their own commands. Memory is never touched."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from muse_memory import __version__
from muse_memory.errors import UserError
from muse_memory.hosts import HOSTS
from muse_memory.hosts.install import INSTALLERS, package
from muse_memory.hosts.install.common import Step
from muse_memory.store import locations
from muse_memory.store.lock import locked
from muse_memory.workspace import diagnostics

COMMAND_SECONDS = 120
# Told each command before it runs: offline, a host can take a minute over one.
Announce = Callable[[list[str]], None]


def host_status() -> list[dict[str, Any]]:
    """Which hosts are on PATH, and which have the plugin. Starts none of them."""
    return [
        {
            "host": name,
            "label": host.LABEL,
            "on_path": bool(_program(name)),
            **INSTALLERS[name].installation()._asdict(),
        }
        for name, host in HOSTS.items()
    ]


def copy_plugin(target: str) -> None:
    """Replace `target` with a clean plugin that can run, from a checkout or a wheel."""
    package.write_copy(package.contents(), target)


def install(wanted: Sequence[str], announce: Announce, *, dry_run: bool = False) -> dict[str, Any]:
    """Install or upgrade in the hosts named, or else in every host on PATH."""
    names = [name for name in HOSTS if (name in wanted if wanted else _program(name))]
    if not names:
        programs = ", ".join(host.PROGRAM for host in HOSTS.values())
        raise UserError(f"no host is on PATH (looked for {programs}); install one, then try again")
    for name in names:
        if not _program(name):
            raise UserError(_not_on_path(name))
    plugin, results = package.contents(), []
    with _alone(dry_run):
        if not dry_run:
            package.write_copy(plugin, package.folder())
        for name in names:
            installer = INSTALLERS[name]
            action = "upgrade" if installer.installation().installed else "install"
            steps = installer.install_steps(package.folder())
            result = _carry_out(name, action, steps, announce, dry_run)
            todo = [] if result["error"] else installer.to_start_hooks() + installer.tips()
            results.append({**result, "todo": todo})
    return {
        "version": __version__,
        "plugin": package.folder(),
        "hosts": results,
        "warnings": python_warnings(),
        "dry_run": dry_run,
    }


def uninstall(
    wanted: Sequence[str], announce: Announce, *, dry_run: bool = False
) -> dict[str, Any]:
    """Remove the plugin from the hosts named, or else from every host that has it."""
    plans = {name: INSTALLERS[name].uninstall_steps() for name in HOSTS}
    names = [name for name in HOSTS if plans[name] and (not wanted or name in wanted)]
    has_copy = os.path.isdir(package.folder())
    with _alone(dry_run or not (names or has_copy)):
        results = [_carry_out(name, "uninstall", plans[name], announce, dry_run) for name in names]
        freed = {result["host"] for result in results if not result["error"]}
        for name in () if dry_run else freed:
            diagnostics.forget_runs(name)  # or doctor would take its hooks for wired by hand
        copy_goes = has_copy and all(name in freed for name in HOSTS if plans[name])
        if copy_goes and not dry_run:
            shutil.rmtree(package.folder())
    return {
        "hosts": results,
        "plugin": package.folder(),
        "plugin_removed": copy_goes,
        "memory": locations.data_directory(),
        "dry_run": dry_run,
    }


def _alone(writes_nothing: bool) -> AbstractContextManager[None]:
    path = locations.state_path("install.lock")
    return nullcontext() if writes_nothing else locked(path, COMMAND_SECONDS)


def _program(name: str) -> str:
    found = shutil.which(HOSTS[name].PROGRAM)
    return os.path.abspath(found) if found else ""


def _not_on_path(name: str) -> str:
    host = HOSTS[name]
    return f"{host.PROGRAM} is not on PATH; install {host.LABEL} or add it to PATH, then try again"


def _carry_out(
    name: str, action: str, steps: list[Step], announce: Announce, dry_run: bool
) -> dict[str, Any]:
    """One host's failure is its own: the others are still served."""
    host, program = HOSTS[name], _program(name)
    error = "" if program else _not_on_path(name)
    complaints = []
    for step in [] if dry_run or error else steps:
        announce([host.PROGRAM, *step.args])
        failure = _failure_of([program, *step.args])
        if failure:
            complaints.append(f"`{' '.join((host.PROGRAM, *step.args))}` failed: {failure}")
        if failure and not step.optional:
            error = "\n".join(complaints)  # an optional step before it may hold the cause
            break
    commands = [[host.PROGRAM, *step.args] for step in steps]
    return {
        "host": name,
        "label": host.LABEL,
        "action": action,
        "commands": commands,
        "error": error,
    }


def _failure_of(command: list[str]) -> str:
    """The last thing that a failing command said; empty if it succeeded."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=COMMAND_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {COMMAND_SECONDS} seconds"
    except OSError as error:
        return error.strerror or str(error)
    if done.returncode == 0:
        return ""
    said = (done.stderr.strip() or done.stdout.strip()).splitlines()
    return " ".join(" ".join(said[-4:]).split())[-500:] or f"exit status {done.returncode}"


def python_warnings() -> list[str]:
    """Manifests cannot choose an interpreter by platform: all of them start `python3`."""
    python = shutil.which("python3")
    # It has to be run, because Windows has a `python3` that only opens the Store.
    check = "import sys; sys.exit(sys.version_info < (3, 9))"
    if python and not _failure_of([python, "-I", "-S", "-c", check]):
        return []
    remedy = "copy python.exe to python3.exe beside it" if os.name == "nt" else "install it"
    return [f"The hooks need Python 3.9 or newer on PATH as python3, and there is none; {remedy}."]
