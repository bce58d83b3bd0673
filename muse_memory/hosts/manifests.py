"""Generates the hosts' manifests and examples, and has the parts that they are built from.

To bring a checkout's up to date: python3 -m muse_memory.hosts.manifests

Python exits 2 when its script is missing, as it is once the plugin is removed under a running
session, and hosts take 2 as an order to block. So no hook is started as a bare `python3 SCRIPT`.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path

from muse_memory import __version__
from muse_memory.hosts import Host, every
from muse_memory.hosts.event import EVENTS, Json
from muse_memory.hosts.installer import PLUGIN, installer_of
from muse_memory.store import files, locations

DESCRIPTION = (
    "Memory between sessions: learns the few things worth keeping and brings the right one back."
)
ABOUT = {"name": PLUGIN, "version": __version__, "description": DESCRIPTION}
EXAMPLE_ROOT = "/path/to/muse-memory"
SKILL = "skills/memory/SKILL.md"
PYTHON = ("python3", "-I", "-S")
# It exits 1 if the script is missing. So would an import, but compiling for one takes far longer.
_RUN_SCRIPT = "import sys; __file__ = sys.argv.pop(1); exec(open(__file__, 'rb').read())"


def server(root: str) -> Json:
    """`root` is the host's way to write the plugin's folder, here and below."""
    return {"command": PYTHON[0], "args": [*PYTHON[1:], f"{root}/mcp/server.py".removeprefix("./")]}


def hook_argv(host: Host, root: str, script: str) -> list[str]:
    """Needs no shell. Muse gives no `root`, and makes a path of the first argument with a slash."""
    return [*PYTHON, "-c", _RUN_SCRIPT, f"{root}{root and '/'}hooks/{script}.py", host.name]


def without_shell(host: Host, root: str, script: str) -> Json:
    program, *args = hook_argv(host, root, script)
    return {"command": program, "args": args}


def through_shell(host: Host, root: str, script: str) -> Json:
    """The line for Windows has no operator: cmd and PowerShell 5.1 have none in common."""
    words = (f'"{w}"' if " " in w or "/" in w else w for w in hook_argv(host, root, script))
    return {
        "command": f'{" ".join(PYTHON)} "{root}/hooks/{script}.py" {host.name} || exit 1',
        "commandWindows": " ".join(words),
    }


def before_tools(host: Host, our_prefix: str = "") -> str:
    """A matcher for the calls that PreToolUse hears of: commands, edits and, to approve them, our own."""
    ours = [f"{our_prefix}memory_.*"] if our_prefix else []
    return f"^({'|'.join([*host.shell_tools, *host.edit_tools, *ours])})$"


def described(path: str) -> tuple[str, str]:
    """(description, body) of a command or a skill, by its path within the plugin."""
    head, _, body = files.text_of(Path(locations.plugin_files(), path)).partition("\n---\n")
    return head.partition("description: ")[2].partition("\n")[0], body.strip()


def commands() -> dict[str, tuple[str, str]]:
    paths = sorted(Path(locations.plugin_files(), "commands").glob("[!.]*.md"))
    return {path.stem: described(f"commands/{path.name}") for path in paths}


def hooks(
    host: Host,
    root: str,
    start: Callable[[Host, str, str], Json],
    matchers: dict[str, str],
    left_out: str = "",
) -> Json:
    """A hooks file in the common form. A host with another form builds its own from EVENTS."""
    groups = {}
    for event, (script, _, timeout) in EVENTS.items():
        matcher = {"matcher": matchers[event]} if event in matchers else {}
        hook = {"type": "command", **start(host, root, script), "timeout": timeout}
        if event != left_out:
            groups[event] = [{**matcher, "hooks": [hook]}]
    return {"hooks": groups}


def generated(*, for_repository: bool = False) -> dict[str, bytes]:
    """Every host's manifests, by their path within the plugin. A repository has some more files."""
    found: Json = {}
    for host in every():
        installer = installer_of(host)
        found.update(installer.manifests())
        if for_repository:
            found.update(installer.repository_files())
    return {name: as_text(value).encode() for name, value in found.items()}


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2) + "\n"


def toml_rows(table: Json) -> str:
    """For strings and lists of them, which TOML writes as JSON does."""
    return "".join(f"{key} = {json.dumps(table[key], ensure_ascii=False)}\n" for key in table)


if __name__ == "__main__":
    for name, data in generated(for_repository=True).items():
        path = Path(__file__).parents[2] / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
