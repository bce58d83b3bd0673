"""Learning from earlier sessions, and switching memory off and on."""

from __future__ import annotations

from muse_memory.cli.command import DRY_RUN, Args, Reply, command
from muse_memory.cli.terminal import counted, show_progress, styled, table
from muse_memory.service.setup import switching
from muse_memory.service.workspace import Workspace

SHOWN = 15


@command("backfill", "Review", DRY_RUN, examples=("backfill",))
def backfill(ws: Workspace, args: Args) -> Reply:
    """Propose what you taught in this project's earlier sessions"""
    from muse_memory.learn import backfilling

    result = backfilling.backfill(ws, _show_progress)
    found = result["proposals"]
    if not result["transcripts"]:
        return Reply(result, "Found no Muse Code, Claude Code or Codex session of this project.")
    lines = [
        f"{counted(len(found), 'new proposal')} from {counted(result['transcripts'], 'session')}."
    ]
    lines += [f"Could not read {path}" for path in result["unreadable"]]
    if found:
        rows = [[item["id"], item["sessions"], item["text"]] for item in found[:SHOWN]]
        lines.append(table(["Id", "Sessions", "Text"], rows, shrink=2))
        lines.append(styled("Nothing was filed. Next: muse-memory review", "dim"))
    return Reply(result, "\n".join(lines))


def _show_progress(done: int, total: int) -> None:
    show_progress(f"Reading session {done + 1} of {total}" if done < total else "")


@command("off", "Set up", DRY_RUN, examples=("off",))
def off(ws: Workspace, args: Args) -> Reply:
    """Switch the hooks and tools off for this project, for you alone"""
    result = switching.switch(ws, enabled=False)
    return Reply(result, f"Memory is off for {result['project']}. To resume: muse-memory on")


@command("on", "Set up", DRY_RUN, examples=("on",))
def on(ws: Workspace, args: Args) -> Reply:
    """Switch them on again"""
    result = switching.switch(ws, enabled=True)
    return Reply(result, f"Memory is on for {result['project']}.")
