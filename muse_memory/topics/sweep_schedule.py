"""When to sweep: on request, or after a turn. Every Stop loads this; `sweeper` does the work."""

from __future__ import annotations

import os
import time

from muse_memory.store import files, usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.scope import Scope
    from muse_memory.topics.sweeper import Swept
    from muse_memory.workspace.scopes import Workspace

SWEEP_INTERVAL = 3600
MOVES_PER_TURN = 100
LARGEST_USE_LOG = 4096


def cleanup(ws: Workspace) -> dict[str, Swept]:
    """Sweep to the end. The shared scope is reported, but never swept."""
    return {scope.name: _sweep(ws, scope, float("inf"), thorough=True) for scope in ws.main_scopes}


def sweep_if_due(ws: Workspace) -> None:
    """After a turn: follow the files, count uses, and sweep for a bounded time if it is due."""
    for index in ws.hook_indexes():
        index.spot_check()
        if (scope := index.scope) not in ws.main_scopes:
            continue
        if usage.log_size(scope) > LARGEST_USE_LOG:
            from muse_memory.workspace.write import store_locked

            with store_locked(ws):
                usage.save(scope, usage.load(scope))
        if scope.shared or index.stale or not ws.config["auto_cleanup"]:
            continue
        is_old = files.age(_marker(scope)) > SWEEP_INTERVAL
        due = is_old or files.read_bytes(_marker(scope)) != _swept_state(ws, scope)
        if due and time.monotonic() < ws.caller.deadline:
            _sweep(ws, scope, MOVES_PER_TURN, thorough=is_old)


def _sweep(ws: Workspace, scope: Scope, most_moves: float, *, thorough: bool) -> Swept:
    from muse_memory.topics.sweeper import sweep

    def when_done() -> None:
        files.write(_marker(scope), _swept_state(ws, scope))

    return sweep(ws, scope, most_moves, when_done, thorough=thorough)


def _marker(scope: Scope) -> str:
    return os.path.join(scope.state, "swept")


def _swept_state(ws: Workspace, scope: Scope) -> bytes:
    return f"{ws.index(scope).signature} {ws.config.values}".encode()
