"""OpenCode loads any script in its `plugins` folder. Ours adds the server and the commands itself."""

from __future__ import annotations

import json
import re
from pathlib import Path

from muse_memory import __version__
from muse_memory.hosts.event import EVENTS
from muse_memory.hosts.installer import PLUGIN, Installation, Installer, read_text
from muse_memory.hosts.manifests import PYTHON, before_tools, commands, hook_argv
from muse_memory.hosts.opencode import HOST


def _script() -> Path:
    return Path(HOST.home(), "plugins", f"{PLUGIN}.js")


class OpenCodeInstaller(Installer):
    last_steps = ("Start OpenCode again.",)
    unsupported_from = 2  # which has another plugin API

    def placed_files(self, folder: str) -> dict[str, str]:
        setup = {
            "version": __version__,
            "hooks": {
                event: {"command": hook_argv(HOST, folder, script), "timeout": 1000 * seconds}
                for event, (script, _, seconds) in EVENTS.items()
            },
            "guarded": before_tools(HOST),
            "saving": f"{PLUGIN}_memory_save",
            "mcp": {PLUGIN: {"type": "local", "command": [*PYTHON, f"{folder}/mcp/server.py"]}},
            "permission": {f"{PLUGIN}_memory_{n}": "ask" for n in ("save", "manage", "purge")},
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


INSTALLER = OpenCodeInstaller()
