"""Which writes skip the host's permission prompt: those that a hook or the user asked for."""

from __future__ import annotations

from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.hosts.event import ToolCall
from muse_memory.learn.reflection.due import MEMORIZE, MEMORIZE_ALL, REFLECT
from muse_memory.store import conversations
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.session import Session

_SAVING_COMMANDS = ("remember", "memorize", "handoff")
# These make one new topic. Any other argument could change a topic that is there.
_OF_A_NEW_NOTE = set("text title description kind tags paths guard importance scope".split())


def is_expected(ws: Workspace, session: Session, tool: ToolCall) -> bool:
    known = conversations.of(session.id)
    if tool.memory_tool == "memory_reflect":
        return known.asked in (REFLECT, MEMORIZE, MEMORIZE_ALL)
    action = tool.arguments.get("action")
    if tool.memory_tool == "memory_manage" and action == known.asked and session.meant:
        from muse_memory.learn import meant

        return session.meant.get(meant.by_call(ws, known.asked, tool.arguments)) == known.asked
    if tool.memory_tool != "memory_save":
        return False
    given = {name: value for name, value in tool.arguments.items() if value}
    is_by_command = known.asked in _SAVING_COMMANDS
    scope = given.get("scope") or ws.config["default_scope"]
    if scope != PERSONAL and not (scope == GLOBAL and is_by_command):
        return False
    refs = (str(given.get(name, "")) for name in ("topic", "supersedes"))
    if any("/" in ref.removeprefix(f"{PERSONAL}/") for ref in refs):
        return False
    from muse_memory.workspace.outside_text import is_instruction, was_read

    if "replaces" not in given and was_read(ws.project.id) and is_instruction(given):
        return False
    # With no log, `always_memorize` asks for saves.
    is_last_step = known.asked == REFLECT and not ws.keeps_log and given.keys() <= _OF_A_NEW_NOTE
    return is_by_command or is_last_step
