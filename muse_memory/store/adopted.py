"""The record of each earlier store that has been taken in."""

from __future__ import annotations

from collections.abc import Iterator

from muse_memory.record import parse_json
from muse_memory.store import files, locations


def records() -> Iterator[tuple[str, str, list[str]]]:
    """(its folder, the key of the scope that it went to, what was left behind)."""
    for name in files.names_in(locations.state_path("adopted")):
        data = files.read_bytes(locations.state_path("adopted", name)) or b""
        if record := parse_json(data, store=str, scope=str, problems=list):
            yield record["store"], record["scope"], record["problems"]
