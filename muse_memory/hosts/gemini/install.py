"""Gemini CLI loads any folder in its `extensions`, so install writes one that starts our copy.

The repository is an extension too, which puts these hooks in hooks/hooks.json. Claude Code loads
that as well: it skips the events that it does not know, and matches neither of the two that it does.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from muse_memory.hosts import manifests
from muse_memory.hosts.event import EVENTS, Json, list_at, text_at
from muse_memory.hosts.gemini import EVENT_NAMES, HOST
from muse_memory.hosts.installer import (
    PLUGIN,
    Installation,
    Installer,
    IsOurs,
    Step,
    read_json,
)
from muse_memory.hosts.manifests import ABOUT, PYTHON, SKILL, before_tools, server
from muse_memory.store import files, locations

_WHEREVER_INSTALLED = "${extensionPath}"


def _extension() -> Path:
    return Path(HOST.home(), "extensions", PLUGIN)


def _command(folder: str, script: str) -> str:
    """Any exit status above 1 would deny the call, and a missing Python gives 127."""
    if folder == _WHEREVER_INSTALLED:
        # One line for sh and PowerShell, which have no `||` in common.
        return f'{" ".join(PYTHON)} "{folder}/hooks/{script}.py" {HOST.name}; exit 0'
    path = str(Path(folder, "hooks", f"{script}.py"))
    if os.name == "nt":  # PowerShell
        path = path.replace("'", "''")
        return f"try {{ {' '.join(PYTHON)} '{path}' {HOST.name} }} catch {{}}; exit 0"
    return f"{shlex.join([*PYTHON, path, HOST.name])} || exit 1"


def _files(folder: str) -> Json:
    """The extension, for the plugin in `folder`."""
    # PreCompress comes before every request as "auto", whether or not anything is compressed.
    matchers = {"PreToolUse": before_tools(HOST), "PreCompact": "manual"}
    # Gemini trims a matcher, so to it a space matches everything, and to Claude Code nothing.
    matchers.update(SessionStart=" ", SessionEnd=" ")
    groups = {}
    for event, name in EVENT_NAMES.items():
        script, _, seconds = EVENTS[event]
        command = _command(folder, script)
        hook = {"name": PLUGIN, "type": "command", "command": command, "timeout": 1000 * seconds}
        matcher = {"matcher": matchers[event]} if event in matchers else {}
        groups[name] = [{**matcher, "hooks": [hook]}]
    found: Json = {
        "gemini-extension.json": {**ABOUT, "mcpServers": {PLUGIN: server(folder)}},
        "hooks/hooks.json": {"hooks": groups},
    }
    for name, (description, template) in manifests.commands().items():
        table = {"description": description, "prompt": template.replace("$ARGUMENTS", "{{args}}")}
        found[f"commands/{name}.toml"] = manifests.toml_rows(table)
    return found


class GeminiInstaller(Installer):
    last_steps = ("Start a new session, in a folder that you have told Gemini CLI to trust.",)
    tips = (
        "Gemini CLI lets no plugin approve a call. So that it can learn without asking, add "
        '"mcp_muse-memory_memory_reflect" to tools.allowed in its settings.json.',
    )

    def to_enable(self) -> str:
        return f"Run: gemini extensions enable {PLUGIN}"

    def repository_files(self) -> Json:
        return _files(_WHEREVER_INSTALLED)

    def placed_files(self, folder: str) -> dict[str, str]:
        placed = {**_files(folder), SKILL: files.text_of(Path(locations.plugin_files(), SKILL))}
        return {str(_extension() / name): manifests.as_text(placed[name]) for name in placed}

    def install_steps(self, folder: str) -> list[Step]:
        return self.uninstall_steps()

    def uninstall_steps(self) -> list[Step]:
        """Only for an extension that Gemini itself has installed."""
        is_its_own = (_extension() / ".gemini-extension-install.json").exists()
        return [Step(("extensions", "uninstall", PLUGIN))] if is_its_own else []

    def memory_folders(self, root: str, is_ours: IsOurs) -> Iterator[tuple[str, str]]:
        for folder in sorted(Path(HOST.home(), "tmp").glob("*/memory")):
            start = files.text_of(folder.with_name(".project_root")).rstrip("\r\n")
            if os.path.isabs(start) and "\0" not in start and is_ours(start):
                yield str(folder), f"{HOST.label} memory"

    def installation(self) -> Installation:
        version = text_at(read_json(_extension() / "gemini-extension.json"), "version")
        choices = read_json(_extension().with_name("extension-enablement.json"))
        everywhere = f"!{Path(HOST.home()).parent.as_posix()}/*"
        enabled = everywhere not in list_at(choices, PLUGIN, "overrides")
        return Installation(bool(version), version, enabled)


INSTALLER = GeminiInstaller()
