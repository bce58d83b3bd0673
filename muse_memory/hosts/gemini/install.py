"""Gemini CLI loads any folder in its `extensions`, so install writes one that starts our copy.

The plugin itself cannot be the extension: its hooks would have to be in hooks/hooks.json, which
Claude Code loads too, and `claude plugin validate --strict` fails on Gemini's names for events.
"""

from __future__ import annotations

import json
import os
import shlex
from pathlib import Path

from muse_memory.hosts.event import EVENTS, Json, list_at, text_at
from muse_memory.hosts.gemini import EVENT_NAMES, HOST
from muse_memory.hosts.installer import PLUGIN, Installation, Installer, read_json, read_text
from muse_memory.hosts.manifests import ABOUT, PYTHON, before_tools, commands, server, toml_rows
from muse_memory.store import locations

_SKILL = "skills/memory/SKILL.md"


def _extension() -> Path:
    return Path(HOST.home(), "extensions", PLUGIN)


def _command(script: Path) -> str:
    """Any exit status above 1 would deny the call, and a missing Python gives 127."""
    if os.name == "nt":  # PowerShell
        path = str(script).replace("'", "''")
        return f"try {{ {' '.join(PYTHON)} '{path}' {HOST.name} }} catch {{}}; exit 0"
    return f"{shlex.join([*PYTHON, str(script), HOST.name])} || exit 1"


def _hooks(folder: str) -> Json:
    # PreCompress comes before every request as "auto", whether or not anything is compressed.
    matchers = {"PreToolUse": before_tools(HOST), "PreCompact": "manual"}
    groups = {}
    for event, name in EVENT_NAMES.items():
        script, _, seconds = EVENTS[event]
        command = _command(Path(folder, "hooks", f"{script}.py"))
        hook = {"name": PLUGIN, "type": "command", "command": command, "timeout": 1000 * seconds}
        matcher = {"matcher": matchers[event]} if event in matchers else {}
        groups[name] = [{**matcher, "hooks": [hook]}]
    return {"hooks": groups}


class GeminiInstaller(Installer):
    last_steps = ("Start a new session, in a folder that you have told Gemini CLI to trust.",)

    def to_enable(self) -> str:
        return f"Run: gemini extensions enable {PLUGIN}"

    def placed_files(self, folder: str) -> dict[str, str]:
        manifest = {**ABOUT, "mcpServers": {PLUGIN: server(folder)}}
        placed = {
            "gemini-extension.json": json.dumps(manifest, indent=2),
            "hooks/hooks.json": json.dumps(_hooks(folder), indent=2),
            _SKILL: read_text(Path(locations.plugin_files(), _SKILL)),
        }
        for name, (description, template) in commands().items():
            prompt = template.replace("$ARGUMENTS", "{{args}}")
            placed[f"commands/{name}.toml"] = toml_rows(
                {"description": description, "prompt": prompt}
            )
        return {str(_extension() / name): text for name, text in placed.items()}

    def installation(self) -> Installation:
        version = text_at(read_json(_extension() / "gemini-extension.json"), "version")
        choices = read_json(_extension().with_name("extension-enablement.json"))
        everywhere = f"!{Path(HOST.home()).parent.as_posix()}/*"
        return Installation(
            bool(version), version, everywhere not in list_at(choices, PLUGIN, "overrides")
        )


INSTALLER = GeminiInstaller()
