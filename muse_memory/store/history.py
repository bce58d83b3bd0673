"""What Changes leave behind: each topic's last versions, and a record of each Change."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from muse_memory.decoding import decode_exactly
from muse_memory.redaction import redact
from muse_memory.store import files, locations
from muse_memory.store.journal import Step
from muse_memory.store.scope import Scope
from muse_memory.store.topic import revision

VERSIONS_KEPT = 50
RECORD_DAYS = 90
_VERSION: dict[str, type] = {"version": int, "revision": str, "content": str, "time": float}


def folder(scope: Scope, name: str) -> str:
    return os.path.join(scope.state, "history", files.fingerprint(name))


def _version_files(scope: Scope, name: str) -> list[str]:
    names = [file for file in files.names_in(folder(scope, name)) if file.endswith(".json")]
    return [os.path.join(folder(scope, name), file) for file in names]


def versions(scope: Scope, name: str) -> list[dict[str, Any]]:
    """Oldest first."""
    found = (files.read_json(path, **_VERSION) for path in _version_files(scope, name))
    return [version for version in found if version]


def content_of(version: dict[str, Any]) -> bytes:
    return str(version["content"]).encode("utf-8", "surrogateescape")


def keeping(scope: Scope, name: str, states: list[tuple[bytes, dict[str, Any]]]) -> list[Step]:
    """The steps that add these states of a topic, each with who made it, and drop the oldest."""
    paths = _version_files(scope, name)
    last = files.read_json(paths[-1], **_VERSION) if paths else {}
    number = int(os.path.basename(paths[-1]).partition(".")[0]) if paths else 0
    latest = last.get("revision")
    steps = []
    for data, origin in states:
        if revision(data) == latest:
            continue
        number, latest = number + 1, revision(data)
        text, encoding = decode_exactly(data)
        content = redact(text).encode(encoding).decode("utf-8", "surrogateescape")
        version = {"name": name, "version": number, "revision": latest, **origin}
        target = os.path.join(folder(scope, name), f"{number:08}.json")
        steps.append(Step(target, files.to_json({**version, "content": content})))
    surplus = max(0, len(paths) + len(steps) - VERSIONS_KEPT)
    return steps + [Step(path, None) for path in paths[:surplus]]


def record_path(change_id: str) -> str:
    return locations.state_path("changes", f"{change_id}.json")


def records() -> Iterator[dict[str, Any]]:
    """Every Change on this machine, newest first."""
    for name in reversed(files.names_in(locations.state_path("changes"))):
        path = locations.state_path("changes", name)
        record = name.endswith(".json") and files.read_json(path, id=str, verb=str, files=list)
        if record:
            yield record
