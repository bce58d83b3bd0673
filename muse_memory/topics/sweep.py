"""Upkeep: on request, or from Stop when something has changed."""

from __future__ import annotations

import os
import time

from muse_memory.search.entry import SWEEPABLE
from muse_memory.store import files, locations, usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.store.scope import Scope
    from muse_memory.workspace.scopes import Workspace

SWEEP_INTERVAL = 3600
MOVES_PER_TURN = 100
LARGEST_USE_LOG = 4096


def cleanup(ws: Workspace) -> dict[str, Any]:
    """Sweep to the end. The shared scope is reported, but never swept."""
    return {scope.name: _sweep(ws, scope, float("inf")) for scope in ws.main_scopes}


def sweep_if_due(ws: Workspace) -> None:
    """After a turn: follow the files, count uses, and sweep for a bounded time if it is due."""
    for index in ws.hook_indexes():
        index.spot_check()
        if (scope := index.scope) not in ws.main_scopes:
            continue
        if usage.log_size(scope) > LARGEST_USE_LOG:
            _count_uses(ws, scope)
        if scope.shared or index.stale or not ws.config["auto_cleanup"]:
            continue
        marker = _marker(scope)
        is_old = files.age(marker) > SWEEP_INTERVAL
        due = is_old or files.read_bytes(marker) != _swept_state(ws, scope)
        if due and time.monotonic() < ws.caller.deadline:
            _sweep(ws, scope, MOVES_PER_TURN)


def _marker(scope: Scope) -> str:
    return os.path.join(scope.state, "swept")


def _swept_state(ws: Workspace, scope: Scope) -> bytes:
    return f"{ws.index(scope).signature} {ws.config.values}".encode()


def _count_uses(ws: Workspace, scope: Scope) -> None:
    from muse_memory.workspace.write import store_locked

    with store_locked(ws):
        usage.save(scope, usage.load(scope))


def _sweep(ws: Workspace, scope: Scope, most_moves: float) -> dict[str, Any]:
    from functools import partial

    from muse_memory.topics.sweep_plan import Sweep
    from muse_memory.workspace.write import changing, refresh

    with changing(ws, "sweep") as change:
        sweep = Sweep(change, scope, ws.config, ws.caller.deadline, most_moves)
        if not scope.shared and os.path.isdir(scope.directory):
            index = ws.index(scope)
            index.catch_up()
            sweep.plan(index.labelled(SWEEPABLE))
            written = [write.path for write in change.writes]
            change.afterwards += [lambda: refresh(ws, scope, written), _drop_old_state]
            if most_moves > MOVES_PER_TURN or files.age(_marker(scope)) > SWEEP_INTERVAL:
                for folder in (scope.directory, locations.state_path()):
                    change.afterwards.append(partial(files.remove_unfinished, folder))
            if sweep.finished:
                change.afterwards.append(
                    lambda: files.write(_marker(scope), _swept_state(ws, scope))
                )
    return {"scope": scope.name, **sweep.counts, "comparisons_capped": sweep.comparisons_capped}


def _drop_old_state() -> None:
    from muse_memory.store.history import RECORD_DAYS
    from muse_memory.workspace.session import ABANDONED_DAYS

    for folder, days in (
        ("sessions", ABANDONED_DAYS),
        ("transcripts", RECORD_DAYS),
        ("changes", RECORD_DAYS),
    ):
        files.remove_older_than(locations.state_path(folder), days * 86_400)
