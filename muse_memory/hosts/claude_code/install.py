"""Claude Code runs a plugin from a folder in place, so new files there are the upgrade."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from muse_memory.hosts.claude_code import HOST, auto_memory, home
from muse_memory.hosts.event import BY_HAND, at, text_at
from muse_memory.hosts.installer import (
    MARKETPLACE,
    PLUGIN,
    SELECTOR,
    Installation,
    Installer,
    Step,
    read_json,
)
from muse_memory.hosts.manifests import (
    ABOUT,
    DESCRIPTION,
    EXAMPLE_ROOT,
    before_tools,
    hooks,
    server,
    without_shell,
)


def _hooks(root: str, our_prefix: str) -> dict[str, object]:
    matchers = {"PreToolUse": before_tools(HOST, our_prefix)}  # approval is given there too
    return hooks(HOST, root, without_shell, matchers, left_out="PermissionRequest")


class ClaudeCodeInstaller(Installer):
    def manifests(self) -> dict[str, object]:
        root, owner = "${CLAUDE_PLUGIN_ROOT}", {"name": "The muse-memory maintainers"}
        return {
            ".claude-plugin/plugin.json": {
                **ABOUT,
                "author": owner,
                "license": "MIT",
                "hooks": "./.claude-plugin/hooks.json",
                "mcpServers": {"memory": server(root)},
            },
            ".claude-plugin/hooks.json": _hooks(root, HOST.our_prefixes[0]),
            ".claude-plugin/marketplace.json": {
                "name": MARKETPLACE,
                "description": DESCRIPTION,
                "owner": owner,
                "plugins": [{"name": PLUGIN, "source": "./"}],
            },
        }

    def examples(self) -> dict[str, object]:
        return {
            "settings.json": _hooks(EXAMPLE_ROOT, BY_HAND),
            "mcp.json": {"mcpServers": {"memory": server(EXAMPLE_ROOT)}},
        }

    def installation(self) -> Installation:
        entries = at(
            read_json(Path(home(), "plugins", "installed_plugins.json")), "plugins", SELECTOR
        )
        if not (entries and isinstance(entries, list)):
            return Installation(False)
        enabled = (
            at(read_json(Path(home(), "settings.json")), "enabledPlugins", SELECTOR) is not False
        )
        return Installation(True, text_at(entries[0], "version"), enabled)

    def install_steps(self, folder: str) -> list[Step]:
        # Adding a marketplace again points it at the new source.
        steps = [
            Step(("plugin", "marketplace", "add", folder)),
            Step(("plugin", "install", SELECTOR)),
        ]
        if self.installation().installed:
            steps.append(Step(("plugin", "update", SELECTOR)))
        return steps

    def uninstall_steps(self) -> list[Step]:
        steps = []
        if self.installation().installed:
            # It fails for a plugin installed in one project only, which the next step removes.
            steps.append(Step(("plugin", "uninstall", SELECTOR), optional=True))
        if steps or at(read_json(Path(home(), "plugins", "known_marketplaces.json")), MARKETPLACE):
            steps.append(Step(("plugin", "marketplace", "remove", MARKETPLACE)))
        return steps

    def to_start_hooks(self) -> list[str]:
        enable = f"The plugin is switched off. Run: claude plugin enable {SELECTOR}"
        return [*([] if self.installation().enabled else [enable]), "Start a new session."]

    def memory_folders(
        self, root: str, is_ours: Callable[[str], bool]
    ) -> Iterable[tuple[str, str]]:
        return auto_memory.folders(root, is_ours)


INSTALLER = ClaudeCodeInstaller()
