"""`status`: whether memory works, and what it did this week."""

from __future__ import annotations

from muse_memory.admin import status
from muse_memory.cli.command import Args, Reply, command
from muse_memory.workspace.scopes import Workspace


@command("status", "Everyday", examples=("status",))
def run_status(ws: Workspace, args: Args) -> Reply:
    """See whether it is working, and what it did this week"""
    found = status.status(ws)
    return Reply(found, status.as_text(found))
