"""A project's local state: the files that have to hold even if the database is lost."""

from __future__ import annotations

import os

from muse_memory.record import Record
from muse_memory.shortcut import told_path
from muse_memory.store import files, locations, records

ONCE, ABSOLUTE, OFF = "once", "absolute", "off"  # how firm a guard is


def path_in(project_id: str, *name: str) -> str:
    return locations.state_path("scopes", project_id, *name)


def compiled_guards_folder() -> str:
    return locations.state_path("guards", "")


def forget_compiled_guards() -> None:
    """After a change to them that no file's time would show."""
    files.remove_older_than(compiled_guards_folder(), -1)


def note_files_told(session: str, forms: set[str]) -> None:
    """So that `shortcut` passes over the next call on such a file."""
    if files.can_write(compiled_guards_folder()):
        with open(files.open_for_writing(told_path(session), os.O_APPEND), "w") as file:
            file.write(" ".join(["", *map(files.fingerprint, forms)]))


def forget_files_told(session: str = "") -> None:
    """For a new context or, with none, for every session, once the topics have changed."""
    folder = compiled_guards_folder()
    every = (folder + name for name in files.names_in(folder) if name.endswith(".told"))
    if files.can_write(folder):
        for path in [told_path(session)] if session else every:
            files.remove(path)


class GuardModes:
    """The user's choices, by each guard's key. No repository, import or sync can make one."""

    def __init__(self, project_id: str) -> None:
        self._project, self.path = project_id, path_in(project_id, "guards.json")
        self.modes: dict[str, str] = files.read_json(self.path).get("modes") or {}
        if not isinstance(self.modes, dict):
            self.modes = {}

    def choose(self, key: str, mode: str) -> None:
        """The caller holds the store's lock."""
        files.write_json(self.path, {"modes": {**self.modes, key: mode}})
        counts = GuardCounts(self._project)
        counts.overridden.pop(key, None)
        counts.save()


class GuardCounts(Record):
    overridden: dict[str, list[str]] = {}  # by each guard's key: in which sessions
    # In how many sessions a fix's error had been met when the command worked again.
    retired: dict[str, int] = {}

    def __init__(self, project_id: str) -> None:
        self._project = project_id
        super().__init__(**records.GUARD_COUNTS.get(project_id))

    def save(self) -> None:
        records.GUARD_COUNTS.put(self._project, "", self.as_json())


def settings_path(project_id: str) -> str:
    """The user's settings for this one project, which lie outside it."""
    return path_in(project_id, "config.json")
