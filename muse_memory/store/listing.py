"""Which files under a directory are topics, and whether each has changed."""

from __future__ import annotations

import os
import zlib

OVERVIEW = "MEMORY.md"
DEEPEST_FOLDER = 12
SIDECARS = (".memory-meta.json", ".pending.jsonl")


def has_sidecars(directory: str) -> bool:
    """Whether 1.1.0 kept a store there."""
    return any(os.path.isfile(os.path.join(directory, name)) for name in SIDECARS)


def stamp_of(status: os.stat_result) -> int:
    """Differs after any edit, even one that keeps the size and puts the old time back."""
    return (status.st_mtime_ns + 3 * status.st_ctime_ns + status.st_size) & 0x7FFFFFFFFFFFFFFF


def stamp_at(path: str) -> int:
    """0 if nothing is there."""
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return 0


def signature_of(stamps: dict[str, int]) -> int:
    """A sum over the files, so that one can be added or taken out without listing the rest."""
    return sum(stamps.values()) + (sum(map(zlib.crc32, map(str.encode, stamps))) << 96)


def is_topic_name(name: str) -> bool:
    return name.endswith(".md") and name.lower() != OVERVIEW.lower()


def walk(directory: str, prefix: str, found: dict[str, int]) -> None:
    """Add the stamp of each topic to `found`. This loop is most of what a large store costs."""
    try:
        # Through a descriptor, the system does not resolve the whole path again for each file.
        place = os.open(directory, os.O_DIRECTORY) if os.scandir in os.supports_fd else directory
    except OSError:
        return
    try:
        for entry in os.scandir(place):
            name = entry.name
            if name[0] == "." or not name.isprintable():
                continue
            if name.endswith(".md") and entry.is_file(follow_symlinks=False):
                if prefix or name.lower() != "memory.md":
                    try:
                        found[prefix + name] = stamp_of(entry.stat())
                    except OSError:
                        continue  # removed while we were looking
            elif entry.is_dir(follow_symlinks=False) and _depth(prefix) < DEEPEST_FOLDER - 1:
                walk(os.path.join(directory, name), f"{prefix}{name}/", found)
    except OSError:
        pass  # absent or unreadable
    finally:
        if isinstance(place, int):
            os.close(place)


def folder_stamps(directory: str) -> dict[str, int]:
    stamps = {".": stamp_at(directory)}
    for parent, folders, _ in os.walk(directory):  # each is stamped before it is listed
        folders[:] = [name for name in folders if name[0] != "." or name == ".archive"]
        paths = (os.path.join(parent, name) for name in folders)
        stamps.update({os.path.relpath(path, directory): stamp_at(path) for path in paths})
    return stamps


def are_unchanged(directory: str, stamps: dict[str, int]) -> bool:
    return all(stamp_at(f"{directory}/{path}") == stamp for path, stamp in stamps.items())


def _depth(prefix: str) -> int:
    return prefix.count("/") - prefix.startswith(".")  # a shelf does not count
