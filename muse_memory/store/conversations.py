"""What has to be known of a session even when it is resumed weeks later, or calls the MCP server.

A host does not tell the server which session is calling. So a session *attends* from its prompt
until it ends, or is idle while another takes a turn, and what holds for any that attend counts.
"""

from __future__ import annotations

import time

from muse_memory.record import Record
from muse_memory.store import database, files, pending_calls

AWAY, IDLE, WORKING = range(3)
LONGEST_TURN = 6 * 3600


class Conversation(Record):
    id: str = ""  # the fingerprint of the session's
    project: str = ""
    host: str = ""
    had_private: int = 0  # any later reply or command may repeat it
    read_outside: int = 0  # the web, or another server's tool
    asked: str = ""  # in this turn: the user's slash command, or a hook's request
    attends: int = AWAY
    seen: float = 0.0


def of(session: str) -> Conversation:
    """One that is not known has no id. If a database was lost, it may have had anything."""
    if known := database.select(
        Conversation, "conversations", "id = ?", files.fingerprint(session)
    ):
        return known[0]
    is_lost = bool(database.set_aside())
    return Conversation(had_private=is_lost, read_outside=is_lost)


def note(session: str, **fields: object) -> None:
    with database.Transaction():
        stamp = {"id": files.fingerprint(session), "seen": time.time()}
        database.insert("conversations", **{**vars(of(session)), **fields, **stamp})


def note_working(session: str, project: str, host: str, **fields: object) -> None:
    with database.Transaction():
        resting = "UPDATE conversations SET attends = ? WHERE project = ? AND attends = ?"
        database.write(resting, AWAY, project, IDLE)
        note(session, project=project, host=host, attends=WORKING, **fields)


def note_begun(session: str, project: str) -> None:
    """It starts afresh, so no lost database knew anything of it."""
    if database.set_aside() and not of(session).id:
        note(session, project=project, had_private=False, read_outside=False)


def note_continued(session: str, project: str) -> None:
    """A fork has a new id, and does not name its parent. So it takes on what any here has had."""
    if not of(session).id:
        most = "SELECT max(had_private), max(read_outside) FROM conversations"
        [flags] = database.rows(f"{most} WHERE project IN (?, '')", project) or [(0, 0)]
        private, outside = (bool(flag) or bool(database.set_aside()) for flag in flags)
        note(session, project=project, had_private=private, read_outside=outside)


def attending(project: str) -> list[Conversation]:
    since = time.time() - LONGEST_TURN
    condition = "project = ? AND attends > ? AND seen > ?"
    return database.select(Conversation, "conversations", condition, project, AWAY, since)


def make_private(ids: set[str]) -> None:
    if files.can_write(database.path()):
        pending_calls.silence(ids)
    for each in ids:
        database.write("UPDATE conversations SET had_private = 1 WHERE id = ?", each)
