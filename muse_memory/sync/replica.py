"""One scope on this machine, against its folder in the remote.

Its record has the version of each topic that both last agreed on, which tells who has changed
what since. That holds only while the remote's history follows from the commit in the record. If it
does not, or on a first sync, a missing file is no proof that anyone forgot it.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from muse_memory.errors import UserError
from muse_memory.record import has_shape
from muse_memory.redaction import find_secrets, redact
from muse_memory.store import records, sync_state, topic_faults, usage
from muse_memory.store.scope import ARCHIVE, LIVE, Scope
from muse_memory.store.sync_state import key_of
from muse_memory.store.times import DAY
from muse_memory.store.topic import Topic
from muse_memory.sync.layout import FORGOTTEN, USED, Identity, Layout, can_sync, purge_key
from muse_memory.sync.remote import Blob, blob_id
from muse_memory.workspace.scopes import Workspace

_SHAPE: dict[str, type] = {
    "url": str,
    "folder": str,
    "head": str,
    "agreed": dict,
    "forgotten": list,
}


class Skipped(NamedTuple):
    file: str
    reason: str


class Replica:
    """A version is its blob's id, and "" where there is no file."""

    def __init__(self, ws: Workspace, scope: Scope, identity: Identity | None, url: str) -> None:
        self.ws, self.scope, self.identity, self._url = ws, scope, identity, url
        self._saved = records.SYNC.get(scope.key, sync_state.REPLICA, **_SHAPE)
        # A folder that has vanished is fetched again: nobody means that as "forget everything".
        lost = self._saved.get("agreed") and not os.path.isdir(scope.directory)
        self._load({} if lost or self._saved.get("url") != url else self._saved)
        self.local: dict[str, str] = {}
        self.remote: dict[str, Blob] = {}
        self.remote_forgotten: set[str] = set()
        self.held: dict[str, str] = {}  # why each topic is not sent
        self.refused: dict[str, str] = {}  # why each file of the remote is not taken
        self.follows = True  # the remote's head descends from the commit last synced
        self._stamps: dict[str, int] = {}
        self.unsent: dict[str, Topic] = {}
        self._purged = sync_state.purged_topics(scope)

    def _mark_purged(self) -> None:
        """Each version that this machine last had, so that another can tell if it has edited since."""
        for keys in map(str.split, self._purged):
            versions = [self._agreed[key][:40] for key in keys if key in self._agreed]
            versions = versions or [line[17:] for line in self.forgotten if line[:16] in keys]
            self.forgotten.update(f"{purge_key(keys[0])} {version}" for version in versions)

    def _load(self, record: dict[str, Any]) -> None:
        self.folder: str = record.get("folder", "")
        self.head: str = record.get("head", "")
        # By the key of its path: "version stamp", with the stamp of a file here known to have it.
        self._agreed = {key: str(value) for key, value in record.get("agreed", {}).items()}
        self.forgotten = set(map(str, record.get("forgotten", ())))
        self._used: dict[str, int] = record["used"] if isinstance(record.get("used"), dict) else {}
        self._is_settled = bool(record.get("settled"))
        pushing = record.get("pushing")
        self._pushing: dict[str, Any] = pushing if has_shape(pushing, _SHAPE) and pushing else {}

    def _as_record(self, head: str, agreed: dict[str, str], forgotten: set[str]) -> dict[str, Any]:
        place = {"url": self._url, "folder": self.folder, "head": head}
        return {**place, "agreed": dict(agreed), "forgotten": sorted(forgotten)}

    def save(self) -> None:
        record = self._as_record(self.head, self._agreed, self.forgotten)
        record.update(settled=self._is_settled, pushing=self._pushing, used=self._used)
        if record != self._saved:
            records.SYNC.put(self.scope.key, sync_state.REPLICA, record)
            self._saved = record

    def base(self, path: str) -> str:
        return self._agreed.get(key_of(path), "")[:40]

    def theirs(self, path: str) -> str:
        return self.remote[path].id if path in self.remote else ""

    def agree(self, path: str, version: str) -> None:
        if not version:
            self._agreed.pop(key_of(path), None)
        elif version != self.base(path):
            self._agreed[key_of(path)] = version

    def scan(self) -> int:
        """Read the topics that have changed here, and return how many have."""
        self._stamps = self.scope.listing(LIVE, ARCHIVE)
        self.local, self.held, self.unsent = {}, {}, {}
        missing = len(self._agreed)
        for path, stamp in self._stamps.items():
            key = key_of(path)
            missing -= key in self._agreed
            base, _, known = self._agreed.get(key, "").partition(" ")
            self.local[path] = base if known == str(stamp) else self._read(path, base)
            if base and self.local[path] == base and path not in self.held:
                self._agreed[key] = f"{base} {stamp}"
        return missing + len(self.unsent.keys() - self.held.keys())

    def _read(self, path: str, base: str) -> str:
        try:
            topic = self.scope.read(path)
        except (OSError, UserError):
            self.held[path] = "it cannot be read, is not UTF-8, or is over 1 MiB"
            return base
        if topic is None:
            return ""
        if (version := blob_id(topic.data)) != base:
            self.unsent[path] = topic
            if find_secrets(f"{path}\n{topic.text}"):
                self.held[path] = "it looks like it holds a credential"
            elif any(topic_faults.merge_markers(topic)):
                self.held[path] = "it has merge markers"
            elif not can_sync(path):
                self.held[path] = "its name is too long, or has a backslash"
        return version

    def _new_uses(self) -> dict[str, int]:
        """Or another machine's sweep would archive what only this one needs."""
        uses = usage.load(self.scope).items()
        days = {key_of(name): int(when // DAY) for name, (_, when) in uses if self.base(name)}
        due = sync_state.REPORT_USE_EVERY
        return {key: day for key, day in days.items() if day >= self._used.get(key, 0) + due}

    def is_idle(self, head: str) -> bool:
        is_quiet = not (self.scan() or self._purged or self._pushing or self._new_uses())
        return is_quiet and self.head == head and self._is_settled

    def compare_with(self, layout: Layout) -> None:
        """Read this scope's folder at one commit of the remote."""
        # We were stopped in a push, which may have gone through.
        if self._pushing and layout.remote.descends(layout.head, self._pushing["head"]):
            self._take_up_push()
            self.scan()
        self._pushing = {}
        folder = layout.folder_of(self.identity, self.folder)
        if folder != self.folder:
            self._load({"folder": folder})
            self.scan()
        self._mark_purged()
        self.follows = layout.remote.descends(layout.head, self.head)
        self._used = layout.used_in(folder)
        self.remote, self.remote_forgotten = layout.files_in(folder), layout.forgotten_in(folder)

    def paths(self) -> list[str]:
        """Those on either side that look like a topic's."""
        found = self.local.keys() | self.remote.keys()
        return sorted(path for path in found if path.endswith(".md"))

    def gone_from_both(self) -> set[str]:
        """The last versions of the paths that neither side has any more."""
        return {self._agreed[key][:40] for key in self._agreed.keys() - map(key_of, self.paths())}

    def purged_and_moved(self, forgot: dict[str, set[str]]) -> set[str]:
        """The versions that one side has purged, and the other no longer has under their name."""
        purged = {v for key in forgot.keys() - self._agreed.keys() for v in forgot[key]}
        return purged and purged & self.gone_from_both()

    def has_synced(self, head: str) -> None:
        """Record that all of this commit has been written to the disk."""
        self.head, self._is_settled = head, False
        self.forgotten |= self.remote_forgotten
        keys = set(map(key_of, self.paths()))
        self._agreed = {key: value for key, value in self._agreed.items() if key in keys}
        self.save()
        if self._purged:
            sync_state.note_purges_sent(self.scope, self._purged)
        self._purged = []

    def outgoing(self) -> dict[str, bytes | None]:
        """By path in the scope."""
        self.scan()
        writes: dict[str, bytes | None] = {}
        folders = {folder for path in self.remote for folder in folders_of(path)}
        for path, topic in self.unsent.items():
            if path in folders or any(folder in self.remote for folder in folders_of(path)):
                self.held[path] = "the remote has a folder and a file of one name"
            if path not in self.held and path not in self.refused:
                writes[path] = topic.data
        for path in self.remote.keys() - self.local.keys() - self.refused.keys():
            if self.base(path) and self._is_gone(path):
                writes[path] = None
        lines = self.forgotten | self._removals(writes)
        if lines != self.remote_forgotten:
            writes[FORGOTTEN] = "".join(f"{line}\n" for line in sorted(lines)).encode()
        if new := self._new_uses():
            used = sorted(item for item in {**self._used, **new}.items() if item[0] in self._agreed)
            writes[USED] = "".join(f"{key} {day}\n" for key, day in used).encode()
        self._is_settled = not (writes or self.refused)
        return writes

    def _is_gone(self, path: str) -> bool:
        """A folder that cannot be listed hides its topics too."""
        try:
            os.lstat(self.scope.locate(path))
        except (FileNotFoundError, NotADirectoryError):
            return os.path.isdir(self.scope.directory)
        except (OSError, UserError):
            pass
        self.held[path] = "it cannot be read"
        return False

    def _removals(self, writes: dict[str, bytes | None]) -> set[str]:
        return {f"{key_of(p)} {self.base(p)}" for p, data in writes.items() if data is None}

    def will_push(self, commit: str, writes: dict[str, bytes | None]) -> None:
        agreed = {
            key_of(path): "" if data is None else f"{blob_id(data)} {self._stamps[path]}"
            for path, data in writes.items()
            if path not in (FORGOTTEN, USED)
        }
        self._pushing = self._as_record(commit, agreed, self._removals(writes))
        self.save()

    def has_pushed(self) -> None:
        self._take_up_push()
        self._is_settled = not self.refused
        self.save()

    def _take_up_push(self) -> None:
        pushed, self._pushing = self._pushing, {}
        self.head = pushed["head"]
        self.forgotten.update(pushed["forgotten"])
        agreed = {**self._agreed, **pushed["agreed"]}
        self._agreed = {key: value for key, value in agreed.items() if value}

    def listed(self, reasons: dict[str, str]) -> Iterator[Skipped]:
        for path, reason in sorted(reasons.items()):
            name = "".join(c if c.isprintable() else "?" for c in f"{self.scope.name}/{path}")
            yield Skipped(redact(name)[:200], reason)


def folders_of(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
