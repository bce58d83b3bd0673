"""When to sweep: on request, or after a turn. Every Stop loads this; `sweeper` does the work."""

from __future__ import annotations

import time

from muse_memory.store import records, retention
from muse_memory.workspace.scopes import WRITTEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.scope import Scope
    from muse_memory.topics.sweeper import Swept
    from muse_memory.workspace.scopes import Workspace

SWEEP_INTERVAL = 3600
MOVES_PER_TURN = 100


def cleanup(ws: Workspace) -> dict[str, Swept]:
    """Sweep to the end. The shared scope is reported, but never swept."""
    retention.expire(ws.project.id)
    return {
        scope.name: _sweep(ws, scope, float("inf"), thorough=True) for scope in ws.scopes(WRITTEN)
    }


def sweep_if_due(ws: Workspace, *, has_worked: bool = True) -> None:
    """After a turn: follow the files, and sweep for a bounded time if it is due."""
    for index in ws.hook_indexes():
        if has_worked:  # since the last call
            index.scan_if_skipped()
        if (scope := index.scope) not in ws.scopes(WRITTEN):
            continue
        if scope.shared or index.stale or not ws.config["auto_cleanup"]:
            continue
        last = records.CURSORS.get(scope.key, "sweep")
        is_old = time.time() - last.get("time", 0) > SWEEP_INTERVAL
        due = is_old or last["state"] != _swept_state(ws, scope)
        if due and time.monotonic() < ws.caller.deadline:
            _sweep(ws, scope, MOVES_PER_TURN, thorough=is_old)


def _sweep(ws: Workspace, scope: Scope, most_moves: float, *, thorough: bool) -> Swept:
    from muse_memory.topics.sweeper import sweep

    def when_done() -> None:
        records.CURSORS.put(
            scope.key, "sweep", {"time": time.time(), "state": _swept_state(ws, scope)}
        )

    return sweep(ws, scope, most_moves, when_done, thorough=thorough)


def _swept_state(ws: Workspace, scope: Scope) -> str:
    return f"{ws.index(scope).signature} {ws.config.values}"
