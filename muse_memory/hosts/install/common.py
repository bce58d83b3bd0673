"""What the hosts' installers share."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from muse_memory.hosts.event import text_at
from muse_memory.text import decode

PLUGIN = MARKETPLACE = "muse-memory"
SELECTOR = f"{PLUGIN}@{MARKETPLACE}"


class Step(NamedTuple):
    """Arguments for the host's program. An optional step may find nothing to do, and fail."""

    args: tuple[str, ...]
    optional: bool = False


class Installation(NamedTuple):
    installed: bool
    version: str = ""
    enabled: bool = True  # False only where the host is known to have switched it off


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError:
        return ""


def read_json(path: Path) -> Any:
    """Unlike our own state, a host's file that does not parse is left where it is."""
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError):
        return None


def newest_version(manifests: Iterable[Path]) -> str:
    newest = max(filter(Path.is_file, manifests), key=os.path.getmtime, default=None)
    return text_at(read_json(newest), "version") if newest else ""
