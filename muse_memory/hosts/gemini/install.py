"""Gemini CLI loads any folder in its `extensions`, so install writes one that starts our copy.

The repository is an extension too. That puts these hooks in hooks/hooks.json, which Claude Code
also loads: it skips the events that it does not know, and matches neither of the two that it does.
"""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Callable
from pathlib import Path

from muse_memory.hosts.event import EVENTS, list_at, text_at
from muse_memory.hosts.gemini import EVENT_NAMES, HOST, home
from muse_memory.hosts.installer import PLUGIN, Installation, Installer, Step, read_json, read_text
from muse_memory.hosts.manifests import ABOUT, PYTHON, before_tools, commands, server
from muse_memory.store import locations

_SKILL = "skills/memory/SKILL.md"


def _extension() -> Path:
    return Path(home(), "extensions", PLUGIN)


def _command(script: Path) -> str:
    """Any exit status above 1 would deny the call, and a missing Python gives 127."""
    if os.name == "nt":  # PowerShell
        path = str(script).replace("'", "''")
        return f"try {{ {' '.join(PYTHON)} '{path}' {HOST.name} }} catch {{}}; exit 0"
    return f"{shlex.join([*PYTHON, str(script), HOST.name])} || exit 1"


def _hooks(command: Callable[[str], str]) -> dict[str, object]:
    # PreCompress comes before every request as "auto", whether or not anything is compressed.
    matchers = {"PreToolUse": before_tools(HOST), "PreCompact": "manual"}
    # Gemini trims a matcher, so to it a space matches everything, and to Claude Code nothing.
    matchers.update(SessionStart=" ", SessionEnd=" ")
    groups = {}
    for event, name in EVENT_NAMES.items():
        script, _, seconds = EVENTS[event]
        line = command(script)
        hook = {"name": PLUGIN, "type": "command", "command": line, "timeout": 1000 * seconds}
        matcher = {"matcher": matchers[event]} if event in matchers else {}
        groups[name] = [{**matcher, "hooks": [hook]}]
    return {"hooks": groups}


def _files(root: str, command: Callable[[str], str]) -> dict[str, str]:
    manifest = {**ABOUT, "mcpServers": {PLUGIN: server(root)}}
    found = {
        "gemini-extension.json": json.dumps(manifest, indent=2) + "\n",
        "hooks/hooks.json": json.dumps(_hooks(command), indent=2) + "\n",
    }
    for name, (description, template) in commands().items():
        table = {"description": description, "prompt": template.replace("$ARGUMENTS", "{{args}}")}
        rows = (f"{key} = {json.dumps(text, ensure_ascii=False)}\n" for key, text in table.items())
        found[f"commands/{name}.toml"] = "".join(rows)
    return found


class GeminiInstaller(Installer):
    def repository_files(self) -> dict[str, object]:
        root = "${extensionPath}"
        # One line for sh and PowerShell, which have no `||` in common.
        line = f'{" ".join(PYTHON)} "{root}/hooks/SCRIPT.py" {HOST.name}; exit 0'
        return dict(_files(root, lambda script: line.replace("SCRIPT", script)))

    def placed_files(self, folder: str) -> dict[str, str]:
        placed = _files(folder, lambda script: _command(Path(folder, "hooks", f"{script}.py")))
        placed[_SKILL] = read_text(Path(locations.plugin_files(), _SKILL))
        return {str(_extension() / name): text for name, text in placed.items()}

    def install_steps(self, folder: str) -> list[Step]:
        return self.uninstall_steps()

    def uninstall_steps(self) -> list[Step]:
        is_its_own = (_extension() / ".gemini-extension-install.json").exists()
        return [Step(("extensions", "uninstall", PLUGIN))] if is_its_own else []

    def installation(self) -> Installation:
        version = text_at(read_json(_extension() / "gemini-extension.json"), "version")
        choices = read_json(_extension().with_name("extension-enablement.json"))
        everywhere = f"!{Path(home()).parent.as_posix()}/*"
        return Installation(
            bool(version), version, everywhere not in list_at(choices, PLUGIN, "overrides")
        )

    def to_start_hooks(self) -> list[str]:
        enable = f"The extension is switched off. Run: gemini extensions enable {PLUGIN}"
        start = "Start a new session, in a folder that you have told Gemini CLI to trust."
        return [*([] if self.installation().enabled else [enable]), start]


INSTALLER = GeminiInstaller()
