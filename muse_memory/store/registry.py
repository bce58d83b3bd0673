"""Recognising a repository that is new, changed or moved, and keeping its memory with it.

A record per path, under `projects/`, names the project's id, origin and first commits. A clone that
shares another's memory has a `link`: that project's id, and where its topics lie.
"""

from __future__ import annotations

import os
import time
from contextlib import AbstractContextManager
from typing import Any

from muse_memory.store import files, git, locations
from muse_memory.store.lock import locked
from muse_memory.store.project_record import file_identity, read_record, record_path, stamp
from muse_memory.store.scope import ARCHIVE, LIVE, OVERVIEW, TRASH, Scope


def register(root: str, checkout: git.Checkout | None) -> dict[str, Any]:
    seen = _identify(checkout)
    with _locked():
        record = read_record(record_path(root))
        if record and checkout and not _is_same(record, seen):
            _set_aside(record)
            record = {}
        if _is_replaced_by_a_move(record, root, seen):
            record = _bring_here(root, seen)
        if not _has_identity(record):
            record = _bring_here(root, seen) or record or {"id": _unused_id(root)}
        record = {
            **record,
            "root": root,
            "origin": seen["origin"] or record.get("origin", ""),
            "commits": sorted({*seen["commits"], *record.get("commits", [])}),
            "birth": seen["birth"] or record.get("birth", ""),
        }
        record["stamp"] = stamp(checkout, record)
        files.write_json(record_path(root), record)
    return record


def look_up(root: str, checkout: git.Checkout | None) -> tuple[dict[str, Any], str]:
    """The record that `register` would give, and where its topics lie now. Moves nothing."""
    seen, record = _identify(checkout), read_record(record_path(root))
    replaced = bool(record and checkout and not _is_same(record, seen))
    unknown = replaced or not _has_identity(record)
    unknown = unknown or _is_replaced_by_a_move(record, root, seen)
    if unknown and (earlier := _earlier_self(root, seen)):
        return earlier, topics_of(earlier)
    if replaced:
        unused = os.urandom(8).hex()
        return {"id": unused}, topics_of({"id": unused, "set_aside": True})
    return record, locations.project_topics(root)


def set_link(root: str, owner: dict[str, Any] | None) -> None:
    """Make the project at `root` use the owner's memory, or its own again."""
    with _locked():
        record = read_record(record_path(root))
        record.pop("link", None)
        if owner:
            record["link"] = {"id": owner["id"], "topics": topics_of(owner)}
            _redirect_links(record["id"], record["link"])
        files.write_json(record_path(root), record)


def retire(record: dict[str, Any], heir_id: str, heir_topics: str) -> None:
    """Drop the record of a project whose memory another has taken over."""
    with _locked():
        _redirect_links(record["id"], {"id": heir_id, "topics": heir_topics})
        files.remove(_path_of(record))


def _locked() -> AbstractContextManager[None]:
    return locked(locations.state_path("projects.lock"), timeout=2)


def _redirect_links(old_id: str, link: dict[str, str]) -> None:
    for path, record in records().items():
        if record.get("link", {}).get("id") == old_id:
            del record["link"]
            files.write_json(
                path, record if record["id"] == link["id"] else {**record, "link": link}
            )


def _path_of(record: dict[str, Any]) -> str:
    if record.get("set_aside"):
        return locations.state_path("projects", f"aside-{record['id']}.json")
    return record_path(record["root"])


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


def _has_identity(record: dict[str, Any]) -> bool:
    return bool(record.get("origin") or record.get("commits"))


def _matches(record: dict[str, Any], seen: dict[str, Any], *, in_place: bool = False) -> bool:
    """Projects begin from starters, so a first commit in common counts only if the origins agree."""
    if any(seen[key] and seen[key] == record.get(key) for key in ("origin", "birth")):
        return True
    origins = {seen["origin"], record["origin"]}
    is_its_clone = seen["origin"] == record["root"] or (
        not record["origin"] and os.path.isabs(seen["origin"])
    )
    # With no origin, only its age tells a moved .git from another clone. A move keeps that.
    ages = {side.get("birth", "").partition(".")[2] for side in (seen, record)} - {""}
    agree = len(origins) == 1 and len(ages) <= 1
    may_be = agree or is_its_clone or (in_place and "" in origins)
    return may_be and bool(set(seen["commits"]) & set(record["commits"]))


