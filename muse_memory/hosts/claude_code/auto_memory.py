"""Where Claude Code keeps its auto memory for a project."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from muse_memory.hosts.claude_code import HOST
from muse_memory.hosts.event import text_at
from muse_memory.hosts.installer import IsOurs, read_json
from muse_memory.hosts.transcript import start_directory
from muse_memory.store import files, git
from muse_memory.store.scope import OVERVIEW

SESSIONS_READ = 20  # the latest, in each folder
LABEL = f"{HOST.label} auto memory"
_FOR_ALL = f"{LABEL}, shared with other projects"
_LOCAL_SETTINGS = ".claude/settings.local.json"


def folders(root: str, is_ours: IsOurs) -> Iterator[tuple[str, str]]:
    """(folder, label) for the project at `root`."""
    home = Path(HOST.home())
    # A repository may not name a path, so only settings that it has not committed count.
    own = _configured(Path(root, _LOCAL_SETTINGS))
    if own and os.path.isfile(os.path.join(own, OVERVIEW)) and not _may_be_committed(root):
        yield own, LABEL
    elif everywhere := _configured(home / "settings.json"):
        yield everywhere, _FOR_ALL
    projects, encoded = home / "projects", re.sub("[^A-Za-z0-9]", "-", root)
    names = files.names_in(str(projects))
    for name in (name for name in names if os.path.isdir(projects / name / "memory")):
        starts = _starts(projects / name)
        if not starts and name == encoded:
            # Memory is filed under the repository, and a transcript under where it started.
            inner = (other for other in names if other.startswith(f"{encoded}-"))
            starts = set(filter(is_ours, (s for other in inner for s in _starts(projects / other))))
        if any(map(is_ours, starts)):
            yield str(projects / name / "memory"), LABEL if all(map(is_ours, starts)) else _FOR_ALL


def _configured(settings: Path) -> str:
    value = text_at(read_json(settings), "autoMemoryDirectory")
    folder = "" if "\0" in value else os.path.expanduser(value)
    return folder if os.path.isabs(folder) else ""


def _may_be_committed(root: str) -> bool:
    if os.path.islink(os.path.join(root, ".claude")):
        return True
    return bool(git.find_checkout(root)) and git.ask(root, "ls-files", _LOCAL_SETTINGS) != ""


def _starts(folder: Path) -> set[str]:
    latest = sorted(map(str, folder.glob("*.jsonl")), key=files.age)[:SESSIONS_READ]
    return {start for path in latest if (start := start_directory(HOST, path))}
