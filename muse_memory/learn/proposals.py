"""Making proposals from signals, under the capture settings. `file_proposals` files them."""

from __future__ import annotations

from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.extract import signals
from muse_memory.extract.signals import Signal
from muse_memory.hosts.event import ASSISTANT, USER
from muse_memory.hosts.slash_commands import typed_command
from muse_memory.store.queue import Proposal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.config import Config
    from muse_memory.store.scope import Scope
    from muse_memory.workspace.scopes import Workspace

# A proposal's source: the user's words, the assistant's, a failed command, or text from outside.
PROMPT, REPLY, FAILURE, OUTSIDE = "prompt", "reply", "session", "tool"


def signals_in(config: Config, role: str, text: str, question: str = "") -> list[Signal]:
    """What the hooks notice in one message. A tool's output is only ever read for errors."""
    if not config["capture_enabled"] or role not in (USER, ASSISTANT):
        return []
    # A host may log our own requests as the user's words.
    text = "\n".join(line for line in text.split("\n") if "muse-memory: " not in line)
    name, arguments = typed_command(text) if role == USER else ("", "")
    if name == "remember" and not arguments.startswith("--"):
        return signals.in_remember_command(arguments)
    if name:
        return []
    found = signals.in_prompt(text, question) if role == USER else signals.in_reply(text)
    return [signal for signal in found if importance(signal) >= config["capture_min_importance"]]


def passed_over(config: Config, role: str, text: str) -> list[dict[str, str]]:
    """Why the rest of a message is not taken. An empty `text` stands for all of it."""
    if not config["capture_enabled"]:
        reasons = [("", "capture_enabled is false")]
    elif role != USER:
        reasons = [("", "only the user's own words are filed")]
    elif name := typed_command(text)[0]:
        reasons = [] if name == "remember" else [("", "it is a slash command")]
    else:
        reasons = signals.passed_over(text)
    return [{"text": sentence, "reason": reason} for sentence, reason in reasons]


def importance(signal: Signal) -> int:
    return max(2, signal.strength)


def files_itself(config: Config, signal: Signal) -> bool:
    return signal.stands_alone and importance(signal) >= config["capture_auto_file_importance"]


def scope_for(ws: Workspace, *, everywhere: bool = False) -> Scope | None:
    """Never the shared scope, and `global` only on the user's word."""
    is_global = everywhere or ws.config["default_scope"] == GLOBAL
    wanted = (GLOBAL, PERSONAL) if is_global else (PERSONAL,)
    return next((scope for name in wanted for scope in ws.scopes if scope.name == name), None)


def new(
    ws: Workspace, scope: Scope, text: str, kind: str, importance: int, source: str
) -> Proposal:
    days = ws.config["proposal_ttl_days"]
    return Proposal.new(scope, days, text=text, kind=kind, importance=importance, source=source)
