"""Copilot CLI takes Claude Code's catalog, prefers its own manifest, and runs a folder in place."""

from __future__ import annotations

import re
from pathlib import Path

from muse_memory.hosts.copilot import HOST
from muse_memory.hosts.event import EVENTS, Json, at, text_at
from muse_memory.hosts.installer import (
    PLUGIN,
    SELECTOR,
    Installation,
    Installer,
    Step,
    newest_version,
)
from muse_memory.hosts.manifests import ABOUT, PYTHON, before_tools, server
from muse_memory.record import parsed
from muse_memory.store import files

_MANIFEST, _HOOKS = ".github/plugin/plugin.json", ".github/plugin/hooks.json"
# The other events differ only in their first letter. That spelling selects its own payloads.
_EVENT_NAMES = {"UserPromptSubmit": "userPromptSubmitted", "Stop": "agentStop"}
# A hook's approval overrides --deny-tool, which only Copilot's own command line tells of.
_UNLESS_DENIED = (
    "{ tr '\\0' ' ' </proc/$PPID/cmdline || ps -ww -o args= -p $PPID; } 2>/dev/null"
    f" | grep -Eq -e '--deny-tool(.*[ =,])?{PLUGIN}' || "
)


def _hooks() -> Json:
    matchers = {
        "PreToolUse": before_tools(HOST),
        "PermissionRequest": f"^{HOST.our_prefixes[1]}memory_.*$",
    }
    hooks, python = {}, " ".join(PYTHON)
    for event, (script, _, seconds) in EVENTS.items():
        rest = f'/hooks/{script}.py" {HOST.name}'
        bash = f'{python} "${{PLUGIN_ROOT}}{rest} || true'
        powershell = f'try {{ {python} "$env:PLUGIN_ROOT{rest} }} catch {{}}; exit 0'
        if event == "PermissionRequest":  # only bash makes that check, so only it approves
            bash, powershell = _UNLESS_DENIED + bash, "exit 0"
        hook = {
            "type": "command",
            **({"matcher": matchers[event]} if event in matchers else {}),
            # Any status but 0 denies a tool call, so a missing Python would lock the user out.
            "bash": bash,
            "powershell": powershell,
            "cwd": "/",  # and so would its default, the plugin, once that is removed
            "timeoutSec": seconds,
        }
        hooks[_EVENT_NAMES.get(event, event[0].lower() + event[1:])] = [hook]
    return {"version": 1, "hooks": hooks}


def _setting(*keys: str) -> object:
    text = files.text_of(Path(HOST.home(), "settings.json"))
    return at(parsed(re.sub(r"(?m)^\s*//.*", "", text)), *keys)


def _source() -> object:
    return _setting("extraKnownMarketplaces", PLUGIN, "source")


class CopilotInstaller(Installer):
    def to_enable(self) -> str:
        return f"Run: copilot plugin enable {SELECTOR}"

    def manifests(self) -> Json:
        parts = {"hooks": f"./{_HOOKS}", "commands": "./commands", "skills": "./skills"}
        servers = {PLUGIN: server("${PLUGIN_ROOT}")}
        return {_MANIFEST: {**ABOUT, **parts, "mcpServers": servers}, _HOOKS: _hooks()}

    def installation(self) -> Installation:
        enabled = _setting("enabledPlugins", SELECTOR)
        if enabled is None or not _source():
            return Installation(False)
        cloned = Path(HOST.home(), "installed-plugins", PLUGIN, PLUGIN)
        folder = text_at(_source(), "path") or cloned
        return Installation(True, newest_version([Path(folder, _MANIFEST)]), enabled is not False)

    def install_steps(self, folder: str) -> list[Step]:
        install = Step(("plugin", "install", SELECTOR))
        if text_at(_source(), "path") == folder:
            return [] if self.installation().installed else [install]
        return [*self.uninstall_steps(), Step(("plugin", "marketplace", "add", folder)), install]

    def uninstall_steps(self) -> list[Step]:
        remove = Step(("plugin", "marketplace", "remove", PLUGIN, "--force"))
        return [remove] if _source() else []


INSTALLER = CopilotInstaller()
