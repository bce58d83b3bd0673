"""`install` and `uninstall`."""

from __future__ import annotations

import shlex
import sys

from muse_memory import hosts
from muse_memory.admin import install
from muse_memory.cli.command import Args, Reply, command, flag, switch
from muse_memory.cli.terminal import styled

_BY_PROGRAM = {host.program: host.name for host in hosts.every()}
HOST = flag(
    "--host",
    action="append",
    type=lambda name: _BY_PROGRAM.get(name, name),
    choices=hosts.NAMES,
    metavar="HOST",
    help=f"only this host: {', '.join(hosts.NAMES)}; may be repeated",
)
DRY_RUN = switch("--dry-run", "print the hosts' commands and run none")
_DONE = {"install": "installed", "upgrade": "upgraded", "uninstall": "uninstalled"}


@command(
    "install",
    "Set up",
    HOST,
    DRY_RUN,
    needs_workspace=False,
    examples=("install", f"install --host {hosts.NAMES[2]} --dry-run"),
)
def run_install(args: Args) -> Reply:
    """Install or upgrade the plugin in the hosts on PATH"""
    result = install.install(args.host or (), _announce, dry_run=args.dry_run)
    verb = "would be" if args.dry_run else "is"
    closing = [f"The copy of muse-memory {result.version} that hosts use {verb} in {result.plugin}"]
    closing += [styled(warning, "yellow") for warning in result.warnings]
    return _reply(result, closing)


@command(
    "uninstall",
    "Set up",
    HOST,
    DRY_RUN,
    needs_workspace=False,
    examples=("uninstall", f"uninstall --host {hosts.NAMES[1]}"),
)
def run_uninstall(args: Args) -> Reply:
    """Remove the plugin from the hosts, and keep the memory"""
    result = install.uninstall(args.host or (), _announce, dry_run=args.dry_run)
    nowhere = f"The plugin is not installed in {' or '.join(args.host or ['any host'])}."
    closing = [] if result.hosts else [nowhere]
    return _reply(result, [*closing, f"Your memory is kept, in {result.memory}"])


def _announce(command: list[str]) -> None:
    if sys.stderr.isatty():
        print(f"$ {shlex.join(command)}", file=sys.stderr, flush=True)


def _reply(result: install.Installed | install.Uninstalled, closing: list[str]) -> Reply:
    if result.dry_run:
        closing = [*closing, styled("Dry run: nothing was changed.", "dim")]
    blocks = [_host_text(host, result.dry_run) for host in result.hosts]
    failed = any(host.error for host in result.hosts)
    text = "\n\n".join([*blocks, "\n".join(closing)])
    return Reply(result, text, status=int(failed))


def _host_text(host: install.HostOutcome, dry_run: bool) -> str:
    if host.error:
        outcome, lines = styled(f"could not {host.action}", "red"), host.error.splitlines()
    elif dry_run:
        outcome, lines = f"would {host.action} with", [*map(shlex.join, host.commands), *host.files]
    else:
        outcome = styled(_DONE[host.action], "green")
        lines = [f"- {step}" for step in host.todo]
        outcome += ". Left for you:" if lines else ""
    return "\n  ".join([f"{styled(host.label, 'bold')}: {outcome}", *lines])
