"""OpenCode loads any script in its `plugins` folder. Ours adds the tools and the commands itself."""

from __future__ import annotations

import json
import re
from pathlib import Path

from muse_memory import __version__
from muse_memory.hosts.event import EVENTS, MEMORY_TOOLS, READING_TOOLS
from muse_memory.hosts.installer import PLUGIN, Installation, Installer
from muse_memory.hosts.manifests import PYTHON, SKILL, before_tools, commands, described, hook_argv
from muse_memory.hosts.opencode import HOST
from muse_memory.store import files

_CALL_SECONDS = 120


def _script() -> Path:
    return Path(HOST.home(), "plugins", f"{PLUGIN}.js")


class OpenCodeInstaller(Installer):
    last_steps = (
        "Start OpenCode again. In version 2, after an upgrade, run: opencode service restart",
    )

    def placed_files(self, folder: str) -> dict[str, str]:
        prefix = HOST.our_prefixes[0]
        description, content = described(SKILL)
        skill = {"id": "memory", "name": "memory", "path": f"{folder}/{SKILL}"}
        setup = {
            "version": __version__,
            "hooks": {
                event: {"command": hook_argv(HOST, folder, script), "timeout": 1000 * seconds}
                for event, (script, _, seconds) in EVENTS.items()
            },
            "guarded": before_tools(HOST),
            "server": [*PYTHON, f"{folder}/mcp/server.py"],
            "callTimeout": 1000 * _CALL_SECONDS,
            "prefix": prefix,
            "writers": [prefix + tool for tool in MEMORY_TOOLS if tool not in READING_TOOLS],
            "skills": f"{folder}/skills",
            "skill": {**skill, "description": description, "content": content},
            "commands": {
                name: {"description": description, "template": template}
                for name, (description, template) in commands().items()
            },
        }
        source = files.text_of(Path(__file__).with_name("plugin.js"))
        return {str(_script()): source.replace("SETUP = {}", f"SETUP = {json.dumps(setup)}")}

    def installation(self) -> Installation:
        found = re.search(r'SETUP = \{"version": "([^"]*)"', files.text_of(_script()))
        return Installation(True, found[1]) if found else Installation(False)


INSTALLER = OpenCodeInstaller()
