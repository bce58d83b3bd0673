"""Muse Code keeps a copy of a plugin, pinned by its digest. Written from its published contract."""

from __future__ import annotations

from pathlib import Path

from muse_memory.hosts.install.common import (
    MARKETPLACE,
    PLUGIN,
    SELECTOR,
    Installation,
    Step,
    newest_version,
)
from muse_memory.store import locations


def installation() -> Installation:
    cache = Path(locations.data_directory(), "plugins", "cache")
    version = newest_version(cache.glob(f"*/{PLUGIN}/*/package/.muse-plugin/plugin.json"))
    return Installation(bool(version), version)


def install_steps(folder: str) -> list[Step]:
    # Muse does not document where it lists marketplaces, so one sequence serves a first install
    # and an upgrade. `plugins update` would not follow a refreshed catalog.
    return [
        Step(("plugins", "marketplace", "add", MARKETPLACE, folder), optional=True),
        Step(("plugins", "marketplace", "update", MARKETPLACE), optional=True),
        Step(("plugins", "remove", PLUGIN), optional=True),
        Step(("plugins", "install", SELECTOR)),
        Step(("plugins", "enable", PLUGIN)),
    ]


def uninstall_steps() -> list[Step]:
    if not installation().installed:
        return []
    return [
        Step(("plugins", "remove", PLUGIN)),
        Step(("plugins", "marketplace", "remove", MARKETPLACE), optional=True),
    ]


def to_start_hooks() -> list[str]:
    return [
        f"Run: muse plugins approve {PLUGIN} (hooks and tools are off until then, and again after each upgrade)",
        "Start a new session.",
    ]


def tips() -> list[str]:
    return ["Muse asks before each memory tool that writes."]
