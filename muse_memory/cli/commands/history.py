"""Looking back, and going back."""

from __future__ import annotations

from muse_memory.cli.command import DRY_RUN, REF, SCOPE, Args, Reply, between, command, flag
from muse_memory.cli.commands.organise import ON_A_TOPIC, done
from muse_memory.cli.terminal import table
from muse_memory.service import undoing
from muse_memory.service.workspace import Workspace


@command(
    "undo",
    "History",
    flag("change", nargs="?", default="", metavar="CHANGE_ID"),
    DRY_RUN,
    examples=("undo",),
)
def undo(ws: Workspace, args: Args) -> Reply:
    """Reverse a change; by default the last that was not a sweep"""
    result = undoing.undo(ws, args.change)
    return Reply(
        result,
        f"Undid {result['verb']} {result['change']}: {', '.join(result['files'][:10]) or 'the queue'}",
    )


@command("history", "History", REF, SCOPE, examples=("history deploy",))
def history(ws: Workspace, args: Args) -> Reply:
    """List a topic's versions"""
    result = undoing.versions(ws, args.ref, args.scope)
    rows = [
        [v["version"], v["time"], v["actor"], v["verb"], v.get("change")]
        for v in result["versions"]
    ]
    text = table(["Version", "When", "Who", "What", "Change"], rows)
    return Reply(result, text if rows else "No versions are kept yet.", piped_text=True)


@command(
    "revert",
    "History",
    *ON_A_TOPIC,
    flag("version", type=between(1, 10**8), metavar="VERSION"),
    examples=("revert deploy 3",),
)
def revert(ws: Workspace, args: Args) -> Reply:
    """Put a topic back to an earlier version"""
    return done(undoing.revert(ws, args.ref, args.version, args.scope))
