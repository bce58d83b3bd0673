"""`guards`: what is stopped, and why."""

from __future__ import annotations

from muse_memory.cli.command import Args, Reply, command, flag
from muse_memory.cli.terminal import table
from muse_memory.errors import UsageError
from muse_memory.guards import manage
from muse_memory.guards.guard import ABSOLUTE, OFF, ONCE
from muse_memory.hosts import NAMES
from muse_memory.workspace.scopes import Workspace

_STOPS = {ONCE: "once", ABSOLUTE: "always", OFF: "never"}


@command(
    "guards",
    "Everyday",
    flag("call", nargs="?", default="", metavar="COMMAND", help="try this command; it is not run"),
    flag("--path", default="", help="try an edit of this file"),
    flag("--text", default="", help="what that edit adds"),
    flag("--absolute", metavar="ID", help="stop the call every time"),
    flag("--off", metavar="ID", help="never stop it"),
    flag("--once", metavar="ID", help="stop it once, as by default"),
    examples=("guards", 'guards "cd web && npm i"', "guards --path src/generated/api.ts"),
)
def run_guards(ws: Workspace, args: Args) -> Reply:
    """List the rules that stop a call, or try a call against them"""
    if args.text and not args.path:
        raise UsageError("--text needs --path, the file that it would be added to")
    rows = [manage.choose(ws, vars(args)[mode], mode) for mode in _STOPS if vars(args)[mode]]
    rows = rows or manage.listed(ws, args.call, args.path, args.text)
    if rows:
        cells = [[row.id, row.guard, _stops(row), row.source, _hosts(row)] for row in rows]
        text = table(["Id", "Guard", "Stops", "Source", "Hosts"], cells)
    elif not ws.config["enabled"]:
        text = "Memory is off for this project. To resume: muse-memory on"
    elif not ws.config["guards_enabled"]:
        text = "Guards are off, because guards_enabled is false."
    elif args.call or args.path:
        text = "No guard stops that."
    else:
        text = 'No guards yet. Try: muse-memory save "Never force-push"'
    faults = manage.faults(ws)
    return Reply({"guards": rows, "faults": faults}, "\n".join([text, *faults]))


def _hosts(row: manage.ListedGuard) -> str:
    return "all" if len(row.hosts) == len(NAMES) else ", ".join(row.hosts)


def _stops(row: manage.ListedGuard) -> str:
    overridden = f" (overridden {row.overridden}x)" if row.overridden else ""
    return _STOPS.get(row.mode, ONCE) + overridden
