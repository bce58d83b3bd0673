"""Messages name commands as their remedy. An agent may have no CLI, so it is told the tool."""

from __future__ import annotations

import re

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
# An operand may have spaces, so a command that takes one ends its message.
_COMMAND = re.compile(
    r"`?muse-memory (?:(list --facts|list|discover|pending|log)\b`?|(history|archive|restore|undo) (.+))",
)


def as_tool_calls(message: str, host: str = "") -> str:
    message = message.replace(": /approve ", f": {prefix(host)}approve ")  # for the user to type
    return _COMMAND.sub(lambda found: _TOOL_CALLS[found[1] or found[2]].format(found[3]), message)
