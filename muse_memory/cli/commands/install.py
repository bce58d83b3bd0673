"""`install` and `uninstall`."""

from __future__ import annotations

import shlex
import sys

from muse_memory import hosts
from muse_memory.admin import first_look, install
from muse_memory.admin.open_workspace import open_workspace
from muse_memory.cli.command import Args, Reply, command, flag, switch
from muse_memory.cli.commands.reflect import reflect
from muse_memory.cli.terminal import agrees, is_interactive, say, styled
from muse_memory.errors import UserError
from muse_memory.importers.import_notes import import_discovered
from muse_memory.learn.reflection.run import Plan
from muse_memory.text import counted
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace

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
_LATER = "To learn from them later, run muse-memory reflect, or type /memorize all in a session."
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
    reply = _reply(result, closing)
    if reply.status or args.dry_run or "json" in args or not is_interactive():
        return reply
    say(reply.text)
    try:
        with open_workspace(getattr(args, "cwd", "."), Caller(BY_USER)) as ws:
            return Reply(result, _offer_to_learn(ws) if ws.config["enabled"] else "")
    except UserError as error:  # the plugin is installed all the same
        return Reply(result, f"Nothing was learned yet: {error.problem}.\n{_LATER}")


def _offer_to_learn(ws: Workspace) -> str:
    found = first_look.look(ws)
    if not any(found):
        return (
            "\nTo learn from a project's earlier sessions, run muse-memory reflect in its folder."
        )
    say(f"\nFound for {ws.root}:")
    sessions = [counted(number, f"{label} session") for label, number in found.sessions.items()]
    for line in filter(None, map(", ".join, (sessions, found.instruction_files))):
        say(f"  {line}")
    for source in (*found.to_follow, *found.to_import):
        hint = f"; to take them in: muse-memory import {source.id}"
        say(
            f"  {source.label}, {counted(source.notes, 'note')}{hint if source in found.to_import else ''}"
        )
    for source in found.to_follow:
        if agrees(f"\nKeep a copy of {source.label} up to date, for your other agents?"):
            import_discovered(ws, source.id, follow=True)
            say(f"Copied. To stop following it: muse-memory import {source.id} --unfollow")
    if not (sessions or found.instruction_files):
        return ""
    sources = {"sessions": sessions, "instructions": found.instruction_files}
    what = " and ".join(name for name in sources if sources[name])
    say(f"\nA model can turn the {what} into notes, and into guards that stop a wrong command.")
    if not agrees("Read them now? You are asked again before anything is sent."):
        return _LATER
    reply = reflect(ws)
    return f"{reply.text} {_LATER}" if isinstance(reply.data, Plan) else reply.text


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
