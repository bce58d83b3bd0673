"""Entries for the timeline that come from outside a hook, where no session is known."""

from __future__ import annotations

import os

from muse_memory.dry_run import is_dry_run
from muse_memory.store import files, locations
from muse_memory.store.timeline import Timeline
from muse_memory.workspace.caller import BY_AGENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.workspace.scopes import Workspace

LONGEST_TURN = 6 * 3600


def note(ws: Workspace, verb: str, refs: list[str], session: str = "", **fields: object) -> None:
    if not refs or is_dry_run() or ws.newer_format:
        return
    if not (ws.caller.actor == BY_AGENT and _may_be_private(ws)):
        timeline = Timeline()
        timeline.add(verb, refs, **fields)
        timeline.save(ws.project.id, ws.caller.host, session or ws.caller.session)


def _may_be_private(ws: Workspace) -> bool:
    """A tool call does not say whose it is, so a private turn anywhere in the checkout counts."""
    folder, root = locations.state_path("sessions"), os.path.join(ws.root, "")
    for path in (os.path.join(folder, name) for name in files.names_in(folder)):
        if path.endswith(".json") and files.age(path) < LONGEST_TURN:
            session = files.read_json(path)
            start = os.path.join(os.path.realpath(str(session.get("start", root))), "")
            turn = session.get("turn")
            if isinstance(turn, dict) and turn.get("is_private") and start.startswith(root):
                return True
    return False
