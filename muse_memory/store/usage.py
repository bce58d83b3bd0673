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


def _is_count(value: object) -> bool:
    return (
        isinstance(value, list)
        and len(value) == 2
        and all(isinstance(number, (int, float)) and 0 <= number < 1e12 for number in value)
    )


def load(scope: Scope) -> Usage:
    usage: Usage = files.read_json(_counts(scope), uses=dict).get("uses", {})
    if not all(map(_is_count, usage.values())):
        files.set_aside(_counts(scope))
        usage = {}
    for line in (files.read_bytes(_log(scope)) or b"").decode("utf-8", "replace").split("\n")[:-1]:
        when, _, name = line.partition(" ")
        if when.isascii() and when.isdigit() and len(when) < 12:
            usage[name] = [usage.get(name, UNUSED)[0] + 1, int(when)]
    return usage


def replacement(scope: Scope, usage: Usage) -> dict[str, bytes | None]:
    """What each file must become for `load` to give these counts."""
    return {_counts(scope): files.to_json({"uses": usage}), _log(scope): None}


def save(scope: Scope, usage: Usage) -> None:
    """Replace the counts with what `load` gave, changed or not. The caller holds the lock."""
    files.write_json(_counts(scope), {"uses": usage})
    files.remove(_log(scope))


def absorb(scope: Scope, counts: Iterable[tuple[str, list[float]]]) -> None:
    """Take in counts from elsewhere. The greater one stays, so doing it twice changes nothing."""
    uses = load(scope)
    for name, count in counts:
        uses[name] = list(map(max, count, uses.get(name, UNUSED)))
    save(scope, uses)


def carry(old: tuple[Scope, str], new: tuple[Scope, str]) -> None:
    """A topic's count follows it to another name. The caller holds the lock."""
    uses = load(old[0])
    if count := uses.pop(old[1], None):
        save(old[0], uses)
        save(new[0], {**load(new[0]), new[1]: count})
