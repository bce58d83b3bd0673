"""Gemini CLI's custom commands, which are TOML files."""

from __future__ import annotations

import os
import re

from muse_memory.hosts import templates
from muse_memory.record import parsed
from muse_memory.store import files

_ARGUMENTS = "{{args}}"
_SLOTS = r"\{\{args\}\}|[!@]\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_PROMPT = (
    r"""(?ms)^[ \t]*["']?prompt["']?[ \t]*=[ \t]*"""
    r"""(?:'''(.*?)'''(?!')|'([^'\n]*)'|"{3}((?:\\.|[^\\])*?)"{3}(?!")|"((?:\\.|[^"\\])*)")"""
)


def typed(prompt: str, home: str, project: str) -> str:
    extensions = os.path.join(home, "extensions")
    others = (name for name in files.names_in(extensions) if name != "muse-memory")
    owners = [os.path.join(project, ".gemini"), home]
    owners += [os.path.join(extensions, name) for name in others]
    commands = (
        (name, _template(text, project))
        for owner in owners
        for name, text in templates.command_files(os.path.join(owner, "commands"), ".toml")
    )
    return templates.typed(prompt, commands, _SLOTS, _ARGUMENTS)


def _template(toml: str, project: str) -> str:
    if not (found := re.search(_PROMPT, toml)):
        return ""
    escaped = found[3] or found[4] or ""
    template = found[1] or found[2] or re.sub(r"(?s)\\(\s+|u\w{4}|.)", _escaped, escaped)
    if re.sub(_SLOTS, "", template).strip():
        return template
    # Only the files that it includes can give it away.
    included = r"@\{([^{}]*)\}"
    return re.sub(
        included, lambda at: files.text_of(os.path.join(project, at[1])) or at[0], template
    )


def _escaped(escape: re.Match[str]) -> str:
    """TOML's escapes are nearly JSON's. One at the end of a line joins it to the next."""
    return parsed(f'"{escape[0]}"') or ""
