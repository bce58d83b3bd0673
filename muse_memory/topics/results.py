"""The results of saving or changing a topic."""

from __future__ import annotations

from typing import NamedTuple

from muse_memory.errors import Remedy
from muse_memory.store.change import Change
from muse_memory.store.scope import Scope, split_shelf
from muse_memory.store.topic import revision


class Outcome(NamedTuple):
    """`file` is the topic's name within its scope."""

    action: str
    scope: str
    file: str
    hint: Remedy | str = ""
    was: str = ""
    relinked: list[str] | None = None
    version: int = 0
    project: str = ""
    excerpt: str | None = None
    redacted: bool | None = None
    revision: str = ""
    files: list[str] | None = None  # these three are set by `share`
    kept: list[str] | None = None  # copied, because other projects have them too
    broken_links: list[str] | None = None

    @property
    def ref(self) -> str:
        return f"{self.scope}/{self.file}"


class Saved(NamedTuple):
    """`file` is a full REF, or the id of the proposal if the save was held for review."""

    action: str
    scope: str
    file: str
    read: str | None
    redacted: bool
    revision: str
    superseded: str = ""
    hint: Remedy | str = ""
    branch: str | None = ""  # of a work note, which has None outside git


def outcome(action: str, scope: Scope, path: str) -> Outcome:
    return Outcome(action, scope.name, split_shelf(path)[1])


def saved(action: str, change: Change, scope: Scope, path: str, *, redacted: bool) -> Saved:
    topic, pointer = change.read(scope, path), scope.pointer(path) or None
    current = revision(topic.data if topic else None)
    return Saved(action, scope.name, scope.ref(path), pointer, redacted, current)
