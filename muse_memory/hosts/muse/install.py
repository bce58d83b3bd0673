"""Muse Code keeps a copy of a plugin, pinned by its digest. Written from its published contract."""

from __future__ import annotations

import json
import os
from pathlib import Path

from muse_memory.hosts import manifests, plugin_copy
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
from muse_memory.store import files

_GATE = "MUSE_EXPERIMENTAL_PLUGINS"  # on some machines `muse plugins` is refused without it
_OPENED = f"$env:{_GATE}=1;" if os.name == "nt" else f"{_GATE}=1"


def _cached_manifests() -> list[Path]:
    cache = Path(HOST.home(), "plugins", "cache")
    return list(cache.glob(f"*/{PLUGIN}/*/package/.muse-plugin/plugin.json"))


def _has_this_plugin() -> bool:
    if not (manifest := max(_cached_manifests(), key=os.path.getmtime, default=None)):
        return False
    package = manifest.parents[1]
    paths = filter(Path.is_file, package.rglob("*"))
    cached = {path.relative_to(package).as_posix(): path.read_bytes() for path in paths}
    return cached == plugin_copy.contents()


class MuseInstaller(Installer):
    variables = {_GATE: "1"}
    last_steps = (
        f"Run: {_OPENED} muse plugins approve {PLUGIN} "
        "(hooks and tools are off until then, and again after each upgrade)",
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
                    "command": manifests.hook_argv(HOST, "", script),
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
        version = newest_version(_cached_manifests())
        return Installation(bool(version), version)

    def install_steps(self, folder: str) -> list[Step]:
        record = files.text_of(Path(HOST.home(), "plugins", "installed.json"))
        enable = Step(("plugins", "enable", PLUGIN))
        if f'"{PLUGIN}"' in record and _has_this_plugin():  # so its approval stands
            return [enable]
        if json.dumps(folder, ensure_ascii=False) in record and _cached_manifests():
            return [Step(("plugins", "update", PLUGIN)), enable]
        # From any other source, `update` would read that source again.
        return [
            Step(("plugins", "marketplace", "add", PLUGIN, folder), optional=True),
            Step(("plugins", "marketplace", "update", PLUGIN), optional=True),
            Step(("plugins", "remove", PLUGIN), optional=True),
            Step(("plugins", "install", SELECTOR)),
            enable,
        ]

    def uninstall_steps(self) -> list[Step]:
        if not self.installation().installed:
            return []
        return [
            Step(("plugins", "remove", PLUGIN)),
            Step(("plugins", "marketplace", "remove", PLUGIN), optional=True),
        ]


INSTALLER = MuseInstaller()
