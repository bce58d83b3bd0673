"""A remedy names a command. An agent may have no CLI, so it is told the tool."""

from __future__ import annotations

from muse_memory.errors import Remedy
from muse_memory.hosts.slash_commands import prefix

_TOOL_CALLS = {
    "list": "memory_list",
    "list --facts": 'memory_list with show="facts"',
    "discover": 'memory_list with show="sources"',
    "pending": 'memory_list with show="proposals"',
    "log": "memory_get with history=true, which gives each version's change",
    "history": 'memory_get with ref="{}", history=true',
    "archive": 'memory_manage with action="archive", ref="{}"',
    "restore": 'memory_manage with action="restore", ref="{}"',
    "undo": 'memory_manage with action="undo", change="{}"',
}


def for_agent(remedy: Remedy | str, host: str) -> str:
    if isinstance(remedy, str):
        return remedy
    if remedy.command.startswith("/"):  # for the user to type
        return f"{remedy.lead}: {prefix(host)}{remedy.command[1:]} {remedy.operand}"
    call = _TOOL_CALLS.get(remedy.command)
    return f"{remedy.lead}: {call.format(remedy.operand)}" if call else str(remedy)
