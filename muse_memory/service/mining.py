"""Learning from the part of a session's transcript that has not been read yet."""

from __future__ import annotations

import os
import time

from muse_memory import hosts
from muse_memory.service.capturing import observe
from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.hosts.event import Event
    from muse_memory.service.workspace import Workspace

MOST_BYTES = 16 * 1024 * 1024


def mine_transcript(ws: Workspace, event: Event) -> bool:
    """Returns whether anything was queued."""
    if not (ws.config["session_consolidation"] and ws.config["capture_enabled"]):
        return False
    host = hosts.HOSTS[event.host]
    path = host.transcript_of(event)
    if not os.path.isfile(path):
        return False
    # The bookmark outlives the session's state, because a session can be resumed.
    bookmark = locations.state_path("transcripts", files.fingerprint(path) + ".json")
    size = os.path.getsize(path)
    offset = files.read_json(bookmark, offset=int).get("offset", 0)
    if offset == size:
        return False
    from muse_memory.hosts.transcript import read_rows

    offset = max(offset if offset < size else 0, size - MOST_BYTES, 0)
    queued = []
    for messages, end in read_rows(host, path, offset):
        for role, text in messages:
            queued += observe(ws, role, text, session_id=event.session)
        offset = end
        if time.monotonic() > ws.deadline:
            break
    files.write_json(bookmark, {"offset": offset})
    return bool(queued)
