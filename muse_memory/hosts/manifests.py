"""The parts that hosts' manifests are built from.

Python exits 2 when its script is missing, as it is once the plugin is removed under a running
session, and hosts take 2 as an order to block. So no hook is started as a bare `python3 SCRIPT`.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from muse_memory import __version__
from muse_memory.hosts.contract import Host
from muse_memory.hosts.event import EDIT, EVENTS, SHELL
from muse_memory.hosts.installer import PLUGIN
from muse_memory.store import locations

DESCRIPTION = (
    "Memory between sessions: learns the few things worth keeping and brings the right one back."
)
ABOUT = {"name": PLUGIN, "version": __version__, "description": DESCRIPTION}
EXAMPLE_ROOT = "/path/to/muse-memory"
PYTHON = ("python3", "-I", "-S")


def server(root: str) -> dict[str, object]:
    """`root` is the host's way to write the plugin's folder, here and below."""
    return {"command": PYTHON[0], "args": [*PYTHON[1:], f"{root}/mcp/server.py".removeprefix("./")]}


def hook_argv(host: Host, root: str, script: str) -> list[str]:
    """Needs no shell. The script is imported, so that Python exits 1 if it is missing."""
    start = f"import sys; sys.path.insert(0, sys.argv.pop(1)); import {script}"
    return [*PYTHON, "-B", "-c", start, f"{root}/hooks", host.name]


def without_shell(host: Host, root: str, script: str) -> dict[str, object]:
    program, *args = hook_argv(host, root, script)
    return {"command": program, "args": args}


def through_shell(host: Host, root: str, script: str) -> dict[str, object]:
    """The line for Windows has no operator: cmd and PowerShell 5.1 have none in common."""
    words = (f'"{w}"' if " " in w or "/" in w else w for w in hook_argv(host, root, script))
    return {
        "command": f'{" ".join(PYTHON)} "{root}/hooks/{script}.py" {host.name} || exit 1',
        "commandWindows": " ".join(words),
    }


def before_tools(host: Host, our_prefix: str = "") -> str:
    """A matcher for the calls that PreToolUse hears of: commands, edits and, to approve them, our own."""
    names = [name for name, kind in host.tools.items() if kind in (SHELL, EDIT)]
    names += [f"{our_prefix}memory_.*"] if our_prefix else []
    return f"^({'|'.join(names)})$"


def commands() -> dict[str, tuple[str, str]]:
    """(description, template) by name, for a host that cannot read commands/ as it is."""
    found = {}
    for path in sorted(Path(locations.plugin_files(), "commands").glob("[!.]*.md")):
        head, _, template = path.read_text("utf-8").partition("\n---\n")
        found[path.stem] = head.partition("description: ")[2].partition("\n")[0], template.strip()
    return found


def hooks(
    host: Host,
    root: str,
    start: Callable[[Host, str, str], dict[str, object]],
    matchers: dict[str, str],
    left_out: str = "",
) -> dict[str, object]:
    """A hooks file in the common form. A host with another form builds its own from EVENTS."""
    groups = {}
    for event, (script, _, timeout) in EVENTS.items():
        matcher = {"matcher": matchers[event]} if event in matchers else {}
        hook = {"type": "command", **start(host, root, script), "timeout": timeout}
        if event != left_out:
            groups[event] = [{**matcher, "hooks": [hook]}]
    return {"hooks": groups}
