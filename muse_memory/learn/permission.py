"""Which saves skip the host's permission prompt: those that we or the user asked for."""

from __future__ import annotations

from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.extract.turn import Turn
from muse_memory.learn.always_memorize import MAIN
from muse_memory.learn.proposals import PROMPT
from muse_memory.store import queue
from muse_memory.workspace import outside_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.hosts.event import ToolCall
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

_SAVING_COMMANDS = ("remember", "memorize", "handoff")
# An answer makes one new topic. Any other argument could change a topic that is there.
_OF_AN_ANSWER = set(
    "text replaces title description kind tags paths guard importance scope".split()
)


def is_expected(ws: Workspace, session: Session, tool: ToolCall) -> bool:
    given = {name: value for name, value in tool.arguments.items() if value}
    if tool.memory_tool != "memory_save":
        return False
    replaces, command = given.get("replaces"), Turn(**session.turn).command
    is_open = isinstance(replaces, str) and replaces in session.requests
    asked = queue.find(ws.scopes, str(replaces)) if is_open else None
    is_asked_by_user = asked and asked.source == PROMPT
    is_users_word = command in _SAVING_COMMANDS or is_asked_by_user
    scope = given.get("scope") or (asked.scope.name if asked else ws.config["default_scope"])
    if scope != PERSONAL and not (scope == GLOBAL and is_users_word):
        return False
    refs = (str(given.get(name, "")) for name in ("topic", "supersedes"))
    if any("/" in ref.removeprefix(f"{PERSONAL}/") for ref in refs):
        return False
    if session.read_outside and not is_asked_by_user and outside_text.is_instruction(given):
        return False
    is_last_step = MAIN in session.memorized and not command  # which `always_memorize` asks for
    is_answer = bool(asked) or (is_last_step and not replaces)
    return command in _SAVING_COMMANDS or (is_answer and given.keys() <= _OF_AN_ANSWER)
