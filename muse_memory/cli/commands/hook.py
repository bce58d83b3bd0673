"""Running a hook, for wiring memory up without the plugin."""

from __future__ import annotations

from muse_memory import shortcut
from muse_memory.cli.command import Args, command, flag
from muse_memory.cli.terminal import say
from muse_memory.hosts.event import EVENTS
from muse_memory.lifecycle import hook


@command(
    "hook",
    "For hosts and scripts",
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
        problem = f"{args.event[:40]!r} is not an event; choose from {', '.join(EVENTS)}"
        say(f"muse-memory: {problem}", error=True)
        raise SystemExit(1)
    data = shortcut.read_payload()
    if shortcut.answer(name, "", data) != shortcut.DONE:
        hook.main(name, "", data)
