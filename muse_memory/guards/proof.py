"""Showing whoever writes a guard what it means, and which logged calls it would have stopped."""

from __future__ import annotations

from muse_memory.guards.call import Call
from muse_memory.guards.guard import FIRST, WRITE, Guard
from muse_memory.guards.language import meaning
from muse_memory.guards.stops import is_lifted
from muse_memory.hosts.event import SHELL
from muse_memory.search.render import clipped, escaped
from muse_memory.store import files, turns
from muse_memory.workspace.scopes import Workspace

MOST_CALLS, MOST_SHOWN = 600, 3


class Proof:
    """An agent is shown only the calls that were made in its own host."""

    def __init__(self, ws: Workspace, host: str = "") -> None:
        self._root = ws.root
        host = host or ws.caller.host
        may_see = host or not ws.caller.is_agent
        self._logged = turns.latest_calls(ws.project.id, host, MOST_CALLS) if may_see else []
        self._parsed: dict[tuple[str, str], Call] = {}
        self.has_stops = False

    def of(self, guard: Guard) -> str:
        said = f"It stops {meaning(guard)}."
        # The log has no edit's text, and too few calls to tell what was owed.
        if not self._logged or guard.kind == FIRST or (guard.kind == WRITE and not guard.messages):
            return escaped(said)
        stopped = [call.text for turn, call in self._logged if self._stops(guard, turn, call)]
        self.has_stops |= bool(stopped)
        shown = [f"`{clipped(text, 80)}`" for text in dict.fromkeys(stopped)][:MOST_SHOWN]
        outcome = f"{len(stopped)}, such as {', '.join(shown)}" if stopped else "none"
        logged = f"Of the last {len(self._logged)} logged calls it would have stopped {outcome}."
        return escaped(f"{said} {logged}")

    def _stops(self, guard: Guard, turn: turns.Turn, call: turns.Call) -> bool:
        branch = next((b for b in guard.branches if files.fingerprint(b) == turn.branch), "")
        if (key := (call.text, branch)) not in self._parsed:
            command, added = (call.text, {}) if call.kind == SHELL else ("", {call.text: ""})
            self._parsed[key] = Call(self._root, "", command, added, branch)
        return bool(self._parsed[key].breach(guard)) and not is_lifted(guard, turn)
