"""Learning from the part of a session's transcript that has not been read yet."""

from __future__ import annotations

import os
import time

from muse_memory import hosts
from muse_memory.hosts.event import USER
from muse_memory.learn.proposals import has_private, observe
from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.hosts.event import Event
    from muse_memory.service.workspace import Workspace

# Of a backlog only the end is mined, so that it holds up one turn at most. `backfill` reads it all.
MOST_BYTES, MOST_MESSAGES = 16 * 1024 * 1024, 500


def mine_transcript(ws: Workspace, event: Event, *, replies: bool = True) -> bool:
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
    mark = files.read_json(bookmark, offset=int)
    offset, private = mark.get("offset", 0), mark.get("private", False)
    if offset == size:
        return False
    from muse_memory.hosts.transcript import RECENT_BYTES, read_rows
    from muse_memory.service.setup.switching import periods_off

    offset = max(offset if offset < size else 0, size - MOST_BYTES, 0)
    unread: list[tuple[list[tuple[str, str]], int, bool]] = []
    for messages, end in read_rows(host, path, offset, periods_off(ws)):
        for role, text in messages:
            private = has_private(text) if role == USER else private
        # A reply may repeat what was private, or a tool's words too far back to be checked.
        trusted = replies and not private and size - end < RECENT_BYTES // 2
        heard = [(role, text) for role, text in messages if role == USER or trusted]
        if unread and not unread[-1][0]:
            unread.pop()  # it only marked how far we had read
        unread.append((heard, end, private))
        del unread[:-MOST_MESSAGES]
        if time.monotonic() > ws.deadline:
            break
    queued = []
    while unread:
        heard, offset, private = unread.pop(0)
        for role, text in heard:
            queued += observe(ws, role, text, session_id=event.session, event=event)
        if time.monotonic() > ws.deadline:
            break
    files.write_json(bookmark, {"offset": offset, "private": private})
    return bool(queued)
