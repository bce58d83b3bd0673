"""The import sources that a project follows."""

from __future__ import annotations

from muse_memory.record import Record
from muse_memory.store import records


class Followed(Record):
    id: str = ""
    place: str = ""
    form: str = ""
    scope: str = ""
    change: str = ""  # the import that began it; undoing that ends it
    problem: str = ""
    signature: int = -1  # of the source, when all of it had last been taken in


def followed(project_id: str) -> dict[str, Followed]:
    """The one that has waited longest comes first."""
    return {key: Followed(**fields) for key, fields in records.FOLLOWED.of(project_id).items()}


def keep(project_id: str, record: Followed, **news: object) -> None:
    records.FOLLOWED.put(project_id, record.id, {**vars(record), **news})


def drop(project_id: str, source_id: str) -> None:
    records.FOLLOWED.remove(project_id, source_id)
