"""A project's stored identity, and a quick check that it is current."""

from __future__ import annotations

import os

from muse_memory.record import Record, has_shape
from muse_memory.store import files, git, locations
from muse_memory.store.project_state import path_in


class ProjectRecord(Record):
    """False if the project is not known."""

    id: str = ""
    root: str = ""
    origin: str = ""
    commits: list[str] = []  # the first ones
    birth: str = ""  # identifies the .git folder, even after its history is rewritten
    stamp: str = "unchecked"
    set_aside: float = 0.0  # when another repository took its path
    link: dict[str, str] = {}  # for a clone that shares another's memory: its `id` and `topics`

    def __bool__(self) -> bool:
        return bool(self.id)

    @property
    def has_identity(self) -> bool:
        return bool(self.origin or self.commits)

    @property
    def owner_id(self) -> str:
        """Of the project whose memory it uses."""
        return self.link.get("id", self.id)

    @property
    def path(self) -> str:
        aside = locations.state_path("projects", f"aside-{self.id}.json")
        return aside if self.set_aside else locations.record_path(self.root)

    @property
    def topics(self) -> str:
        if self.set_aside:
            return path_in(self.id, "set-aside")
        return locations.project_topics(self.root)

    def stamp_now(self, checkout: git.Checkout | None) -> str:
        """Changes whenever the repository's origin or first commit may have."""
        if checkout is None:
            return ""
        watched = ["config"] if self.commits else ["config", "refs/heads", "packed-refs"]
        return " ".join(file_identity(os.path.join(checkout.common, name)) for name in watched)

    def save(self) -> None:
        files.write_json(self.path, {"origin": "", "commits": [], **self.as_json()})


def read_record(path: str) -> ProjectRecord:
    try:
        record = ProjectRecord(**files.read_json(path, id=str, root=str, origin=str, commits=list))
    except OSError:
        return ProjectRecord()
    record.link = record.link if has_shape(record.link, {"id": str, "topics": str}) else {}
    return record


def file_identity(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}.{status.st_mtime_ns}"
