"""The scopes that reach beyond one project: a named folder's, and each subagent's notebook.

Their directories are all the record there is of them.
"""

from __future__ import annotations

import os

from muse_memory.config import AGENT, FOLDER
from muse_memory.errors import UsageError
from muse_memory.store import files
from muse_memory.store.locations import memory_path
from muse_memory.store.scope import Scope


def folder(directory: str) -> Scope:
    """The scope of all projects under this resolved path."""
    mark = files.fingerprint(directory)
    name = f"{_file_name(os.path.basename(directory))}-{mark}"
    return Scope(FOLDER, memory_path("folders", name), f"folder-{mark}")


def folders_above(root: str) -> list[Scope]:
    """Those that the user has named, nearest first."""
    named, found = files.names_in(memory_path("folders")), []
    while named:
        if os.path.basename((scope := folder(root)).directory) in named:
            found.append(scope)
        if root == os.path.dirname(root):
            break
        root = os.path.dirname(root)
    return found


def notebook(agent: str) -> Scope:
    name = _file_name(agent)
    if not name:
        raise UsageError(f"name the subagent, as in {AGENT}:reviewer")
    # The suffix keeps a name such as `con` usable on Windows.
    return Scope(f"{AGENT}:{name}", memory_path("agents", f"{name}-notes"), f"agent-{name}")


def notebooks() -> list[Scope]:
    names = (name[:-6] for name in files.names_in(memory_path("agents")) if name.endswith("-notes"))
    return [notebook(name) for name in sorted(names) if name and name == _file_name(name)]


def _file_name(name: str) -> str:
    return "-".join("".join(c if c.isalnum() else " " for c in name.lower()[:50]).split())
