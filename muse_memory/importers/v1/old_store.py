"""Reading a store that 1.1.0 wrote, and telling which directory it was for. Nothing here writes."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from typing import Any

from muse_memory.importers.v1 import stores
from muse_memory.record import parse_json, parsed
from muse_memory.redaction import redact
from muse_memory.store import files, locations
from muse_memory.store.files import opening_of
from muse_memory.store.scope import ARCHIVE, LARGEST_TOPIC, LIVE, TRASH, walk
from muse_memory.store.times import as_timestamp, parse_time
from muse_memory.store.topic import Topic
from muse_memory.text import NotUtf8Error, boolean, decode, encodable, is_utf8

LARGEST_SIDECAR = 16 * 1024 * 1024
MOST_FOLDERS_SEARCHED = 5000


class OldStore:
    """`problems` gathers a line for each thing that could not be read."""

    def __init__(self, directory: str) -> None:
        self.directory = directory
        self.problems: list[str] = []
        meta = parsed(self._sidecar(stores.META).strip() or b"{}")
        if not isinstance(meta, dict):
            meta = {}
            self.problems.append(f"{stores.META} is damaged, so pins and use counts are missing")
        self._meta = {key: entry for key, entry in meta.items() if isinstance(entry, dict)}

    def topics(self) -> Iterator[tuple[str, str, Topic]]:
        """(today's shelf, name, topic), live ones first. A topic's path is its sidecar key."""
        for shelf, folder in ((LIVE, ""), (ARCHIVE, "archive/"), (TRASH, ".trash/")):
            directory = os.path.join(self.directory, folder[:-1])
            if folder and os.path.islink(directory):
                continue
            found: dict[str, int] = {}
            walk(directory, "", found)
            for name in sorted(n for n in found if shelf or not n.startswith("archive/")):
                if topic := self._read(folder + name):
                    yield shelf, name, topic

    def _read(self, key: str) -> Topic | None:
        path = os.path.join(self.directory, key)
        try:
            data = files.read_bytes(path, LARGEST_TOPIC + 1) or b""
            if len(data) > LARGEST_TOPIC:
                self.problems.append(f"{key} is over 1 MiB")
            elif not is_utf8(data):
                self.problems.append(str(NotUtf8Error(key)))
            else:
                return Topic(key, data, os.path.getmtime(path))
        except OSError:
            self.problems.append(f"{key} cannot be read")
        return None

    def with_metadata(self, topic: Topic) -> Topic:
        """The topic with its entry in the sidecar as frontmatter."""
        entry = self._meta.get(topic.path)
        if not entry:
            return topic
        fields: dict[str, object] = {
            field: _clean(entry[field])
            for field in ("title", "source", "supersedes", "superseded_by")
            if isinstance(entry.get(field), str) and entry[field]
        }
        # 1.1.0's unquoted titles are often not YAML; writing one again quotes it.
        fields.setdefault("title", topic.field("title"))
        tags = entry.get("tags", topic.tags)
        fields["tags"] = list(map(_clean, tags)) if isinstance(tags, list) else topic.tags
        if importance := number(entry.get("importance")):
            fields["importance"] = min(5, max(1, int(importance)))
        for field in ("created", "updated", "expires"):
            if moment := parse_time(str(entry.get(field))):
                fields[field] = as_timestamp(moment)
        fields.setdefault("updated", topic.field("updated") or as_timestamp(topic.modified))
        if "pinned" in entry:
            fields["pinned"] = boolean(entry["pinned"]) or None
        if topic.field("updated"):  # 1.1.0 never wrote that, so what the file says is newer
            if fields.get("created") in (None, topic.field("created")):
                return topic  # converted already
            fields = {k: v for k, v in fields.items() if k == "created" or k not in topic.fields}
        return topic.with_fields(**fields)

    def uses(self) -> dict[str, list[float]]:
        """[count, last use] by sidecar key, with the recalls that had not been counted yet."""
        uses = {
            key: [int(number(entry.get("access_count"))), number(entry.get("accessed"))]
            for key, entry in self._meta.items()
        }
        for line in self._lines(stores.ACCESS):
            count, last = uses.get(str(line.get("file")), [0, 0])
            uses[str(line.get("file"))] = [count + 1, max(last, number(line.get("ts")))]
        return {key: use for key, use in uses.items() if use[0]}

    def pending(self) -> list[dict[str, Any]]:
        return [line for line in self._lines(stores.PENDING, text=str) if line["text"].strip()]

    def _sidecar(self, name: str) -> bytes:
        path = os.path.join(self.directory, name)
        return b"" if os.path.islink(path) else decode(opening_of(path, LARGEST_SIDECAR)).encode()

    def _lines(self, name: str, **shape: type) -> list[dict[str, Any]]:
        lines = self._sidecar(name).split(b"\n")
        return [found for line in lines if (found := parse_json(line, **shape))]


def _clean(value: object) -> str:
    return redact(encodable(str(value)[:1000]))


def number(value: object) -> float:
    """0 for anything but a plausible count or time."""
    try:
        found = float(str(value))
    except ValueError:
        return 0
    return found if 0 < found < 1e10 else 0


def directory_of(store: str, likely: list[str]) -> str | None:
    """The working directory that a project's store was for, if that can be told.

    /a/b-c and /a/b/c have one stem, so the hash decides. A hash of a kind that we cannot compute
    is trusted as 1.1.0 trusted it, but only if a single directory has the stem.
    """
    digest, stem = store.rpartition("-")[2], stores.stem_of_store(store)

    def is_named(path: str) -> bool:
        ours = hashlib.sha256(path.encode("utf-8", "replace")).hexdigest()[:12]
        return digest in (ours, locations.muse_hash(path))

    if found := next(filter(is_named, likely), None):
        return found
    alike = list(_with_stem(stem, os.path.splitdrive(likely[0])[0] + os.sep))
    is_uncut = len(stem) < stores.LONGEST_STEM - 1
    unique = len(alike) == 1 and is_uncut and not stores.was_named_by_plugin(store)
    return next(filter(is_named, alike), alike[0] if unique else None)


def _with_stem(stem: str, top: str) -> Iterator[str]:
    """Only folders whose paths begin the stem are opened."""
    folders = [top]
    for folder in folders:  # grows as we go
        if stores.stem(folder) == stem:
            yield folder
        try:
            with os.scandir(folder) as entries:
                below = [e.path for e in entries if e.is_dir(follow_symlinks=False)]
        except OSError:
            continue
        if len(folders) < MOST_FOLDERS_SEARCHED:
            folders += [path for path in below if stem.startswith(stores.stem(path))]
