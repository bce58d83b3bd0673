"""Slash commands, as the prompt hook sees them."""

from __future__ import annotations

import os

from muse_memory import hosts
from muse_memory.store import files, locations

# Each template opens with this, for a host that shows hooks the expansion and not what was typed.
_EXPANDED = "The user ran "
# These need not exist here: the prompt may be about a server or a container.
_ROOT_FOLDERS = "tmp usr var etc opt home srv mnt bin lib dev proc app api data Users".split()


def typed_command(prompt: str) -> tuple[str, str]:
    """(name, arguments) of any slash command; empty for an ordinary prompt."""
    line = prompt.strip()
    if line.startswith(f"{_EXPANDED}/muse-memory:"):
        line = line[len(_EXPANDED) :].partition("\n\n")[0]
    if not line.startswith(("/", "muse-memory:")):
        return "", ""
    word, *rest = line.split(None, 1)
    name = word.removeprefix("/").removeprefix("muse-memory:")
    if not (word.startswith("/") or _template(name)):
        return "", ""
    is_name = name.replace("-", "").replace("_", "").replace(":", "").isalnum()
    is_folder = name in _ROOT_FOLDERS or (is_name and os.path.isdir(word) and not _template(name))
    return (name, "".join(rest)) if is_name and not is_folder else ("", "")


def prefix(host: str) -> str:
    """What a user of this host types before the name of one of our commands."""
    return hosts.named(host).command_prefix


def instruction_for(name: str, arguments: str, host: str = "") -> str:
    """What a host that expands our commands would have sent; empty if it is not one of ours."""
    body = _template(name).partition("\n---\n")[2].strip()
    body = body.replace("`/", f"`{prefix(host)}")
    return body.replace("$ARGUMENTS", arguments if len(arguments) < 1000 else "(see their message)")


def _template(name: str) -> str:
    folder = os.path.join(locations.plugin_files(), "commands")
    is_ours = f"{name}.md" in files.names_in(folder)
    return files.text_of(os.path.join(folder, f"{name}.md")) if is_ours else ""


def is_ours(prompt: str) -> bool:
    name = typed_command(prompt)[0]
    return bool(name and _template(name))
