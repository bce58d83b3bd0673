"""What Changes leave behind: each topic's last versions, and a record of each Change."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from muse_memory.record import has_shape
from muse_memory.redaction import redact
from muse_memory.store import files, locations
from muse_memory.store.journal import Step
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.topic import revision

if TYPE_CHECKING:
    from muse_memory.store.scope import Scope

VERSIONS_KEPT = 50
RECORD_DAYS = 90
_VERSION: dict[str, type] = {
    **dict.fromkeys(("name", "revision", "content", "actor", "verb"), str),
    "version": int,
    "time": float,
}
_RECORD: dict[str, type] = {"id": str, "verb": str, "actor": str, "time": float, "files": list}
_FILE: dict[str, type] = dict.fromkeys(("scope", "path", "ref", "before", "after"), str)
Version = dict[str, Any]


def folder(scope: Scope, name: str) -> str:
    return os.path.join(scope.state, "history", files.fingerprint(name))


def version_files(directory: str) -> list[str]:
    names = (name for name in files.names_in(directory) if re.fullmatch(r"[0-9]{8}\.json", name))
    return [os.path.join(directory, name) for name in names]


def read_version(path: str) -> Version:
    version = files.read_json(path, **_VERSION)
    try:
        # The revision is that of the file, so it does not fit a text that has been redacted.
        is_whole = version and revision(content_of(version)) == version["revision"]
        if is_whole or not version or is_redacted(version):
            return version
    except UnicodeError:
        pass
    files.set_aside(path)
    return {}


def versions(scope: Scope, name: str) -> list[Version]:
    """Oldest first."""
    return list(filter(None, map(read_version, version_files(folder(scope, name)))))


def content_of(version: Version) -> bytes:
    return str(version["content"]).encode("utf-8", "surrogateescape")


def is_redacted(version: Version) -> bool:
    content = content_of(version)
    return revision(content) != version["revision"] and "[redacted:" in stored_text(content)


def version_of(scope: Scope, name: str, data: bytes, **origin: object) -> Version:
    """Not yet numbered. `origin` has the time, actor and verb."""
    text = stored_text(data)
    clean = redact(text)
    content = data.decode("utf-8", "surrogateescape") if clean == text else clean
    known = {"scope": scope.key, "name": name, "revision": revision(data)}
    return {**known, **origin, "content": content}


def edited_outside(scope: Scope, name: str, path: str, data: bytes) -> Version:
    modified = time.time() - files.age(scope.locate(path))
    return version_of(scope, name, data, time=modified, actor="outside", verb="edit")


def latest_revision(scope: Scope, name: str) -> str:
    paths = version_files(folder(scope, name))
    return str(read_version(paths[-1]).get("revision", "")) if paths else ""


def next_number(scope: Scope, name: str) -> int:
    """A number is never given twice, even if its version has been set aside."""
    numbers = (int(n[:8]) for n in files.names_in(folder(scope, name)) if re.match("[0-9]{8}", n))
    return max(numbers, default=0) + 1


def keeping(scope: Scope, name: str, added: list[Version]) -> list[Step]:
    """The steps that add these versions to a topic's history, and drop the oldest."""
    directory, first = folder(scope, name), next_number(scope, name)
    if added and first == 1:  # a history that has moved here keeps its numbers
        first = added[0].get("version", 1)
    steps = [
        Step(
            os.path.join(directory, f"{number:08}.json"),
            files.to_json({**version, "version": number}),
        )
        for number, version in enumerate(added, first)
    ][-VERSIONS_KEPT:]
    paths = version_files(directory)
    surplus = max(0, len(paths) + len(steps) - VERSIONS_KEPT)
    return steps + [Step(path, None) for path in paths[:surplus]]


def record_path(change_id: str) -> str:
    return locations.state_path("changes", f"{change_id}.json")


def next_change_id() -> str:
    """Ids sort in the order of their Changes, even when the clock is coarse or is set back."""
    names = reversed(files.names_in(locations.state_path("changes")))
    last = next(
        (int(name[:13], 16) for name in names if re.match(r"[0-9a-e][0-9a-f]{12}\.", name)), 0
    )
    return f"{max(time.time_ns() // 1000, last + 1):013x}"


def records() -> Iterator[dict[str, Any]]:
    """Every Change on this machine, newest first."""
    for name in reversed(files.names_in(locations.state_path("changes"))):
        path = locations.state_path("changes", name)
        record = files.read_json(path, **_RECORD) if name.endswith(".json") else {}
        if record and not _is_whole(record):
            files.set_aside(path)
        elif record:
            yield record


def _is_whole(record: dict[str, Any]) -> bool:
    return (
        all(has_shape(file, _FILE) for file in record["files"])
        and isinstance(record.get("undoes", ""), str)
        and 0 <= record["time"] < 1e11
    )
