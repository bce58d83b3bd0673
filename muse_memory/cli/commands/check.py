"""The gate in front of a team's shared memory."""

from __future__ import annotations

from muse_memory.admin.check import check
from muse_memory.cli.command import Args, Reply, command
from muse_memory.cli.terminal import counted
from muse_memory.dry_run import DryRun
from muse_memory.workspace.caller import BY_USER, Caller
from muse_memory.workspace.scopes import Workspace


@command(
    "check",
    "Maintain",
    examples=("check", "--scopes project-shared check --json"),
    needs_workspace=False,
)
def run_check(args: Args) -> Reply:
    """Find stale topics, broken links, and what must not be committed

    Exits 1 on a stale topic or a broken link in any scope, and on a secret,
    merge markers or a broken topic in the shared scope. Writes nothing.
    """
    with DryRun(), Workspace(getattr(args, "cwd", "."), Caller(BY_USER), args.scopes) as ws:
        for name in args.scopes or ():
            ws.scopes_named(name)  # refuses a misspelt one
        result = check(ws)
    lines = ["{file}:{line}: {check}: {detail}; {remedy}".format(**p) for p in result["problems"]]
    sound = f"No problems in {counted(result['files'], 'shared file')}"
    lines.append(f"{counted(len(lines), 'problem') if lines else sound}.")
    return Reply(result, "\n".join(lines), status=0 if result["ok"] else 1)
