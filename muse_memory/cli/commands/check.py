"""The gate in front of a team's shared memory."""

from __future__ import annotations

from muse_memory.cli.command import Args, Reply, command
from muse_memory.cli.terminal import counted
from muse_memory.service import checking
from muse_memory.service.workspace import BY_USER, Workspace


@command("check", "Maintain", examples=("check", "check --json"), needs_workspace=False)
def check(args: Args) -> Reply:
    """Check the shared scope before a commit, or in CI

    Exits 1 on a secret, merge markers or a broken topic. Writes nothing.
    """
    with Workspace(getattr(args, "cwd", "."), BY_USER, dry_run=True) as ws:
        result = checking.check(ws)
    lines = ["{file}:{line}: {check}: {detail}; {remedy}".format(**p) for p in result["problems"]]
    verdict = counted(len(lines), "problem") if lines else "No problems"
    lines.append(f"{verdict} in {counted(result['files'], 'shared file')}.")
    return Reply(result, "\n".join(lines), piped_text=True, status=0 if result["ok"] else 1)
