"""Which files under a directory are topics, and whether each has changed."""

from __future__ import annotations

import os

OVERVIEW = "MEMORY.md"
DEEPEST_FOLDER = 12


def stamp_of(status: os.stat_result) -> int:
    """Differs after any edit, even one that keeps the size and puts the old time back."""
    return (status.st_mtime_ns + 3 * status.st_ctime_ns + status.st_size) & 0x7FFFFFFFFFFFFFFF


def is_topic_name(name: str) -> bool:
    return name.endswith(".md") and name.lower() != OVERVIEW.lower()


def walk(directory: str, prefix: str, found: dict[str, int]) -> None:
    try:
        entries = list(os.scandir(directory))
    except OSError:
        return
    for entry in entries:
        name = entry.name
        if name[0] == "." or not name.isprintable():
            continue
        try:
            if entry.is_file(follow_symlinks=False):
                if is_topic_name(prefix + name):
                    found[prefix + name] = stamp_of(entry.stat())
            elif entry.is_dir(follow_symlinks=False) and prefix.count("/") < DEEPEST_FOLDER - 1:
                walk(entry.path, f"{prefix}{name}/", found)
        except OSError:
            continue  # removed while we were looking
