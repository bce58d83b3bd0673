"""The import sources that a project follows, a file each."""

from __future__ import annotations

import os

from muse_memory.record import Record
from muse_memory.store import files
from muse_memory.store.project_state import path_in

_SHAPE: dict[str, type] = dict.fromkeys(("id", "place", "from", "scope", "change", "problem"), str)


class Followed(Record):
    id: str = ""
    place: str = ""
    form: str = ""  # stored as "from"
    scope: str = ""
    change: str = ""  # the import that began it; undoing that ends it
    problem: str = ""
    signature: int = -1  # of the source, when all of it had last been taken in


def _folder(project_id: str) -> str:
    return path_in(project_id, "following")


def path_of(project_id: str, source_id: str) -> str:
    return os.path.join(_folder(project_id), f"{source_id}.json")


def followed(project_id: str) -> dict[str, Followed]:
    ids = (name[:-5] for name in files.names_in(_folder(project_id)) if name.endswith(".json"))
    found = (files.read_json(path_of(project_id, source_id), **_SHAPE) for source_id in ids)
    return {each["id"]: Followed(**{**each, "form": each["from"]}) for each in found if each}


def keep(project_id: str, record: Followed, **news: object) -> None:
    fields = {**vars(record), **news}
    fields["from"] = fields.pop("form")
    files.write_json(path_of(project_id, record.id), fields)


def drop(project_id: str, source_id: str) -> None:
    files.remove(path_of(project_id, source_id))
