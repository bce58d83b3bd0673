"""Claude Code runs a plugin from a folder in place, so new files there are the upgrade."""

from __future__ import annotations

from pathlib import Path

from muse_memory.hosts import claude_code
from muse_memory.hosts.event import at, text_at
from muse_memory.hosts.install.common import (
    MARKETPLACE,
    SELECTOR,
    Installation,
    Step,
    read_json,
)


def _home() -> Path:
    return Path(claude_code.home())


def installation() -> Installation:
    entries = at(read_json(_home() / "plugins" / "installed_plugins.json"), "plugins", SELECTOR)
    if not (entries and isinstance(entries, list)):
        return Installation(False)
    enabled = at(read_json(_home() / "settings.json"), "enabledPlugins", SELECTOR) is not False
    return Installation(True, text_at(entries[0], "version"), enabled)


def install_steps(folder: str) -> list[Step]:
    # Adding a marketplace again points it at the new source.
    steps = [Step(("plugin", "marketplace", "add", folder)), Step(("plugin", "install", SELECTOR))]
    if installation().installed:
        steps.append(Step(("plugin", "update", SELECTOR)))
    return steps


def uninstall_steps() -> list[Step]:
    steps = []
    if installation().installed:
        # It fails for a plugin installed in one project only, which the next step removes.
        steps.append(Step(("plugin", "uninstall", SELECTOR), optional=True))
    if steps or at(read_json(_home() / "plugins" / "known_marketplaces.json"), MARKETPLACE):
        steps.append(Step(("plugin", "marketplace", "remove", MARKETPLACE)))
    return steps


def to_start_hooks() -> list[str]:
    enable = f"The plugin is switched off. Run: claude plugin enable {SELECTOR}"
    return [*([] if installation().enabled else [enable]), "Start a new session."]


def tips() -> list[str]:
    return []