def _is_same(record: dict[str, Any], seen: dict[str, Any]) -> bool:
    can_tell = _has_identity(record) and seen["certain"]
    return not can_tell or _matches(record, seen, in_place=True)


def has_left(record: dict[str, Any]) -> bool:
    if record.get("set_aside"):
        return True
    if not (_has_identity(record) or record.get("birth")):
        return not os.path.isdir(record["root"])
    checkout = git.find_checkout(record["root"])
    if checkout is None or checkout.main_root != record["root"]:
        return not os.path.isfile(os.path.join(record["root"], "HEAD"))  # unless it is bare
    return not _is_same(record, _identify(checkout))


def topics_of(record: dict[str, Any]) -> str:
    if record.get("set_aside"):
        return locations.state_path("scopes", record["id"], "set-aside")
    return locations.project_topics(record["root"])


def _set_aside(record: dict[str, Any]) -> None:
    aside = {**record, "set_aside": time.time()}
    files.write_json(_path_of(aside), aside)
    _move_topics(record, topics_of(aside))
    files.remove(_path_of(record))


def _earlier_self(root: str, seen: dict[str, Any]) -> dict[str, Any]:
    """The record of this repository at a place that it has left.

    Every deleted clone leaves one. The very same .git comes first, then whichever has memory: the
    one that was at this path, or else the one written to last.
    """

    def claim(record: dict[str, Any]) -> tuple[bool, bool, bool, float]:
        written = _last_written(record)
        has_memory = bool(written or record.get("link"))
        return record.get("birth") == seen["birth"], has_memory, record["root"] == root, written

    others = (record for path, record in records().items() if path != record_path(root))
    alike = [r for r in others if _matches(r, seen, in_place=r["root"] == root)]
    return next(filter(has_left, sorted(alike, key=claim, reverse=True)), {})


def _is_replaced_by_a_move(record: dict[str, Any], root: str, seen: dict[str, Any]) -> bool:
    """Whether a clone with memory was moved to where one without any had been."""
    if not record or record.get("birth") == seen["birth"] or record.get("link"):
        return False
    if _last_written(record) or any(
        other.get("link", {}).get("id") == record["id"] for other in records().values()
    ):
        return False
    return bool(seen["birth"]) and _earlier_self(root, seen).get("birth") == seen["birth"]


def _last_written(record: dict[str, Any]) -> float:
    """When a project's own topics last changed; 0 if it has none, on any shelf."""
    scope = Scope("", topics_of(record), f"{record['id']}/personal")
    if not scope.listing(LIVE, ARCHIVE, TRASH):
        return 0
    return os.path.getmtime(scope.directory) if os.path.isdir(scope.directory) else 1


def _bring_here(root: str, seen: dict[str, Any]) -> dict[str, Any]:
    """The record of this repository from wherever it was before, with its topics moved along."""
    record = _earlier_self(root, seen)
    if record:
        old_path = _path_of(record)
        _move_topics(record, locations.project_topics(root))
        record.pop("set_aside", None)
        files.write_json(record_path(root), {**record, "root": root, "stamp": None})
        files.remove(old_path)
    return record


def _move_topics(record: dict[str, Any], target: str) -> None:
    _move_into(topics_of(record), target)
    _redirect_links(record["id"], {"id": record["id"], "topics": target})


def _move_into(source: str, target: str) -> None:
    """Move a directory, or merge it without overwriting anything."""
    if source == target or not os.path.lexists(source):
        return
    if not os.path.lexists(target):
        files.make_directory(os.path.dirname(target))
        os.rename(source, target)
    elif os.path.isdir(source) and os.path.isdir(target):
        for name in files.names_in(source):
            _move_into(os.path.join(source, name), os.path.join(target, name))
        os.rmdir(source)
    elif os.path.basename(source) == OVERVIEW:
        from muse_memory.store import overview_notes

        overview_notes.carry(source, target)
        files.remove(source)
    else:
        stem, extension = os.path.splitext(target)
        _move_into(source, f"{stem}-moved{extension}")


def _unused_id(root: str) -> str:
    """The path's hash where that is free, so that a lost record finds its state again."""
    taken = {record["id"] for record in records().values()}
    preferred = files.fingerprint(root)
    return os.urandom(8).hex() if preferred in taken else preferred
