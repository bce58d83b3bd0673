"""Stored history: each topic's last versions, and a record of each Change."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from muse_memory.record import has_shape
from muse_memory.redaction import redact
from muse_memory.store import files, locations
from muse_memory.store.journal import Step
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.topic import revision
from muse_memory.to_json import as_json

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


class Version(NamedTuple):
    name: str
    revision: str  # of the file, so it does not fit a text that has been redacted
    content: str
    time: float
    actor: str
    verb: str
    change: str | None = None
    scope: str = ""  # its key
    version: int = 0

    @property
    def data(self) -> bytes:
        return self.content.encode("utf-8", "surrogateescape")

    @property
    def is_redacted(self) -> bool:
        return revision(self.data) != self.revision and "[redacted:" in stored_text(self.data)


class ChangedFile(NamedTuple):
    scope: str  # its key
    path: str
    ref: str  # empty for a proposal
    before: str  # revisions
    after: str
    was: str = ""  # KEY:NAME, if it has been renamed or moved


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
    taken_from: str = ""  # the instruction file that an undo shortened


def as_bytes(record: Version | ChangeRecord) -> bytes:
    return files.to_json(as_json(record))


def _known(
    fields: dict[str, Any], kind: type[Version | ChangedFile | ChangeRecord]
) -> dict[str, Any]:
    return {name: fields[name] for name in kind._fields if name in fields}


def folder(scope: Scope, name: str) -> str:
    return os.path.join(scope.state, "history", files.fingerprint(name))


def version_files(directory: str) -> list[str]:
    names = (name for name in files.names_in(directory) if re.fullmatch(r"[0-9]{8}\.json", name))
    return [os.path.join(directory, name) for name in names]


def read_version(path: str) -> Version | None:
    if not (fields := files.read_json(path, **_VERSION)):
        return None
    version = Version(**_known(fields, Version))
    with suppress(UnicodeError):
        if revision(version.data) == version.revision or version.is_redacted:
            return version
    files.set_aside(path)
    return None


def versions(scope: Scope, name: str) -> list[Version]:
    """Oldest first."""
    return list(filter(None, map(read_version, version_files(folder(scope, name)))))


def version_of(
    scope: Scope,
    name: str,
    data: bytes,
    when: float,
    actor: str,
    verb: str,
    change: str | None = None,
) -> Version:
    """Not yet numbered."""
    clean = redact(text := stored_text(data))
    content = data.decode("utf-8", "surrogateescape") if clean == text else clean
    return Version(name, revision(data), content, when, actor, verb, change, scope.key)


def edited_outside(scope: Scope, name: str, path: str, data: bytes) -> Version:
    modified = time.time() - files.age(scope.locate(path))
    return version_of(scope, name, data, modified, "outside", "edit")


def latest_revision(scope: Scope, name: str) -> str:
    latest = map(read_version, version_files(folder(scope, name))[-1:])
    return next((version.revision for version in latest if version), "")


def next_number(scope: Scope, name: str) -> int:
    """A number is never given twice, even if its version has been set aside."""
    numbers = (int(n[:8]) for n in files.names_in(folder(scope, name)) if re.match("[0-9]{8}", n))
    return max(numbers, default=0) + 1


def steps_to_add(scope: Scope, name: str, added: list[Version]) -> list[Step]:
    """The steps that add these versions to a topic's history, and drop the oldest."""
    directory, first = folder(scope, name), next_number(scope, name)
    if added and first == 1:  # a history that has moved here keeps its numbers
        first = added[0].version or 1
    steps = [
        Step(os.path.join(directory, f"{n:08}.json"), as_bytes(version._replace(version=n)))
        for n, version in enumerate(added, first)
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


def records() -> Iterator[ChangeRecord]:
    """Every Change on this machine, newest first."""
    for name in reversed(files.names_in(locations.state_path("changes"))):
        path = locations.state_path("changes", name)
        record = files.read_json(path, **_RECORD) if name.endswith(".json") else {}
        if record and not _is_whole(record):
            files.set_aside(path)
        elif record:
            changed = [ChangedFile(**_known(file, ChangedFile)) for file in record["files"]]
            yield ChangeRecord(**_known(record, ChangeRecord))._replace(files=changed)


def _is_whole(record: dict[str, Any]) -> bool:
    return (
        all(has_shape(file, _FILE) for file in record["files"])
        and isinstance(record.get("undoes", ""), str)
        and 0 <= record["time"] < 1e11
    )
