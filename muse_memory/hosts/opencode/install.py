"""OpenCode loads any script in its `plugins` folder. Ours adds the server and the commands itself."""

from __future__ import annotations

import json
import re
from pathlib import Path

from muse_memory import __version__
from muse_memory.hosts.event import EVENTS
from muse_memory.hosts.installer import PLUGIN, Installation, Installer, read_text
from muse_memory.hosts.manifests import PYTHON, before_tools, commands, hook_argv
from muse_memory.hosts.opencode import HOST, home


def _script() -> Path:
    return Path(home(), "plugins", f"{PLUGIN}.js")


class OpenCodeInstaller(Installer):
    def placed_files(self, folder: str) -> dict[str, str]:
        setup = {
            "version": __version__,
            "hooks": {
                event: {"command": hook_argv(HOST, folder, script), "timeout": 1000 * seconds}
                for event, (script, _, seconds) in EVENTS.items()
            },
            "guarded": before_tools(HOST),
            "mcp": {PLUGIN: {"type": "local", "command": [*PYTHON, f"{folder}/mcp/server.py"]}},
            "permission": {f"{PLUGIN}_memory_{name}": "ask" for name in ("manage", "purge")},
            "skills": f"{folder}/skills",
            "commands": {
                name: {"description": description, "template": template}
                for name, (description, template) in commands().items()
            },
        }
        source = read_text(Path(__file__).with_name("plugin.js"))
        return {str(_script()): source.replace("SETUP = {}", f"SETUP = {json.dumps(setup)}")}

    def installation(self) -> Installation:
        found = re.search(r'SETUP = \{"version": "([^"]*)"', read_text(_script()))
        return Installation(True, found[1]) if found else Installation(False)

    def to_start_hooks(self) -> list[str]:
        return ["Start OpenCode again."]


INSTALLER = OpenCodeInstaller()
