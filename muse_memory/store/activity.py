"""When sessions started and ended: a file a day, so that old days are dropped whole.

An entry has no field that could hold a prompt or a topic.
"""

from __future__ import annotations

import time

from muse_memory.record import parse_json
from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

STARTED, ENDED = "session-start", "session-end"
_SHAPE: dict[str, type] = {"time": float, "project": str, "verb": str, "host": str, "session": str}


def note(project: str, verb: str, host: str, session: str) -> None:
    entry = dict(zip(_SHAPE, (time.time(), project, verb, host, session[:64])))
    day = time.strftime("%Y-%m-%d.log", time.gmtime())
    try:
        # The line break comes first, so that a torn entry cannot take the next one with it.
        files.append(locations.state_path("activity", day), b"\n" + files.to_json(entry)[:-1])
    except OSError:
        pass  # a session starts on a read-only store too


def entries(project: str) -> Iterator[dict[str, Any]]:
    """Newest first."""
    for day in reversed(files.names_in(locations.state_path("activity"))):
        data = files.read_bytes(locations.state_path("activity", day)) or b""
        for line in reversed(data.splitlines()):
            entry = parse_json(line, **_SHAPE)
            if entry.get("project") == project:
                yield entry
