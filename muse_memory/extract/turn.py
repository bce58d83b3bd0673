"""A turn: the reply before it, the prompt, the commands and edits, and the reply.

The hooks and the transcript reader build it from the same events. It is kept between hooks, so
all of its text is redacted and short.
"""

from __future__ import annotations

from muse_memory.hosts.event import EDIT, SHELL
from muse_memory.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from muse_memory.hosts.event import ToolCall

MOST_STEPS, MOST_EDITS = 30, 20
# Output that has none of these shows no failure.
_ERROR_WORDS = (
    *("error", "err!", "fatal", "not found", "no matches", "option", "***", "exception"),
    *("not recognized", "bad substitution", "denied", ".go:"),
)


class Step(Record):
    """A command with its outcome, or an edit."""

    command: str = ""
    edited: str = ""
    signature: str = ""  # of the error, if the command failed
    cause: str = ""
    label: str = ""
    unknown: str = ""
    quoted: str = ""
    form: str = ""
    is_solved: bool = False


class Turn(Record):
    question: str = ""  # with which the reply before it ended
    finding: str = ""  # what that reply reported, if it may be a lesson
    prompt: str = ""
    command: str = ""  # the name of our slash command, if the prompt was one
    is_private: bool = False
    quotes_memory: bool = False  # memory was listed or changed, so the reply may repeat it
    asks_for_last_work: bool = False
    calls: int = 0
    requests: int = 0  # to save, made so far
    steps: list[Step] = []  # from the first failure on
    edited: list[str] = []

    def __init__(self, **fields: Any) -> None:
        super().__init__(**fields)
        self.steps = [Step(**step) for step in self.steps if isinstance(step, dict)]

    def add(self, step: Step) -> None:
        if step.edited:
            self.edited = list(dict.fromkeys([*self.edited, step.edited]))[-MOST_EDITS:]
        if step.signature or self.unsolved():
            self.steps = [*self.steps, step][-MOST_STEPS:]

    def unsolved(self) -> list[Step]:
        return [step for step in self.steps if step.signature and not step.is_solved]

    def note_call(self, tool: ToolCall, root: str) -> None:
        self.calls += 1
        self.quotes_memory |= tool.memory_tool in ("memory_list", "memory_manage", "memory_purge")
        for path in tool.paths if tool.kind == EDIT and not tool.failed else ():
            name = path.replace("\\", "/").removeprefix(root.replace("\\", "/") + "/")
            self.add(Step(edited="(private)" if self.is_private else name[-200:]))

    def may_learn_from(self, tool: ToolCall) -> bool:
        """Whether a command may have failed, or have solved an earlier failure. Most have not."""
        if tool.kind != SHELL or tool.interrupted:
            return False
        ends = f"{tool.output[:20_000]}{tool.output[-20_000:]}".lower()
        return tool.failed or bool(self.unsolved()) or any(word in ends for word in _ERROR_WORDS)
