"""The registry of projects: recognising a new, changed or moved repository."""

from __future__ import annotations

import os
import time
from contextlib import AbstractContextManager
from typing import NamedTuple

from muse_memory.store import files, git, locations
from muse_memory.store.locations import record_path
from muse_memory.store.lock import locked
from muse_memory.store.project_record import ProjectRecord, file_identity, read_record
from muse_memory.store.scope import ARCHIVE, LIVE, OVERVIEW, TRASH, Scope


class _Identity(NamedTuple):
    """What is at a path now. Not `is_certain` outside git, or if git gave no answer."""

    root: str
    origin: str = ""
    commits: frozenset[str] = frozenset()
    birth: str = ""
    is_certain: bool = False


def register(root: str, checkout: git.Checkout | None) -> ProjectRecord:
    seen = _identify(root, checkout)
    with _locked():
        record = read_record(record_path(root))
        if not _is_same(record, seen):
            _move(record, root, set_aside=time.time())
            record = ProjectRecord()
        if earlier := _moved_here(record, seen):
            record = earlier
            _move(record, root)
        record.id, record.root = record.id or _unused_id(root), root
        record.origin, record.birth = seen.origin or record.origin, seen.birth or record.birth
        record.commits = sorted(seen.commits.union(record.commits))
        record.stamp = record.stamp_now(checkout)
        record.save()
    return record


def look_up(root: str, checkout: git.Checkout | None) -> tuple[ProjectRecord, str]:
    """The record that `register` would give, and where its topics lie now. Moves nothing."""
    seen, record = _identify(root, checkout), read_record(record_path(root))
    is_same = _is_same(record, seen)
    if earlier := _moved_here(record if is_same else ProjectRecord(), seen):
        return earlier, earlier.topics
    if not is_same:
        unused = os.urandom(8).hex()
        return ProjectRecord(id=unused), ProjectRecord(id=unused, set_aside=time.time()).topics
    return record, locations.project_topics(root)


def records() -> list[ProjectRecord]:
    """Every known project, set aside or not."""
    folder = locations.state_path("projects")
    names = (name for name in files.names_in(folder) if name.endswith(".json"))
    found = filter(None, (read_record(os.path.join(folder, name)) for name in names))
    return sorted(found, key=lambda record: record.root)


def present() -> list[ProjectRecord]:
    return [record for record in records() if not record.set_aside and os.path.isdir(record.root)]


def set_link(root: str, owner: ProjectRecord | None) -> None:
    """Make the project at `root` use the owner's memory, or its own again."""
    with _locked():
        record = read_record(record_path(root))
        record.link = {"id": owner.id, "topics": owner.topics} if owner else {}
        if owner:
            _redirect_links(record.id, owner.id, owner.topics)
        record.save()


def retire(record: ProjectRecord, heir_id: str, heir_topics: str) -> None:
    """Drop the record of a project whose memory another has taken over."""
    with _locked():
        _redirect_links(record.id, heir_id, heir_topics)
        files.remove(record.path)


def has_left(record: ProjectRecord) -> bool:
    if record.set_aside:
        return True
    if not (record.has_identity or record.birth):
        return not os.path.isdir(record.root)
    checkout = git.find_checkout(record.root)
    if checkout is None or checkout.main_root != record.root:
        return not os.path.isfile(os.path.join(record.root, "HEAD"))  # unless it is bare
    return not _is_same(record, _identify(record.root, checkout))


def _locked() -> AbstractContextManager[None]:
    return locked(locations.state_path("projects.lock"), timeout=2)


def _redirect_links(old_id: str, new_id: str, topics: str) -> None:
    for record in records():
        if record.link.get("id") == old_id:
            record.link = {} if record.id == new_id else {"id": new_id, "topics": topics}
            record.save()


def _identify(root: str, checkout: git.Checkout | None) -> _Identity:
    if checkout is None:
        return _Identity(root)
    origin = git.ask(checkout.root, "config", "--get", "remote.origin.url")
    commits = git.ask(checkout.root, "rev-list", "--max-parents=0", "HEAD")
    birth = file_identity(os.path.join(checkout.common, "description"))  # git writes it once
    known = git.normalised_origin(origin or ""), frozenset((commits or "").split())
    return _Identity(root, *known, birth, origin is not None and commits is not None)


def _matches(record: ProjectRecord, seen: _Identity) -> bool:
    """Whether it is this repository. Templates share first commits, so origins must agree too."""
    same_origin = seen.origin and seen.origin == record.origin
    if same_origin or (seen.birth and seen.birth == record.birth):
        return True
    origins = {seen.origin, record.origin}
    is_its_clone = seen.origin == record.root or (not record.origin and os.path.isabs(seen.origin))
    # With no origin, only its age tells a moved .git from another clone. A move keeps that.
    ages = {side.birth.partition(".")[2] for side in (seen, record)} - {""}
    agree = len(origins) == 1 and len(ages) <= 1
    may_be = agree or is_its_clone or (record.root == seen.root and "" in origins)
    return may_be and not seen.commits.isdisjoint(record.commits)


def _is_same(record: ProjectRecord, seen: _Identity) -> bool:
    return not (record.has_identity and seen.is_certain) or _matches(record, seen)


def _moved_here(record: ProjectRecord, seen: _Identity) -> ProjectRecord | None:
    """This repository's record from elsewhere, if that should take the place of the path's own."""
    if not record.has_identity:
        return _former_record(seen)
    # A clone with memory may have been moved to where one without any had been.
    if seen.birth in ("", record.birth) or record.link or _last_written(record):
        return None
    is_linked_to = any(other.link.get("id") == record.id for other in records())
    earlier = None if is_linked_to else _former_record(seen)
    return earlier if earlier and earlier.birth == seen.birth else None


def _former_record(seen: _Identity) -> ProjectRecord | None:
    """The record of this repository at a place that it has left.

    Every deleted clone leaves one. The very same .git comes first, then whichever has memory: the
    one that was at this path, or else the one written to last.
    """

    def claim(record: ProjectRecord) -> tuple[bool, bool, bool, float]:
        written = _last_written(record)
        has_memory = bool(written or record.link)
        return record.birth == seen.birth, has_memory, record.root == seen.root, written

    alike = [r for r in records() if r.path != record_path(seen.root) and _matches(r, seen)]
    return next(filter(has_left, sorted(alike, key=claim, reverse=True)), None)


def _last_written(record: ProjectRecord) -> float:
    """When a project's own topics last changed; 0 if it has none, on any shelf."""
    scope = Scope("", record.topics, f"{record.id}/personal")
    if not scope.listing(LIVE, ARCHIVE, TRASH):
        return 0
    return os.path.getmtime(scope.directory) if os.path.isdir(scope.directory) else 1


def _move(record: ProjectRecord, root: str, set_aside: float = 0.0) -> None:
    """Move a record with its topics. After a kill, the old record still leads to the same move."""
    old_path, old_topics = record.path, record.topics
    record.root, record.set_aside, record.stamp = root, set_aside, ProjectRecord.stamp
    if set_aside:
        record.save()  # first, so that the topics never lie where no record points
    _move_into(old_topics, record.topics)
    _redirect_links(record.id, record.id, record.topics)
    record.save()
    files.remove(old_path)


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
    preferred = files.fingerprint(root)
    return os.urandom(8).hex() if any(r.id == preferred for r in records()) else preferred
