"""What the user has yet to see: saves that no hook has shown, and when a session last opened."""

from __future__ import annotations

import time

from muse_memory.record import Record
from muse_memory.store import database

CREATED, CHANGED, RETIRED, HELD = "created", "changed", "retired", "held"


class Save(Record):
    id: int = 0
    project: str = ""
    change: str = ""
    ref: str = ""  # of the topic, or the id of a proposal
    action: str = ""
    text: str = ""


def add(project: str, change: str, ref: str, action: str, text: str) -> None:
    about = {"project": project, "change": change, "ref": ref, "action": action}
    database.insert("unshown", **about, text=text, time=time.time())


def saves(project: str | None = None) -> list[Save]:
    return database.select(Save, "unshown", "project = coalesce(?, project) ORDER BY id", project)


def take(save: Save) -> bool:
    """False if another hook was first."""
    return bool(database.write("DELETE FROM unshown WHERE id = ?", save.id))


def note_opening(project: str) -> float:
    """Returns when the session before it opened; now, if there was none."""
    before = database.value("SELECT time FROM openings WHERE project = ?", project)
    database.insert("openings", project=project, time=time.time())
    return float(before or time.time())
