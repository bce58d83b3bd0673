"""The custom commands of OpenCode 2, which tells no plugin that one has been run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from muse_memory.hosts import settings_with, templates
from muse_memory.hosts.event import at, text_at

_ARGUMENTS = "$ARGUMENTS"
_SLOTS = r"\$ARGUMENTS|\$[1-9]\d*|!`[^`]+`|\{(?:file|env):[^{}]*\}"


def typed(prompt: str, home: str, folder: str) -> str:
    owners, projects = [home], []
    while os.path.isabs(folder) and folder != os.path.dirname(folder):
        projects.append(folder)
        owners.append(os.path.join(folder, ".opencode"))
        folder = os.path.dirname(folder)
    commands = [each for owner in owners for each in _in_files(owner)]
    commands += [each for owner in owners + projects for each in _in_settings(owner)]
    return templates.typed(prompt, commands, _SLOTS, _ARGUMENTS)


def _in_files(owner: str) -> Iterator[tuple[str, str]]:
    for folder in ("command", "commands"):
        for name, text in templates.command_files(os.path.join(owner, folder), ".md"):
            yield name, re.sub(r"(?s)\A---\n(?:.*?\n)??---[ \t]*\n", "", text)


def _in_settings(owner: str) -> Iterator[tuple[str, str]]:
    for file in ("opencode.json", "opencode.jsonc"):
        settings = settings_with("template", os.path.join(owner, file))
        for key in ("command", "commands"):
            if isinstance(found := at(settings, key), dict):
                yield from ((name, text_at(found, name, "template")) for name in found)
