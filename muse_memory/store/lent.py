"""What was shared in one worktree holds in the others, until git brings it there."""

from __future__ import annotations

import os
from contextlib import suppress

from muse_memory.config import PERSONAL, SHARED
from muse_memory.errors import UserError
from muse_memory.record import has_shape
from muse_memory.store import files, records
from muse_memory.store.project_state import forget_compiled_guards
from muse_memory.store.scope import Scope

_SHAPE: dict[str, type] = {"root": str, "folder": str, "file": str, "mark": str, "arrived": list}


class LentScope(Scope):
    """Some of the topics in a folder, to read."""

    def __init__(self, name: str, directory: str, project: str, lender: str) -> None:
        super().__init__(name, directory, f"{project}/lent-{files.fingerprint(lender + name)}")
        self.lender = lender
        self.paths: list[str] = []

    def stamp(self, path: str) -> int | None:
        return super().stamp(path) if path in self.paths else None

    def listing(self, *shelves: str) -> dict[str, int]:
        return {path: stamp for path in self.paths if "" in shelves and (stamp := self.stamp(path))}


def note(project: str, root: str, folder: str, path: str, file: str = "", line: str = "") -> None:
    """With `file`, the topic has become that `line` of an instruction file, and `folder` is its archive."""
    entry = {"root": root, "folder": folder, "file": file, "mark": files.mark_of(line)}
    records.LENT.put(project, path, {**entry, "arrived": []})
    forget_compiled_guards()


def scopes(project: str, root: str, *, read_only: bool) -> list[Scope]:
    found: dict[tuple[str, str], LentScope] = {}
    for path, entry in records.LENT.of(project).items():
        if not has_shape(entry, _SHAPE) or root in (entry["root"], *entry["arrived"]):
            continue
        place = path, entry["file"], entry["mark"]
        if _has(root, *place):
            # From now on this worktree's own copy counts, even if that is removed.
            with suppress(OSError, UserError):
                if not read_only:
                    records.LENT.put(project, path, {**entry, "arrived": [*entry["arrived"], root]})
        elif _has(entry["root"], *place):
            name = PERSONAL if entry["file"] else SHARED
            scope = LentScope(name, entry["folder"], project, entry["root"])
            found.setdefault((name, entry["root"]), scope).paths.append(path)
    return list(found.values())


def _has(root: str, path: str, file: str, mark: str) -> bool:
    if not file:
        return os.path.isfile(os.path.join(root, ".agents", "memory", path))
    return mark in map(files.mark_of, files.text_of(os.path.join(root, file), 2**21).splitlines())
