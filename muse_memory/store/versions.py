"""Each topic's last versions, in files, and the identity under which they are kept.

A topic's id is the folder of its versions, and stays when it is renamed or moved. That folder is
named for the topic's first place, so only a topic that has moved needs a row in the database.
"""

from __future__ import annotations

import glob
import os
import re
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from muse_memory.redaction import redact
from muse_memory.store import database, files, locations
from muse_memory.store.journal import Step
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.topic import revision
from muse_memory.to_json import as_json

VERSIONS_KEPT = 50
_VERSION: dict[str, type] = {
    **dict.fromkeys(("name", "revision", "content", "actor", "verb"), str),
    "version": int,
    "time": float,
}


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


def id_at(scope_key: str, name: str, leaving: Collection[str] = ()) -> str:
    """Of the topic that has this name or, if none does, had it last. `leaving` are about to move."""
    return next(each for each in _ids(scope_key, name) if each not in leaving)


def ids_at(scope_key: str, name: str) -> list[str]:
    """Also of deleted topics whose name another has taken since."""
    found = []
    for each in _ids(scope_key, name):
        if not os.path.isdir(folder(each)) and not _has_moved(each):
            break
        found.append(each)
    return found


def _ids(scope_key: str, name: str) -> Iterator[str]:
    query = "SELECT id FROM moved_topics WHERE scope = ? AND name = ? ORDER BY change DESC"
    yield from (arrived for (arrived,) in database.rows(query, scope_key, name))
    first = f"{scope_key}/history/{files.fingerprint(name)}"
    born_here = (f"{first}-{number}" if number else first for number in count())
    yield from (each for each in born_here if not _has_moved(each))


def _has_moved(topic_id: str) -> bool:
    return bool(database.value("SELECT 1 FROM moved_topics WHERE id = ?", topic_id))


def note_move(topic_id: str, scope_key: str, name: str, change_id: str) -> None:
    """A purged topic moves to no name, so that its id is never given again."""
    database.insert("moved_topics", id=topic_id, scope=scope_key, name=name, change=change_id)


def recover_moves() -> None:
    """After the database was lost: a topic's last version says where it was."""
    scopes = locations.state_path("scopes", "")
    patterns = (os.path.join(glob.escape(scopes), *depth, "history", "*") for depth in ("*", "**"))
    for place in (place for pattern in patterns for place in glob.glob(pattern)):
        topic_id = place.removeprefix(scopes).replace(os.sep, "/")
        last = next(filter(None, map(read, paths_of(topic_id)[-1:])), None)
        may_have_moved = last and last.scope and not _has_moved(topic_id)
        if last and may_have_moved and id_at(last.scope, last.name) != topic_id:
            note_move(topic_id, last.scope, last.name, last.change or "")


def folder(topic_id: str) -> str:
    return locations.state_path("scopes", *topic_id.split("/"))


def paths_of(topic_id: str) -> list[str]:
    names = files.names_in(place := folder(topic_id))
    return [os.path.join(place, name) for name in names if re.fullmatch(r"[0-9]{8}\.json", name)]


def read(path: str) -> Version | None:
    if not (fields := files.read_json(path, **_VERSION)):
        return None
    version = Version(**{name: fields[name] for name in Version._fields if name in fields})
    with suppress(UnicodeError):
        if revision(version.data) == version.revision or version.is_redacted:
            return version
    files.set_aside(path)
    return None


def as_bytes(version: Version) -> bytes:
    return files.to_json(as_json(version))


def kept(topic_id: str) -> list[Version]:
    """Oldest first."""
    return list(filter(None, map(read, paths_of(topic_id))))


def of(scope_key: str, name: str) -> list[Version]:
    return kept(id_at(scope_key, name))


def last_named(scope_key: str, name_fingerprint: str) -> list[Version]:
    """Of the topics whose last place has this fingerprint."""
    arrived = database.rows("SELECT id, name FROM moved_topics WHERE scope = ?", scope_key)
    ids = [each for each, name in arrived if files.fingerprint(name) == name_fingerprint]
    if not _has_moved(first := f"{scope_key}/history/{name_fingerprint}"):
        ids.append(first)
    return [version for each in ids for version in kept(each)]


def new(scope_key: str, name: str, data: bytes, actor: str, verb: str) -> Version:
    """Not yet numbered."""
    clean = redact(text := stored_text(data))
    content = data.decode("utf-8", "surrogateescape") if clean == text else clean
    return Version(name, revision(data), content, time.time(), actor, verb, scope=scope_key)


def edited_outside(scope_key: str, name: str, place: str, data: bytes) -> Version:
    return new(scope_key, name, data, "outside", "edit")._replace(
        time=time.time() - files.age(place)
    )


def latest_revision(topic_id: str) -> str:
    return next((version.revision for version in map(read, paths_of(topic_id)[-1:]) if version), "")


def next_number(topic_id: str) -> int:
    """A number is never given twice, even if its version has been set aside."""
    numbers = (int(n[:8]) for n in files.names_in(folder(topic_id)) if re.match("[0-9]{8}", n))
    return max(numbers, default=0) + 1


def steps_to_add(topic_id: str, added: list[Version]) -> list[Step]:
    """The steps that add these versions to a topic's history, and drop the oldest."""
    steps = [
        Step(os.path.join(folder(topic_id), f"{n:08}.json"), as_bytes(version._replace(version=n)))
        for n, version in enumerate(added, next_number(topic_id))
    ]
    paths = paths_of(topic_id)
    surplus = max(0, len(paths) + len(steps) - VERSIONS_KEPT)
    return steps + [Step(path, None) for path in paths[:surplus]]
