"""Put the plugin into hosts and take it out, through their own commands. Memory is never touched."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from muse_memory import __version__, hosts, programs
from muse_memory.errors import UserError
from muse_memory.hosts import Host, plugin_copy
from muse_memory.hosts.installer import Step, installer_of
from muse_memory.store import locations
from muse_memory.store.lock import locked
from muse_memory.workspace import diagnostics

COMMAND_SECONDS = 120
# Told each command before it runs: offline, a host can take a minute over one.
Announce = Callable[[list[str]], None]


class HostStatus(NamedTuple):
    host: str
    label: str
    on_path: bool
    installed: bool
    version: str
    enabled: bool


class HostOutcome(NamedTuple):
    """What was done in one host. `todo` is left for the user."""

    host: str
    label: str
    action: str
    commands: list[list[str]]
    error: str
    todo: Sequence[str] = ()
    files: Sequence[str] = ()  # placed in the host's own folder, or removed from it


class Installed(NamedTuple):
    version: str
    plugin: str
    hosts: list[HostOutcome]
    warnings: list[str]
    dry_run: bool


class Uninstalled(NamedTuple):
    hosts: list[HostOutcome]
    plugin: str
    plugin_removed: bool
    memory: str
    dry_run: bool


def host_status() -> list[HostStatus]:
    """Which hosts are on PATH, and which have the plugin. Starts none of them."""
    return [
        HostStatus(host.name, host.label, bool(_program(host)), *installer_of(host).installation())
        for host in hosts.every()
    ]


def copy_plugin(target: str) -> None:
    """Replace `target` with a clean plugin that can run, from a checkout or a wheel."""
    plugin_copy.write_copy(plugin_copy.contents(), target)


def install(wanted: Sequence[str], announce: Announce, *, dry_run: bool = False) -> Installed:
    """Install or upgrade in the hosts named, or else in every host on PATH."""
    chosen = [host for host in hosts.every() if (host.name in wanted if wanted else _program(host))]
    if not chosen:
        programs = ", ".join(host.program for host in hosts.every())
        raise UserError(f"no host is on PATH (looked for {programs}); install one, then try again")
    for host in chosen:
        _require_program(host)
    plugin, folder, outcomes = plugin_copy.contents(), plugin_copy.folder(), []
    with _install_lock(dry_run):
        if not dry_run:
            plugin_copy.write_copy(plugin, folder)
        for host in chosen:
            installer = installer_of(host)
            action = "upgrade" if installer.installation().installed else "install"
            outcome = _carry_out(host, action, installer.install_steps(folder), announce, dry_run)
            todo = [] if outcome.error else [*installer.to_start_hooks(), *installer.tips]
            outcomes.append(outcome._replace(todo=todo))
    return Installed(__version__, folder, outcomes, python_warnings(), dry_run)


def uninstall(wanted: Sequence[str], announce: Announce, *, dry_run: bool = False) -> Uninstalled:
    """Remove the plugin from the hosts named, or else from every host that has it."""
    installers = {host: installer_of(host) for host in hosts.every()}
    having = [h for h, i in installers.items() if i.uninstall_steps() or i.installation().installed]
    chosen = [host for host in having if not wanted or host.name in wanted]
    folder, outcomes = plugin_copy.folder(), []
    with _install_lock(dry_run or not (chosen or os.path.isdir(folder))):
        for host in chosen:
            steps = installers[host].uninstall_steps()
            outcomes.append(_carry_out(host, "uninstall", steps, announce, dry_run))
            if not (dry_run or outcomes[-1].error):
                diagnostics.forget_runs(host.name)  # or doctor would take it for wired by hand
        is_unused = chosen == having and not any(outcome.error for outcome in outcomes)
        copy_goes = is_unused and os.path.isdir(folder)
        if copy_goes and not dry_run:
            shutil.rmtree(folder)
    return Uninstalled(outcomes, folder, copy_goes, locations.data_directory(), dry_run)


def _carry_out(
    host: Host, action: str, steps: list[Step], announce: Announce, dry_run: bool
) -> HostOutcome:
    """One host's failure is its own: the others are still served."""
    placed, error = installer_of(host).placed_files(plugin_copy.folder()), ""
    try:
        if steps:
            _require_program(host)
        if not dry_run:
            _run_steps(host, steps, announce)
        if placed and not dry_run:
            (_remove if action == "uninstall" else _place)(placed)
    except UserError as failure:
        error = str(failure)
    except OSError as failure:
        error = f"{failure.filename}: {failure.strerror}"
    commands = [[host.program, *step.args] for step in steps]
    return HostOutcome(host.name, host.label, action, commands, error, files=list(placed))


def _run_steps(host: Host, steps: list[Step], announce: Announce) -> None:
    complaints = []
    for step in steps:
        announce([host.program, *step.args])
        if failure := _failure_of([_program(host), *step.args], installer_of(host).variables):
            complaints.append(f"`{' '.join((host.program, *step.args))}` failed: {failure}")
            if not step.optional:
                raise UserError("\n".join(complaints))  # an optional step may hold the cause


def _place(placed: dict[str, str]) -> None:
    for path, text in placed.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(text.encode())


def _remove(placed: dict[str, str]) -> None:
    """Their folders go too, if nothing else is in them: a host may complain of an empty one."""
    for path in placed:
        Path(path).unlink(missing_ok=True)
    for folder, _, _ in os.walk(os.path.commonpath(list(placed)), topdown=False):
        if not os.listdir(folder):
            os.rmdir(folder)


def _install_lock(writes_nothing: bool) -> AbstractContextManager[None]:
    path = locations.state_path("install.lock")
    return nullcontext() if writes_nothing else locked(path, COMMAND_SECONDS)


def _program(host: Host) -> str:
    return programs.find(host.program)


def _require_program(host: Host) -> None:
    if not _program(host):
        remedy = f"install {host.label} or add it to PATH, then try again"
        raise UserError(f"{host.program} is not on PATH", remedy)


def _run(command: list[str], variables: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        env={**os.environ, **programs.search_variables(), **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=COMMAND_SECONDS,
    )


def _failure_of(command: list[str], variables: Mapping[str, str]) -> str:
    """The last thing that a failing command said; empty if it succeeded."""
    try:
        done = _run(command, variables)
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
    python = programs.find("python3")
    # It has to be run, because Windows has a `python3` that only opens the Store.
    check = "import sys; sys.exit(sys.version_info < (3, 9))"
    if python and not _failure_of([python, "-I", "-S", "-c", check], {}):
        return []
    remedy = "copy python.exe to python3.exe beside it" if os.name == "nt" else "install it"
    return [f"The hooks need Python 3.9 or newer on PATH as python3, and there is none; {remedy}."]
