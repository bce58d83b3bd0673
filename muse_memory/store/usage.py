"""How often, and when last, each topic was recalled.

Readers only append to a log, so they never wait. A writer folds the log into the counts.
"""

from __future__ import annotations

import os
import time

from muse_memory.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from muse_memory.store.scope import Scope

    Usage = dict[str, list[float]]  # name: [count, last use]

UNUSED = [0.0, 0.0]


def _log(scope: Scope) -> str:
    return os.path.join(scope.state, "uses.log")


def _counts(scope: Scope) -> str:
    return os.path.join(scope.state, "uses.json")


def note(scope: Scope, names: Iterable[str]) -> None:
    lines = "".join(f"{time.time():.0f} {name}\n" for name in names)
    try:
        files.append(_log(scope), lines.encode("utf-8", "replace"))
    except OSError:
        pass  # recall works on a read-only store


def log_size(scope: Scope) -> int:
    return os.path.getsize(_log(scope)) if os.path.exists(_log(scope)) else 0


def load(scope: Scope) -> Usage:
    usage: Usage = files.read_json(_counts(scope), uses=dict).get("uses", {})
    for line in (files.read_bytes(_log(scope)) or b"").decode("utf-8", "replace").split("\n")[:-1]:
        when, _, name = line.partition(" ")
        if when.isascii() and when.isdigit():
            usage[name] = [usage.get(name, UNUSED)[0] + 1, int(when)]
    return usage


def save(scope: Scope, usage: Usage) -> None:
    """Replace the counts with what `load` gave, changed or not. The caller holds the lock."""
    files.write_json(_counts(scope), {"uses": usage})
    files.remove(_log(scope))
