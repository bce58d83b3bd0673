"""Which stores of 1.1.0 have been adopted. Files, since a lost database must not bring one back."""

from __future__ import annotations

import os
from collections.abc import Iterator

from muse_memory.record import parse_json
from muse_memory.store import files, locations
from muse_memory.store.scope import Scope

ADOPTED, CONVERTED = "adopted", "converted"


def _record_path(store: str) -> str:
    return locations.state_path("adopted", f"{files.fingerprint(store)}.json")


def is_recorded(store: str) -> bool:
    return os.path.exists(_record_path(store))


def has_been(scope: Scope, step: str) -> bool:
    """Of a store in the scope's own folder, which moves with its repository and so has no record."""
    return os.path.exists(os.path.join(scope.state, step))


def mark(scope: Scope, step: str) -> None:
    files.write(os.path.join(scope.state, step), b"", durable=True)


def is_done(store: str, scope: Scope) -> bool:
    """Whether all that happens unasked has happened to this store."""
    if store == scope.directory:
        return has_been(scope, ADOPTED if scope.shared else CONVERTED)
    return is_recorded(store)


def note_adopted(store: str, scope: Scope, problems: list[str]) -> None:
    """A record counts by being there, so that a damaged one brings nothing back."""
    record = {"store": store, "scope": scope.key, "problems": problems}
    files.write(_record_path(store), files.to_json(record), durable=True)
    if store == scope.directory:
        mark(scope, ADOPTED)


def stores() -> Iterator[tuple[str, str, list[str]]]:
    """Of each store of 1.1.0: (its folder, the key of its scope, what was left behind)."""
    for name in files.names_in(locations.state_path("adopted")):
        data = files.read_bytes(locations.state_path("adopted", name)) or b""
        if record := parse_json(data, store=str, scope=str, problems=list):
            yield record["store"], record["scope"], record["problems"]
