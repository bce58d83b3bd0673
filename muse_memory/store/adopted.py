"""The record of each earlier store that has been taken in."""

from __future__ import annotations

import os
from typing import Any

from muse_memory.record import parse_json
from muse_memory.store import files, locations


def records() -> list[dict[str, Any]]:
    folder = locations.state_path("adopted")
    found = (files.read_bytes(os.path.join(folder, name)) for name in files.names_in(folder))
    records = (parse_json(data, store=str, scope=str, problems=list) for data in found if data)
    return list(filter(None, records))
