"""What reflection keeps beside the log: its requests, its batches and its watch list."""

from __future__ import annotations

import json
import time

from muse_memory.record import Record
from muse_memory.store import database, files

MOST_WATCHED = 12
UNANSWERED = -1


class Requests(Record):
    """How one host's agent has been asked to reflect, in one project."""

    project: str = ""
    host: str = ""
    unanswered: int = 0  # in a row
    turns_since: int = 1000  # the last request
    is_hastened: int = 0  # by a sign that no request has followed yet

    def save(self) -> None:
        database.insert("requests", **vars(self))


def requests(project: str, host: str) -> Requests:
    found = database.select(Requests, "requests", "project = ? AND host = ?", project, host)
    return found[0] if found else Requests(project=project, host=host)


class Batch:
    """The turns of one brief. For each: how many calls it had then, and whether it had ended."""

    def __init__(
        self, project: str, host: str, turns: dict[str, tuple[int, bool]], offered: object = ()
    ) -> None:
        self.project, self.host, self.turns = project, host, turns
        self.id = files.fingerprint(json.dumps([project, turns, offered]))[-8:]
        self.may_resend = UNANSWERED  # once answered: how many changes were refused

    def save(self) -> None:
        row = {**vars(self), "turns": json.dumps(self.turns), "time": time.time()}
        database.insert("batches", **row)


def batch(project: str, batch_id: str) -> Batch | None:
    query = "SELECT host, turns, may_resend FROM batches WHERE id = ? AND project = ?"
    for host, turns, may_resend in database.rows(query, batch_id, project):
        found = Batch(project, host, json.loads(turns))
        found.id, found.may_resend = batch_id, may_resend
        return found
    return None


def watched(project: str) -> dict[int, str]:
    return dict(database.rows("SELECT id, text FROM watch WHERE project = ? ORDER BY id", project))


def watch(project: str, text: str, turn: str) -> None:
    """The oldest item makes room."""
    database.write("DELETE FROM watch WHERE project = ? AND text = ?", project, text)
    database.insert("watch", project=project, text=text, turn=turn, time=time.time())
    for number in list(watched(project))[:-MOST_WATCHED]:
        unwatch(number)


def unwatch(number: int) -> None:
    database.write("DELETE FROM watch WHERE id = ?", number)
