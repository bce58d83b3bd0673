"""Purging: the one thing that cannot be undone."""

from __future__ import annotations

import shutil
from typing import Any

from muse_memory.service import refs
from muse_memory.service.managing import keep_from_returning, outcome
from muse_memory.service.workspace import Workspace
from muse_memory.service.writing import changing
from muse_memory.store import files, history
from muse_memory.store.scope import Scope, split_shelf


def purge(ws: Workspace, ref: str, scope_name: str | None = None) -> dict[str, Any]:
    with changing(ws, "purge") as change:
        scope, path = refs.find(ws, ref, scope_name, refs.ANYWHERE)
        keep_from_returning(ws, change, refs.to_change(ws, change, scope, path))
        name = split_shelf(path)[1]
        for shelf in refs.ANYWHERE:
            change.remove(scope, shelf + name)
        change.afterwards.append(lambda: _erase_traces(ws, scope, name))
    return outcome("deleted", scope, path)


def _erase_traces(ws: Workspace, scope: Scope, name: str) -> None:
    shutil.rmtree(history.folder(scope, name), ignore_errors=True)
    for record in history.records():
        if any(
            file["scope"] == scope.key and file["ref"] == scope.ref(name)
            for file in record["files"]
        ):
            files.remove(history.record_path(record["id"]))
    ws.index(scope).rebuild()
