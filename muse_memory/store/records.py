"""Small state that is only ever looked up by its key: JSON objects, in one table of the database."""

from __future__ import annotations

import json
import time

from muse_memory.record import parse_json
from muse_memory.store import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KINDS: list[Kind] = []


class Kind:
    """`owner` is a project's id or a scope's key. A record with `days` goes that long after its last write."""

    def __init__(self, name: str, days: float = 0) -> None:
        self.name, self.days = name, days
        KINDS.append(self)

    def get(
        self, owner: str = "", key: str = "", /, **shape: type | tuple[type, ...]
    ) -> dict[str, Any]:
        """An object with keys of these types, or else {}."""
        query = "SELECT value FROM records WHERE kind = ? AND owner = ? AND key = ?"
        return parse_json(database.value(query, self.name, owner, key) or "", **shape)

    def put(self, owner: str, key: str, value: dict[str, Any]) -> None:
        place = {"kind": self.name, "owner": owner, "key": key}
        database.insert("records", **place, value=json.dumps(value), time=time.time())

    def remove(self, owner: str = "", key: str = "") -> bool:
        statement = "DELETE FROM records WHERE kind = ? AND owner = ? AND key = ?"
        return bool(database.write(statement, self.name, owner, key))

    def of(self, owner: str = "", since: float = 0) -> dict[str, dict[str, Any]]:
        """By key, the least recently written first."""
        query = "SELECT key, value FROM records WHERE kind = ? AND time >= ? AND owner = ? ORDER BY time"
        found = database.rows(query, self.name, since, owner)
        return {key: parse_json(value) for key, value in found}


SESSIONS = Kind("session", days=7)
PENDING = Kind("pending calls", days=7)  # how far the log has taken in each turn's
CALLS = Kind("call", days=1)  # the folder of a call that is about to reach the server
BOOKMARKS = Kind("bookmark", days=90)  # how far each transcript was read
CURSORS = Kind("cursor")  # how far a sweep, a check or a comparison has come
NOTICES = Kind("notice")  # what the user has been told, or has yet to be
GUARD_COUNTS = Kind("guard counts")
SETTINGS_SEEN = Kind("settings seen")
OFFERS = Kind("offers", days=7)  # the marks of the rules that a batch asks guards for
TRIED = Kind("tried")  # what a model has been asked to give guards or keywords, by its mark
KEYWORDS = Kind("keywords")  # for a topic whose file is not ours to change, by the mark of its text
SPENT = Kind("spent", days=30)  # on reflecting through a program, by day
LENT = Kind("lent")  # by its path, the worktree that a topic was shared in
SYNC = Kind("sync")
IMPORTS = Kind("imports")
FOLLOWED = Kind("followed")
