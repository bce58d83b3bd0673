"""What lies where in the remote. It is a stored format, and docs/formats.md describes it.

Any file that this version does not know is left as it is.
"""

from __future__ import annotations

import json
import os
import re
from typing import Any, NamedTuple

from muse_memory.record import parse_json
from muse_memory.store import names
from muse_memory.store.sync_state import key_of as key_of
from muse_memory.store.topic import LARGEST_TOPIC
from muse_memory.sync.git_process import SyncError
from muse_memory.sync.remote import Blob, Remote

FORMAT = 1
MARKER, PROJECT, FORGOTTEN = "muse-memory.json", "project.json", "forgotten.txt"
GLOBAL_FOLDER = "global/"
_LARGEST_LIST = 32 * LARGEST_TOPIC
_LONGEST_PART, _LONGEST_PATH = 200, 600  # bytes, with room for "-conflict" and the scope's folder


class Identity(NamedTuple):
    origin: str
    commits: list[str]


def identity_of(record: dict[str, Any]) -> Identity | None:
    """An origin that is a path on this machine says nothing about another, so it is left out."""
    origin = record.get("origin", "")
    origin = "" if os.path.isabs(origin) or origin.startswith((".", "~")) else origin
    commits = record.get("commits", [])
    return Identity(origin, commits) if origin or commits else None


def purge_key(name_key: str) -> str:
    """Marks a topic, on whichever shelf, as purged. No path has this key."""
    return key_of(f"\0purged {name_key}")


def can_sync(path: str) -> bool:
    """Both ends ask, so that no machine sends a name that the others would refuse."""
    if not path.isprintable() or "\\" in path or len(path.encode()) > _LONGEST_PATH:
        return False
    return all(len(part.encode()) <= _LONGEST_PART for part in path.split("/"))


class Layout:
    """One commit of the remote, and the `writes` that its own records need."""

    def __init__(self, remote: Remote, head: str) -> None:
        self._remote, self._tree = remote, remote.tree(head)
        self.writes: dict[str, bytes | None] = {}
        records = [path for path in self._tree if re.fullmatch(rf"projects/[\w-]+/{PROJECT}", path)]
        self._load([MARKER, *records], LARGEST_TOPIC)
        self._projects = {
            path.removesuffix(PROJECT): record
            for path in sorted(records)
            if (record := parse_json(self._read(path), origins=list, commits=list))
        }
        found = parse_json(self._read(MARKER), format=int).get("format")
        if found is None:
            self.writes[MARKER] = _readable({"format": FORMAT})
        elif found > FORMAT:
            raise SyncError("a newer muse-memory wrote the remote", "upgrade this one")

    def _load(self, paths: list[str], largest: int) -> None:
        blobs = filter(None, map(self._tree.get, paths))
        self._remote.load(blob.id for blob in blobs if blob.is_file and blob.size <= largest)

    def _read(self, path: str) -> bytes:
        return (self._remote.blob(self._tree[path].id) if path in self._tree else None) or b""

    def folder_of(self, identity: Identity | None, so_far: str = "") -> str:
        """A project's folder, which learns any origin or first commit that is new to it.

        Projects begin from starters: where origins differ, a commit counts only in its folder `so_far`.
        """
        if identity is None:
            return GLOBAL_FOLDER
        origin, commits = identity
        known = self._projects.items()
        matching = [folder for folder, record in known if origin and origin in record["origins"]]
        related = [f for f, record in known if any(c in record["commits"] for c in commits)]
        matching += [folder for folder in related if folder == so_far]
        matching += [f for f in related if not (origin and self._projects[f]["origins"])]
        label = names.slug(origin.rpartition("/")[2] or "project")
        folder = (
            matching[0] if matching else f"projects/{label}-{key_of(origin or commits[0])[:8]}/"
        )
        record = self._projects.get(folder, {"origins": [], "commits": []})
        fuller = dict(record)
        for field, ours in (("origins", [origin]), ("commits", commits)):
            fuller[field] = record[field] + [
                one for one in ours if one and one not in record[field]
            ]
        if fuller != record:
            self._projects[folder] = fuller
            self.writes[folder + PROJECT] = _readable(fuller)
        return folder

    def files_in(self, folder: str) -> dict[str, Blob]:
        return {p[len(folder) :]: blob for p, blob in self._tree.items() if p.startswith(folder)}

    def forgotten_in(self, folder: str) -> set[str]:
        """A line for each version that was taken away: its path's key, and its blob's id."""
        self._load([folder + FORGOTTEN], _LARGEST_LIST)
        text = self._read(folder + FORGOTTEN).decode("ascii", "replace")
        return set(re.findall(r"(?m)^[0-9a-f]{16} [0-9a-f]{40}", text))


def _readable(document: object) -> bytes:
    return json.dumps(document, indent=2).encode() + b"\n"
