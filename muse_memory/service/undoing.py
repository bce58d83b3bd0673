"""Looking back and going back: a topic's versions, and whole Changes."""

from __future__ import annotations

from typing import Any

from muse_memory.errors import ConflictError, UserError
from muse_memory.service import refs
from muse_memory.service.managing import outcome
from muse_memory.service.workspace import Workspace
from muse_memory.service.writing import changing
from muse_memory.store import files, history
from muse_memory.store.scope import Scope, split_shelf
from muse_memory.store.times import as_timestamp
from muse_memory.store.topic import revision

# `undo` with no id passes over these.
_NOT_BY_DEFAULT = ("sweep", "undo")


def versions(ws: Workspace, ref: str, scope_name: str | None = None) -> dict[str, Any]:
    scope, path = refs.find(ws, ref, scope_name, refs.ANYWHERE)
    listed = [
        {
            **{k: v for k, v in version.items() if k not in ("content", "name")},
            "time": as_timestamp(version["time"]),
        }
        for version in history.versions(scope, split_shelf(path)[1])
    ]
    return {"file": scope.ref(path), "versions": listed}


def revert(ws: Workspace, ref: str, number: int, scope_name: str | None = None) -> dict[str, Any]:
    with changing(ws, "revert") as change:
        scope, path = refs.find(ws, ref, scope_name)
        refs.to_change(ws, change, scope, path)
        kept = {version["version"]: version for version in history.versions(scope, path)}
        if number not in kept:
            raise UserError(
                f"{scope.ref(path)} has no version {number}; see: muse-memory history {scope.ref(path)}"
            )
        change.set_bytes(scope, path, history.content_of(kept[number]))
    return outcome("reverted", scope, path, version=number)


def undo(ws: Workspace, change_id: str = "") -> dict[str, Any]:
    """Reverse one Change whole, or refuse if any of its files has changed since."""
    scopes = {scope.key: scope for scope in ws.all_scopes}
    with changing(ws, "undo") as change:
        record = _to_undo(scopes, change_id)
        # What a move put elsewhere is the file itself, with anything that history would redact.
        present = {}
        for file in record["files"]:
            data = files.read_bytes(scopes[file["scope"]].locate(file["path"]))
            if revision(data) != file["after"]:
                what = file["ref"] or "a proposal"
                raise ConflictError(
                    f"{what} has changed since {record['id']}; see: muse-memory history {what}"
                )
            present[file["after"]] = data
        for file in record["files"]:
            scope, wanted = scopes[file["scope"]], file["before"]
            data = (
                present.get(wanted)
                if wanted in present or not wanted
                else _kept(scope, file["path"], wanted)
            )
            change.set_bytes(scope, file["path"], data)
        change.notes["undoes"] = record["id"]
    touched = list(dict.fromkeys(file["ref"] for file in record["files"] if file["ref"]))
    return {"action": "undone", "change": record["id"], "verb": record["verb"], "files": touched}


def _to_undo(scopes: dict[str, Scope], change_id: str) -> dict[str, Any]:
    undone = set()
    for record in history.records():
        is_ours = all(file["scope"] in scopes for file in record["files"])
        if change_id == record["id"]:
            if record["id"] in undone:
                raise UserError(f"{change_id} has already been undone")
            if not is_ours:
                raise UserError(f"{change_id} was made in another project; undo it from there")
            return record
        if record["id"] not in undone:
            if not change_id and is_ours and record["verb"] not in _NOT_BY_DEFAULT:
                return record
            undone.add(record.get("undoes"))
    raise UserError(
        f"there is no change {change_id[:40]}" if change_id else "there is nothing to undo"
    )


def _kept(scope: Scope, path: str, wanted: str) -> bytes:
    for version in history.versions(scope, split_shelf(path)[1]):
        if version["revision"] == wanted:
            return history.content_of(version)
    raise UserError(f"the earlier version of {scope.ref(path)} is no longer kept")
