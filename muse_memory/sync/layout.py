"""What lies where in the remote. It is a stored format, and docs/formats.md describes it.

Any file that this version does not know is left as it is.
"""

from __future__ import annotations

import json
import os
import re
from typing import NamedTuple

from muse_memory.record import parse_json
from muse_memory.store import names
from muse_memory.store.project_record import ProjectRecord
from muse_memory.store.scope import LARGEST_TOPIC
from muse_memory.store.sync_state import key_of
from muse_memory.sync.git_process import SyncError
from muse_memory.sync.remote import Blob, Remote

FORMAT = 1
MARKER, PROJECT, FORGOTTEN, USED = "muse-memory.json", "project.json", "forgotten.txt", "used.txt"
GLOBAL_FOLDER = "global/"
_LARGEST_LIST = 32 * LARGEST_TOPIC
_LONGEST_PART, _LONGEST_PATH = 200, 600  # bytes, with room for "-conflict" and the scope's folder


class Identity(NamedTuple):
    origin: str
    commits: list[str]


def identity_of(record: ProjectRecord) -> Identity | None:
    """An origin that is a path on this machine says nothing about another, so it is left out."""
    is_local = os.path.isabs(record.origin) or record.origin.startswith((".", "~"))
    origin = "" if is_local else record.origin
    return Identity(origin, record.commits) if origin or record.commits else None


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
        self.remote, self.head, self._tree = remote, head, remote.tree(head)
        self.writes: dict[str, bytes | None] = {}
        records = [path for path in self._tree if re.fullmatch(rf"projects/[\w-]+/{PROJECT}", path)]
        texts = self._read([MARKER, *records], LARGEST_TOPIC)
        self._projects = {
            path.removesuffix(PROJECT): record
            for path in sorted(records)
            if (record := parse_json(texts[path], origins=list, commits=list))
        }
        found = parse_json(texts[MARKER], format=int).get("format")
        if found is None:
            self.writes[MARKER] = _readable({"format": FORMAT})
        elif found > FORMAT:
            raise SyncError("a newer muse-memory wrote the remote", "upgrade this one")

    def _read(self, paths: list[str], largest: int) -> dict[str, bytes]:
        """Empty for one that is missing, too large or no ordinary file."""
        blobs = {path: self._tree[path] for path in paths if path in self._tree}
        ids = {
            path: blob.id for path, blob in blobs.items() if blob.is_file and blob.size <= largest
        }
        self.remote.load(ids.values())
        return {path: self.remote.blobs.get(ids.get(path, ""), b"") for path in paths}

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
        label = names.ascii_slug(origin.rpartition("/")[2] or "project")
        folder = [*matching, f"projects/{label}-{key_of(origin or commits[0])[:8]}/"][0]
        record = self._projects.setdefault(folder, {"origins": [], "commits": []})
        for field, ours in (("origins", [origin]), ("commits", commits)):
            if new := [one for one in ours if one and one not in record[field]]:
                record[field] += new
                self.writes[folder + PROJECT] = _readable(record)
        return folder

    def files_in(self, folder: str) -> dict[str, Blob]:
        return {p[len(folder) :]: blob for p, blob in self._tree.items() if p.startswith(folder)}

    def forgotten_in(self, folder: str) -> set[str]:
        """A line for each version that was taken away: its path's key, and its blob's id."""
        [data] = self._read([folder + FORGOTTEN], _LARGEST_LIST).values()
        return set(re.findall(r"(?m)^[0-9a-f]{16} [0-9a-f]{40}", data.decode("ascii", "replace")))

    def used_in(self, folder: str) -> dict[str, int]:
        """By the key of its path, the day since 1970 on which some machine last reported using a topic."""
        [data] = self._read([folder + USED], _LARGEST_LIST).values()
        found = re.findall(r"(?m)^([0-9a-f]{16}) (\d{1,6})$", data.decode("ascii", "replace"))
        return {key: int(day) for key, day in found}


def _readable(document: object) -> bytes:
    return json.dumps(document, indent=2).encode() + b"\n"
