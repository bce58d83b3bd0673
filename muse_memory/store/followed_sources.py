"""The sources that a project follows."""

from __future__ import annotations

from muse_memory.store import files, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


MOST_FOLLOWED_NOTES = 10_000
_SHAPE: dict[str, type] = dict.fromkeys(("id", "place", "from", "scope", "change", "problem"), str)


def _path(project_id: str, *name: str) -> str:
    return locations.state_path("scopes", project_id, "following", *name)


def followed(project_id: str) -> list[dict[str, Any]]:
    names = (name for name in files.names_in(_path(project_id)) if name.endswith(".json"))
    return list(
        filter(None, (files.read_json(_path(project_id, name), **_SHAPE) for name in names))
    )


def keep(project_id: str, record: dict[str, Any]) -> None:
    files.write_json(path_of(project_id, record), record)


def drop(project_id: str, record: dict[str, Any]) -> None:
    files.remove(path_of(project_id, record))


def path_of(project_id: str, record: dict[str, Any]) -> str:
    return _path(project_id, f"{record['id']}.json")
