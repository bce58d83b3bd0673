"""Where the work on each branch stood when a turn last ended. Local: not a topic, and not synced."""

from __future__ import annotations

import os

from muse_memory.record import Record
from muse_memory.store import files, locations

KEPT_DAYS = 30


class LastWork(Record):
    session: str = ""
    time: int = 0
    prompt: str = ""
    reply: str = ""
    edited: list[str] = []


def folder(project_id: str) -> str:
    return locations.state_path("scopes", project_id, "last-work")


def _path(project_id: str, branch: str) -> str:
    return os.path.join(folder(project_id), f"{files.fingerprint(branch)}.json")


def load(project_id: str, branch: str) -> LastWork:
    return LastWork(**files.read_json(_path(project_id, branch)))


def save(project_id: str, branch: str, work: LastWork) -> None:
    files.write_json(_path(project_id, branch), work.as_json())
