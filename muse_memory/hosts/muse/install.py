"""Muse Code keeps a copy of a plugin, pinned by its digest. Written from its published contract."""

from __future__ import annotations

from pathlib import Path

from muse_memory.hosts import manifests
from muse_memory.hosts.event import EVENTS, Json
from muse_memory.hosts.installer import (
    PLUGIN,
    SELECTOR,
    Installation,
    Installer,
    Step,
    newest_version,
)
from muse_memory.hosts.manifests import ABOUT, EXAMPLE_ROOT, PYTHON, SKILL, server
from muse_memory.hosts.muse import HOST


class MuseInstaller(Installer):
    last_steps = (
        f"Run: muse plugins approve {PLUGIN} (hooks and tools are off until then, and again after each upgrade)",
        "Start a new session.",
    )
    tips = (
        "If Muse asks before memory_reflect, allow it for good: that is how it learns, and you are shown each save.",
    )

    def manifests(self) -> Json:
        capabilities = {
            "skills": [{"id": "memory", "path": SKILL}],
            "commands": [
                {"id": name, "path": f"commands/{name}.md"} for name in manifests.commands()
            ],
            # Muse takes no matcher, wants a script for each hook, and checks that it is there.
            "hooks": [
                {
                    "id": script.replace("_", "-"),
                    "event": event,
                    "command": [*PYTHON, f"hooks/{script}.py", HOST.name],
                    "timeoutMs": 1000 * timeout,
                }
                for event, (script, _, timeout) in EVENTS.items()
            ],
            "mcpServers": [
                {"id": "memory", "transport": "stdio", "command": [*PYTHON, "mcp/server.py"]}
            ],
            "reminders": [],
        }
        manifest = {
            "schemaVersion": 1,
            **ABOUT,
            "displayName": "Muse Memory",
            "compat": {"source": "native", "manifestDir": ".muse-plugin"},
            "capabilities": capabilities,
        }
        return {".muse-plugin/plugin.json": manifest}

    def repository_files(self) -> Json:
        # Without `optional`, a server that fails to start would abort Muse's run.
        memory = {"transport": "stdio", **server(EXAMPLE_ROOT), "mode": "optional"}
        wired = manifests.hooks(HOST, EXAMPLE_ROOT, manifests.through_shell, {})
        settings = {"schema_version": 1, **wired, "mcpServers": {"memory": memory}}
        return {"examples/muse/settings.json": settings}

    def installation(self) -> Installation:
        cache = Path(HOST.home(), "plugins", "cache")
        version = newest_version(cache.glob(f"*/{PLUGIN}/*/package/.muse-plugin/plugin.json"))
        return Installation(bool(version), version)

    def install_steps(self, folder: str) -> list[Step]:
        # Muse does not document where it lists marketplaces, so one sequence serves a first install
        # and an upgrade. `plugins update` would not follow a refreshed catalog.
        return [
            Step(("plugins", "marketplace", "add", PLUGIN, folder), optional=True),
            Step(("plugins", "marketplace", "update", PLUGIN), optional=True),
            Step(("plugins", "remove", PLUGIN), optional=True),
            Step(("plugins", "install", SELECTOR)),
            Step(("plugins", "enable", PLUGIN)),
        ]

    def uninstall_steps(self) -> list[Step]:
        if not self.installation().installed:
            return []
        return [
            Step(("plugins", "remove", PLUGIN)),
            Step(("plugins", "marketplace", "remove", PLUGIN), optional=True),
        ]


INSTALLER = MuseInstaller()
