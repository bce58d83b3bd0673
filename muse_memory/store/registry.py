"""Recognising a repository that is new, changed or moved, and keeping its memory with it.

A record per path, under `projects/`, names the project's id, origin and first commits.
"""

from __future__ import annotations

import os
import time
from typing import Any

from muse_memory.store import files, git, locations
from muse_memory.store.lock import locked
from muse_memory.store.project import file_identity, read_record, record_path, stamp


def register(root: str, checkout: git.Checkout | None) -> dict[str, Any]:
    seen = _identify(checkout)
    with locked(locations.state_path("projects.lock"), patience=2):
        record = read_record(record_path(root))
        if record and checkout and not _is_same(record, seen):
            _set_aside(record)
            record = {}
        if not (record.get("origin") or record.get("commits")):
            record = _bring_here(root, seen) or record or {"id": _unused_id(root)}
        record = {
            **record,
            "root": root,
            "origin": seen["origin"] or record.get("origin", ""),
            "commits": sorted({*seen["commits"], *record.get("commits", [])}),
            "birth": seen["birth"],
        }
        record["stamp"] = stamp(checkout, record)
        files.write_json(record_path(root), record)
    return record


def records() -> dict[str, dict[str, Any]]:
    """Every known project, set aside or not, by the path of its record."""
    folder = locations.state_path("projects")
    paths = [
        os.path.join(folder, name) for name in files.names_in(folder) if name.endswith(".json")
    ]
    return {path: record for path in paths if (record := read_record(path))}


def _identify(checkout: git.Checkout | None) -> dict[str, Any]:
    if checkout is None:
        return {"origin": "", "commits": [], "birth": "", "certain": True}
    origin = git.ask(checkout.root, "config", "--get", "remote.origin.url")
    commits = git.ask(checkout.root, "rev-list", "--max-parents=0", "HEAD")
    return {
        "origin": git.normalised_origin(origin or ""),
        "commits": (commits or "").split(),
        # Git writes this file once, so it tells the same .git even after its history is rewritten.
        "birth": file_identity(os.path.join(checkout.common, "description")),
        "certain": origin is not None and commits is not None,
    }


def _matches(record: dict[str, Any], seen: dict[str, Any]) -> bool:
    if any(seen[key] and seen[key] == record.get(key) for key in ("origin", "birth")):
        return True
    return bool(set(seen["commits"]) & set(record["commits"]))


def _is_same(record: dict[str, Any], seen: dict[str, Any]) -> bool:
    unknown = not (record["origin"] or record["commits"]) or not seen["certain"]
    return unknown or _matches(record, seen)


def _has_left(record: dict[str, Any]) -> bool:
    if record.get("set_aside"):
        return True
    checkout = git.find_checkout(record["root"])
    if checkout is None or checkout.main_root != record["root"]:
        return not os.path.isfile(os.path.join(record["root"], "HEAD"))  # unless it is bare
    return not _is_same(record, _identify(checkout))


def _topics_of(record: dict[str, Any]) -> str:
    if record.get("set_aside"):
        return locations.state_path("scopes", record["id"], "set-aside")
    return locations.project_topics(record["root"])


def _set_aside(record: dict[str, Any]) -> None:
    aside = {**record, "set_aside": time.time()}
    files.write_json(locations.state_path("projects", f"aside-{record['id']}.json"), aside)
    _move_into(_topics_of(record), _topics_of(aside))
    files.remove(record_path(record["root"]))


def _bring_here(root: str, seen: dict[str, Any]) -> dict[str, Any]:
    """The record of this repository from wherever it was before, with its topics moved along."""
    for path, record in records().items():
        if path != record_path(root) and _matches(record, seen) and _has_left(record):
            _move_into(_topics_of(record), locations.project_topics(root))
            record.pop("set_aside", None)
            files.write_json(record_path(root), {**record, "root": root})
            files.remove(path)
            return record
    return {}


def _move_into(source: str, target: str) -> None:
    """Move a directory, or merge it without overwriting anything."""
    if not os.path.lexists(source):
        return
    if not os.path.lexists(target):
        files.make_directory(os.path.dirname(target))
        os.rename(source, target)
    elif os.path.isdir(source) and os.path.isdir(target):
        for name in files.names_in(source):
            _move_into(os.path.join(source, name), os.path.join(target, name))
        os.rmdir(source)
    else:
        stem, extension = os.path.splitext(target)
        _move_into(source, f"{stem}-moved{extension}")


def _unused_id(root: str) -> str:
    """The path's hash where that is free, so that a lost record finds its state again."""
    taken = {record["id"] for record in records().values()}
    preferred = files.fingerprint(root)
    return os.urandom(8).hex() if preferred in taken else preferred
