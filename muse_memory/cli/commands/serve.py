"""What hosts run, for wiring memory up without the plugin."""

from __future__ import annotations

from muse_memory import hosts
from muse_memory.cli.command import DRY_RUN, Args, Reply, command, flag, switch
from muse_memory.cli.replies import report_text
from muse_memory.cli.terminal import say
from muse_memory.dry_run import is_dry_run
from muse_memory.hosts.event import EVENTS
from muse_memory.learn import review, transcripts
from muse_memory.lifecycle import runner
from muse_memory.topics import sweep
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session

GROUP = "For hosts and scripts"


@command(
    "hook",
    GROUP,
    flag("event", nargs="?", default="", metavar="EVENT", help=", ".join(EVENTS)),
    needs_workspace=False,
    examples=("hook Stop < payload.json",),
)
def run_hook(args: Args) -> None:
    """Run one hook on the payload in standard input"""
    wanted = args.event.replace("_", "").replace("-", "").lower()
    name = next((name for name in EVENTS if name.lower() == wanted), None)
    if name is None:
        # Not the usual 2: a host would take that as an order to drop the user's prompt.
        say(
            f"muse-memory: {args.event[:40]!r} is not an event; choose from {', '.join(EVENTS)}",
            error=True,
        )
        raise SystemExit(1)
    runner.main(name)


@command(
    "mcp",
    GROUP,
    switch("--read-only", "offer only the tools that read"),
    needs_workspace=False,
    examples=("mcp --read-only",),
)
def run_mcp(args: Args) -> None:
    """Serve the memory tools over MCP on stdio"""
    from muse_memory.mcp_server.protocol import serve

    serve(read_only=args.read_only, directory=getattr(args, "cwd", ""))


@command(
    "session-end",
    GROUP,
    flag("--session-id", default="", metavar="ID", help="also mine this Muse session's transcript"),
    DRY_RUN,
    examples=("session-end",),
)
def run_session_end(ws: Workspace, args: Args) -> Reply:
    """Do what the end of a session does: file, then sweep"""
    if args.session_id and not is_dry_run():
        transcripts.catch_up(
            ws,
            Session(""),
            hosts.parse_event("SessionEnd", {"session_id": args.session_id}),
        )
    report = review.consolidate(ws)
    result = {"session_id": args.session_id, "cwd": ws.project.start, "consolidation": report}
    return Reply({**result, "cleanup": sweep.cleanup(ws)}, report_text(report))
