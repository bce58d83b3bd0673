"""Tidying the store and rebuilding its index."""

from __future__ import annotations

from muse_memory.admin import setup
from muse_memory.cli.command import DRY_RUN, Args, Reply, command
from muse_memory.cli.terminal import counted, styled, table
from muse_memory.topics import sweep
from muse_memory.workspace.scopes import Workspace


@command("cleanup", "Maintain", DRY_RUN, examples=("cleanup --dry-run",))
def run_cleanup(ws: Workspace, args: Args) -> Reply:
    """Merge, expire and archive automatic captures now"""
    result = sweep.cleanup(ws)
    rows = []
    for name, counts in result.items():
        work = [
            f"{key.replace('_', ' ')}: {number}"
            for key, number in counts.items()
            if key != "scope" and number
        ]
        rows.append([name, ", ".join(work) or "nothing to do"])
    return Reply(result, table([], rows))


@command("reindex", "Maintain", DRY_RUN, examples=("reindex",))
def run_reindex(ws: Workspace, args: Args) -> Reply:
    """Rebuild the search index from the files"""
    result = setup.reindex(ws)
    lines = [
        f"{name}: {counted(counts['indexed'], 'topic')} indexed"
        for name, counts in result.scopes.items()
    ]
    lines += [styled(result.warning, "yellow")] if result.warning else []
    return Reply(result, "\n".join(lines))
