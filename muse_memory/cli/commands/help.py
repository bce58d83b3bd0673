"""`help`, for those who do not think of `--help`."""

from __future__ import annotations

from muse_memory.cli.command import Args, Reply, command, flag
from muse_memory.cli.parser import help_text


@command(
    "help",
    "Set up",
    flag("name", nargs="?", default="", metavar="COMMAND"),
    needs_workspace=False,
    examples=("help", "help save"),
)
def run_show_help(args: Args) -> Reply:
    """List the commands, or explain one"""
    text = help_text(args.name)
    return Reply({"help": text}, text.rstrip())
