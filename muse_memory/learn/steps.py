"""A tool call's part in a turn. Most calls end here, with nothing opened but the session."""

from __future__ import annotations

from muse_memory.extract.turn import Step, Turn
from muse_memory.hosts.event import EDIT, SHELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.hosts.event import ToolCall

# Output that has none of these shows no failure.
_ERROR_WORDS = (
    *("error", "err!", "fatal", "not found", "no matches", "option", "***", "exception"),
    *("not recognized", "bad substitution", "denied", ".go:"),
)


def note_call(turn: Turn, tool: ToolCall, root: str) -> None:
    turn.calls += 1
    turn.quotes_memory |= tool.memory_tool in ("memory_list", "memory_manage", "memory_purge")
    for path in tool.paths if tool.kind == EDIT and not tool.failed else ():
        name = path.replace("\\", "/").removeprefix(root.replace("\\", "/") + "/")
        turn.add(Step(edited="(private)" if turn.is_private else name[-200:]))


def may_teach(turn: Turn, tool: ToolCall) -> bool:
    """Whether a command may have failed, or have solved an earlier failure."""
    if tool.kind != SHELL or tool.interrupted:
        return False
    ends = f"{tool.output[:20_000]}{tool.output[-20_000:]}".lower()
    return tool.failed or bool(turn.unsolved()) or any(w in ends for w in _ERROR_WORDS)
