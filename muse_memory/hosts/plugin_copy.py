"""The clean copy of the plugin that hosts install from.

A checkout will not do: Muse refuses a folder with a symlink in it, as any `.venv` has, Codex copies
all of it, and Claude Code would run it in place, edits and all.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from muse_memory.errors import UserError
from muse_memory.hosts.manifests import generated
from muse_memory.store import files, locations

# Beside the Python package and the manifests. pyproject.toml puts the same into a wheel.
PARTS = ("LICENSE", "README.md", "commands", "config", "hooks", "mcp", "skills")
_LEFT_OUT = ("__pycache__", "_plugin", ".pyc", "~")


def folder() -> str:
    return locations.state_path("plugin")


def contents() -> dict[str, bytes]:
    """The files of the plugin that is running, by their path within it."""
    source = Path(locations.plugin_files())
    found = dict(_files(Path(__file__).parents[1], "muse_memory"))
    for part in PARTS:
        if not (source / part).exists():
            raise UserError(f"{source / part} is missing; reinstall muse-memory, then try again")
        found.update(_files(source / part, part))
    left_out = generated(for_repository=True)
    return {**{name: found[name] for name in found if name not in left_out}, **generated()}


def _files(path: Path, name: str) -> Iterator[tuple[str, bytes]]:
    if path.is_file():
        yield name, path.read_bytes()
    elif path.is_dir():
        for child in path.iterdir():
            if not (child.name.startswith(".") or child.name.endswith(_LEFT_OUT)):
                yield from _files(child, f"{name}/{child.name}")


def write_copy(plugin: dict[str, bytes], target: str) -> None:
    """Build the copy aside and swap it in, since a running Claude Code reads from it."""
    fresh, old = f"{target}.new", f"{target}.old"
    for leftover in (fresh, old):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        for name, data in plugin.items():
            files.create(os.path.join(fresh, *name.split("/")), data)
        if os.path.lexists(target):
            files.replace(target, old)
        files.replace(fresh, target)
    finally:
        if os.path.lexists(old) and not os.path.lexists(target):
            files.replace(old, target)
        for leftover in (fresh, old):
            shutil.rmtree(leftover, ignore_errors=True)
