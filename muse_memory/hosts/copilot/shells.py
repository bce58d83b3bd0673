"""What Copilot CLI leaves out of a command's result."""

from __future__ import annotations

import re

from muse_memory.hosts.event import at, last_lines, text_at
from muse_memory.record import parsed

# Only the last words are the host's.
_RUNNING = r"<command [^<>]*?shellId: ([^\s<>]+)[^<>]*>\s*\Z"
_SAVED = r"Output too large[^\n]*? Saved to: ([^\n]*-copilot-tool-output-[\w-]+\.txt)\n"


def running_in(result: str) -> str:
    """The id of the shell in which the command goes on, if it has not ended."""
    found = re.search(_RUNNING, result[-1000:])
    return found[1] if found else ""


def started_in(shell: str, transcript: str, shell_tools: tuple[str, ...]) -> object:
    """The input of the call that left this shell running."""
    calls = set()
    for line in last_lines(transcript, 2 * 1024 * 1024):
        data = at(parsed(line), "data") if b'"tool.execution_' in line[:40] else None
        call, result = text_at(data, "toolCallId"), text_at(data, "result", "content")
        if running_in(result.partition('\n\nTool "')[0]) == shell:
            calls.add(call)
        elif call in calls and at(data, "toolName") in shell_tools:
            return at(data, "arguments")
    return None


def with_its_end(output: str) -> str:
    """Of a large output only the first lines are given, and an error is usually at the end."""
    found = re.match(_SAVED, output)
    lines = last_lines(found[1], 20_000) if found else []
    return b"\n".join(reversed(lines)).decode("utf-8", "replace") or output
