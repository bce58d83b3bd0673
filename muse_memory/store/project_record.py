"""What is remembered of a project, and how to tell quickly that it still holds."""

from __future__ import annotations

import os

from muse_memory.store import files, git, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RECORD_SHAPE: dict[str, type] = {"id": str, "root": str, "origin": str, "commits": list}


def record_path(root: str) -> str:
    return locations.state_path("projects", files.fingerprint(root) + ".json")


def read_record(path: str) -> dict[str, Any]:
    try:
        record = files.read_json(path, **RECORD_SHAPE)
    except OSError:
        return {}
    link = record.get("link")
    if not (isinstance(link, dict) and all(isinstance(link.get(k), str) for k in ("id", "topics"))):
        record.pop("link", None)
    return record


def stamp(checkout: git.Checkout | None, record: dict[str, Any]) -> str:
    """Changes whenever the repository's origin or first commit may have."""
    if checkout is None:
        return ""
    watched = ["config"] if record.get("commits") else ["config", "refs/heads", "packed-refs"]
    return " ".join(file_identity(os.path.join(checkout.common, name)) for name in watched)


def file_identity(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}.{status.st_mtime_ns}"
