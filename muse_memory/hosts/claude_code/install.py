"""Claude Code runs a plugin from a folder in place, so new files there are the upgrade."""

from __future__ import annotations

from pathlib import Path

from muse_memory.hosts.claude_code import HOST, auto_memory
from muse_memory.hosts.event import BY_HAND, Json, at, text_at
from muse_memory.hosts.installer import PLUGIN, SELECTOR, Installation, Installer, Step, read_json
from muse_memory.hosts.manifests import (
    ABOUT,
    DESCRIPTION,
    EXAMPLE_ROOT,
    before_tools,
    hooks,
    server,
    without_shell,
)


def _hooks(root: str, our_prefix: str) -> Json:
    heard = (*HOST.shell_tools, *HOST.read_tools, *HOST.edit_tools, *HOST.web_tools, "mcp__.*")
    matchers = {
        "PreToolUse": before_tools(HOST, our_prefix),  # approval is given there too
        "PostToolUse": f"^({'|'.join(heard)})$",
    }
    return hooks(HOST, root, without_shell, matchers, left_out="PermissionRequest")


def _setting(file: str, *keys: str) -> object:
    return at(read_json(Path(HOST.home(), file)), *keys)


class ClaudeCodeInstaller(Installer):
    memory_form = "claude"

    def to_enable(self) -> str:
        return f"Run: claude plugin enable {SELECTOR}"

    def manifests(self) -> Json:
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
                "name": PLUGIN,
                "description": DESCRIPTION,
                "owner": owner,
                "plugins": [{"name": PLUGIN, "source": "./"}],
            },
        }

    def repository_files(self) -> Json:
        return {
            "examples/claude-code/settings.json": _hooks(EXAMPLE_ROOT, BY_HAND),
            "examples/claude-code/mcp.json": {"mcpServers": {"memory": server(EXAMPLE_ROOT)}},
        }

    def installation(self) -> Installation:
        entries = _setting("plugins/installed_plugins.json", "plugins", SELECTOR)
        if not (entries and isinstance(entries, list)):
            return Installation(False)
        enabled = _setting("settings.json", "enabledPlugins", SELECTOR) is not False
        return Installation(True, text_at(entries[0], "version"), enabled)

    def install_steps(self, folder: str) -> list[Step]:
        add = Step(("plugin", "marketplace", "add", folder))  # again, it changes the source
        update = [Step(("plugin", "update", SELECTOR))] if self.installation().installed else []
        return [add, Step(("plugin", "install", SELECTOR)), *update]

    def uninstall_steps(self) -> list[Step]:
        steps = []
        if self.installation().installed:
            # It fails for a plugin installed in one project only, which the next step removes.
            steps.append(Step(("plugin", "uninstall", SELECTOR), optional=True))
        if steps or _setting("plugins/known_marketplaces.json", PLUGIN):
            steps.append(Step(("plugin", "marketplace", "remove", PLUGIN)))
        return steps

    memory_folders = staticmethod(auto_memory.folders)


INSTALLER = ClaudeCodeInstaller()
