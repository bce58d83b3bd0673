"""Codex copies a plugin into its cache, afresh on every `plugin add`."""

from __future__ import annotations

import os
import re
from pathlib import Path

from muse_memory.hosts import codex
from muse_memory.hosts.install.common import (
    MARKETPLACE,
    PLUGIN,
    SELECTOR,
    Installation,
    Step,
    newest_version,
    read_text,
)

_FORGET_MARKETPLACE = Step(("plugin", "marketplace", "remove", MARKETPLACE))


def _home() -> Path:
    return Path(codex.home())


def _table(group: str, name: str) -> str:
    """A table of config.toml as Codex writes it, or "". Python 3.9 has no TOML parser."""
    pattern = rf"""(?ms)^\[{group}\.["']?{re.escape(name)}["']?\].*?(?=^\[|\Z)"""
    found = re.search(pattern, read_text(_home() / "config.toml"))
    return found.group() if found else ""


def _is_added_from(folder: str) -> bool:
    source = re.search(r"""(?m)^source *= *(["'])(.*)\1""", _table("marketplaces", MARKETPLACE))
    try:
        return source is not None and os.path.samefile(source[2], folder)
    except (OSError, ValueError):
        return False


def installation() -> Installation:
    cache = _home() / "plugins" / "cache" / MARKETPLACE / PLUGIN
    version = newest_version(cache.glob("*/.codex-plugin/plugin.json"))
    table = _table("plugins", SELECTOR)
    enabled = not re.search(r"(?m)^enabled *= *false", table)
    return Installation(True, version, enabled) if table else Installation(False)


def install_steps(folder: str) -> list[Step]:
    steps = [Step(("plugin", "marketplace", "add", folder)), Step(("plugin", "add", SELECTOR))]
    if _table("marketplaces", MARKETPLACE) and not _is_added_from(folder):
        steps.insert(0, _FORGET_MARKETPLACE)  # Codex refuses a second source for one name
    return steps


def uninstall_steps() -> list[Step]:
    steps = [Step(("plugin", "remove", SELECTOR))] if installation().installed else []
    return [*steps, _FORGET_MARKETPLACE] if _table("marketplaces", MARKETPLACE) else steps


def to_start_hooks() -> list[str]:
    enable = f"The plugin is switched off. Set enabled = true for it in {_home() / 'config.toml'}"
    return [
        *([] if installation().enabled else [enable]),
        'Start codex and trust the hooks at "Hooks need review". They are off until then, '
        "and again after each upgrade.",
    ]


def tips() -> list[str]:
    return ["Codex refuses a plugin's slash commands: for /remember, type muse-memory:remember"]
