"""Codex copies a plugin into its cache, afresh on every `plugin add`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from muse_memory.hosts import manifests
from muse_memory.hosts.codex import HOST
from muse_memory.hosts.event import BY_HAND, Json
from muse_memory.hosts.installer import (
    PLUGIN,
    SELECTOR,
    Installation,
    Installer,
    IsOurs,
    Step,
    newest_version,
)
from muse_memory.hosts.manifests import ABOUT, EXAMPLE_ROOT, before_tools, hooks, server, toml_rows
from muse_memory.store import files

_FORGET_MARKETPLACE = Step(("plugin", "marketplace", "remove", PLUGIN))
_SERVER_OPTIONS = {
    "env_vars": ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"],
    "omit_tools_from": ["deferred"],
}


def _hooks(root: str) -> Json:
    matchers = {
        "PreToolUse": before_tools(HOST, BY_HAND),
        "PermissionRequest": f"^{BY_HAND}memory_.*",
    }
    return hooks(HOST, root, manifests.through_shell, matchers, left_out="PostToolUseFailure")


def _table(group: str, name: str) -> str:
    """A table of config.toml as Codex writes it, or "". Python 3.9 has no TOML parser."""
    pattern = rf"""(?ms)^\[{group}\.["']?{re.escape(name)}["']?\].*?(?=^\[|\Z)"""
    found = re.search(pattern, files.text_of(Path(HOST.home(), "config.toml")))
    return found.group() if found else ""


def _is_added_from(folder: str) -> bool:
    source = re.search(r"""(?m)^source *= *(["'])(.*)\1""", _table("marketplaces", PLUGIN))
    try:
        return source is not None and os.path.samefile(source[2], folder)
    except (OSError, ValueError):
        return False


class CodexInstaller(Installer):
    last_steps = (
        'Start codex and trust the hooks at "Hooks need review". They are off until then, '
        "and again after each upgrade.",
    )
    tips = ("Codex refuses a plugin's slash commands: for /remember, type muse-memory:remember",)

    def to_enable(self) -> str:
        return f"Set enabled = true for it in {Path(HOST.home(), 'config.toml')}"

    def manifests(self) -> Json:
        return {
            ".codex-plugin/plugin.json": {
                **ABOUT,
                "hooks": "./.codex-plugin/hooks.json",
                # No variable is expanded in a server's arguments.
                "mcpServers": {"memory": {**server("."), "cwd": ".", **_SERVER_OPTIONS}},
            },
            ".codex-plugin/hooks.json": _hooks("${PLUGIN_ROOT}"),
            ".agents/plugins/marketplace.json": {  # Muse reads it too
                "name": PLUGIN,
                "plugins": [{"name": PLUGIN, "source": {"source": "local", "path": "."}}],
            },
        }

    def repository_files(self) -> Json:
        rows = toml_rows({**server(EXAMPLE_ROOT), **_SERVER_OPTIONS})
        return {
            "examples/codex/hooks.json": _hooks(EXAMPLE_ROOT),
            "examples/codex/config.toml": f"[mcp_servers.memory]\n{rows}",
        }

    def memory_folders(self, root: str, is_ours: IsOurs) -> Iterator[tuple[str, str]]:
        """Only what it has consolidated. The other files there are recaps of every project's sessions."""
        label = f"{HOST.label} memory, shared with other projects"
        for folder in ("memories_v2", "memories"):
            for name in ("MEMORY.md", "memory_summary.md"):
                yield os.path.join(HOST.home(), folder, name), label

    def installation(self) -> Installation:
        cache = Path(HOST.home()) / "plugins" / "cache" / PLUGIN / PLUGIN
        version = newest_version(cache.glob("*/.codex-plugin/plugin.json"))
        table = _table("plugins", SELECTOR)
        enabled = not re.search(r"(?m)^enabled *= *false", table)
        return Installation(True, version, enabled) if table else Installation(False)

    def install_steps(self, folder: str) -> list[Step]:
        steps = [Step(("plugin", "marketplace", "add", folder)), Step(("plugin", "add", SELECTOR))]
        if _table("marketplaces", PLUGIN) and not _is_added_from(folder):
            steps.insert(0, _FORGET_MARKETPLACE)  # Codex refuses a second source for one name
        return steps

    def uninstall_steps(self) -> list[Step]:
        steps = [Step(("plugin", "remove", SELECTOR))] if self.installation().installed else []
        return [*steps, _FORGET_MARKETPLACE] if _table("marketplaces", PLUGIN) else steps


INSTALLER = CodexInstaller()
