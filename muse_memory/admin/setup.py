"""`init`, `paths`, `config` and `reindex`."""

from __future__ import annotations

import os
from typing import NamedTuple

from muse_memory.config import PERSONAL, SCOPE_NAMES
from muse_memory.dry_run import is_dry_run
from muse_memory.errors import UserError
from muse_memory.recall import semantic
from muse_memory.store import files, locations
from muse_memory.store.scope import Scope, folder_scope
from muse_memory.workspace.scopes import KNOWN, WRITTEN, Workspace
from muse_memory.workspace.write import changing, refresh


class Settings(NamedTuple):
    user_config: str
    user_config_exists: bool
    project_config: str
    project_config_exists: bool
    effective: dict[str, object]
    problems: list[str]


class Reindexed(NamedTuple):
    scopes: dict[str, dict[str, int]]
    warning: str | None


def name_folder(ws: Workspace, directory: str) -> dict[str, str]:
    """Give all the projects under a directory one more scope, in common."""
    if not os.path.isdir(directory):
        raise UserError(f"{directory} is not a directory")
    scope = folder_scope(os.path.realpath(directory))
    with changing(ws, "init") as change:
        change.afterwards.append(lambda: files.make_directory(scope.directory))
    return {scope.name: scope.directory}


def init(ws: Workspace) -> dict[str, str]:
    def prepare(scope: Scope) -> None:
        files.make_directory(scope.directory, private=not scope.shared)
        ws.index(scope).close()
        refresh(ws, scope)

    with changing(ws, "init") as change:
        change.afterwards.append(lambda: list(map(prepare, ws.scopes(WRITTEN))))
    return {scope.name: scope.directory for scope in ws.scopes(WRITTEN)}


def paths(ws: Workspace) -> tuple[dict[str, str | None], str]:
    """Each scope's directory, and the name that Muse gives the project's."""
    found = {scope.name: scope.directory for scope in reversed(ws.scopes(KNOWN))}
    return {**dict.fromkeys(SCOPE_NAMES), **found}, os.path.basename(found[PERSONAL])


def configuration(ws: Workspace) -> Settings:
    return Settings(
        user_config=locations.user_config(),
        user_config_exists=os.path.isfile(locations.user_config()),
        project_config=ws.project_config,
        project_config_exists=os.path.isfile(ws.project_config),
        effective=ws.config.values,
        problems=ws.config.problems,
    )


def reindex(ws: Workspace) -> Reindexed:
    counts: dict[str, dict[str, int]] = {}
    for scope in ws.scopes():
        (ws.index(scope).refresh if is_dry_run() else ws.index(scope).rebuild)()
        topics, _, passages, *_ = ws.index(scope).totals()
        total = counts.setdefault(scope.name, {"indexed": 0, "chunks": 0})
        total["indexed"] += topics
        total["chunks"] += passages
    return Reindexed(counts, None if is_dry_run() else semantic.embed_all(ws) or None)
