"""The record of each Change, from which `log` reads and `undo` works. It has names, and no text."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from muse_memory.store import database
from muse_memory.to_json import as_json


class ChangedFile(NamedTuple):
    scope: str  # its key
    path: str
    ref: str
    before: str  # revisions
    after: str
    was: str = ""


class ChangeRecord(NamedTuple):
    id: str
    time: float
    verb: str
    actor: str
    files: list[ChangedFile]
    project: str = ""
    undoes: str = ""
    source: str = ""  # the id of what was imported
    added: dict[str, Any] | None = None  # what was appended to an instruction file
    turns: list[str] | None = None  # those of the session log that a reflection drew on
    taken_from: str = ""
    proposals: list[list[Any]] | None = None  # [scope's key, id, whether it was settled or added]


def add(record: ChangeRecord) -> None:
    database.insert("changes", id=record.id, time=record.time, record=json.dumps(as_json(record)))


def remove(change_id: str) -> None:
    database.write("DELETE FROM changes WHERE id = ?", change_id)


def join(earlier: ChangeRecord, later: ChangeRecord) -> None:
    """Make them one, under the later's id, unless something else changed a file in between."""
    files = {(file.scope, file.path): file for file in earlier.files}
    for file in later.files:
        first = files.get((file.scope, file.path))
        if first and first.after != file.before:
            return
        joined = file._replace(before=first.before, was=first.was or file.was) if first else file
        files[file.scope, file.path] = joined
    both = later._replace(
        files=[file for file in files.values() if file.before != file.after],
        turns=[*(earlier.turns or ()), *(later.turns or ())],
        proposals=[*(earlier.proposals or ()), *(later.proposals or ())],
    )
    with database.Transaction():
        remove(earlier.id)
        add(both)


def last_id() -> str:
    return database.value("SELECT max(id) FROM changes") or "0"


def next_id() -> str:
    """Ids sort in the order of their Changes, even when the clock is coarse or is set back."""
    return f"{max(time.time_ns() // 1000, int(last_id(), 16) + 1):013x}"


def from_json(fields: dict[str, Any]) -> ChangeRecord:
    return ChangeRecord(**{**fields, "files": [ChangedFile(**file) for file in fields["files"]]})


def records() -> Iterator[ChangeRecord]:
    """Every Change on this machine, newest first."""
    query, before = "SELECT id, record FROM changes WHERE id < ? ORDER BY id DESC LIMIT 50", "z"
    while page := database.rows(query, before):
        yield from (from_json(json.loads(record)) for _, record in page)
        before = page[-1][0]
