"""Learning from earlier sessions."""

from __future__ import annotations

from functools import partial

from muse_memory import hosts
from muse_memory.cli.command import DRY_RUN, Args, Reply, command
from muse_memory.cli.terminal import rest_in_json, show_bar, styled, table
from muse_memory.learn.backfill import backfill
from muse_memory.text import counted
from muse_memory.workspace.scopes import Workspace

SHOWN, RECURRING = 15, 8


@command("backfill", "Review", DRY_RUN, examples=("backfill",))
def run_backfill(ws: Workspace, args: Args) -> Reply:
    """Read earlier sessions into the log, and show what recurs in them"""
    result = backfill(ws, partial(show_bar, "Reading sessions"))
    found, sessions = result.proposals, counted(result.transcripts, "session")
    if not result.transcripts:
        return Reply(result, f"Found no {hosts.labels()} session of this project.")
    lines = [f"{counted(len(found), 'new proposal')} from {sessions}, which recall now searches."]
    lines += [f"Could not read {path}" for path in result.unreadable]
    if result.skipped:
        lines.append(f"Skipped {counted(len(result.skipped), 'compressed transcript')} (.zst).")
    requests = [[item.sessions, item.text] for item in result.requests]
    failures = [[item.sessions, item.text, item.error] for item in result.failures]
    for headings, rows in ((["You keep asking"], requests), (["Keeps failing", "Error"], failures)):
        if rows:
            lines += ["", table(["Sessions", *headings], rows[:RECURRING], shrink=1)]
            lines += rest_in_json(rows, RECURRING)
    promise = "To learn from these sessions, run muse-memory reflect, or type /memorize all in one."
    lines += [styled(promise, "dim")]
    if found:
        rows = [[item.id, item.sessions, item.text] for item in found[:SHOWN]]
        lines += [table(["Id", "Sessions", "Text"], rows, shrink=2), *rest_in_json(found, SHOWN)]
        lines.append(styled("Nothing was filed. Next: muse-memory review", "dim"))
    return Reply(result, "\n".join(lines))
