"""Tidying the store and rebuilding its index."""

from __future__ import annotations

from muse_memory.admin import setup
from muse_memory.cli.command import DRY_RUN, Args, Reply, command
from muse_memory.cli.terminal import joined, styled, table
from muse_memory.text import counted
from muse_memory.topics.sweep_schedule import cleanup
from muse_memory.workspace.scopes import Workspace


@command("cleanup", "Maintain", DRY_RUN, examples=("cleanup --dry-run",))
def run_cleanup(ws: Workspace, args: Args) -> Reply:
    """Merge, expire and archive automatic captures now"""
    result, rows = cleanup(ws), []
    for name, swept in result.items():
        work = [f"{key.replace('_', ' ')}: {number}" for key, number in swept.work.items()]
        rows.append([name, ", ".join(work) or "nothing to do"])
    return Reply(result, table([], rows))


@command("reindex", "Maintain", DRY_RUN, examples=("reindex",))
def run_reindex(ws: Workspace, args: Args) -> Reply:
    """Rebuild the search index from the files"""
    result = setup.reindex(ws)
    lines = [
        f"{name}: {counted(n['indexed'], 'topic')} indexed" for name, n in result.scopes.items()
    ]
    return Reply(result, joined(*lines, result.warning and styled(result.warning, "yellow")))
