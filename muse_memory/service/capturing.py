"""Learning from messages. Everything here only queues; `reviewing` files."""

from __future__ import annotations

import time

from muse_memory.capture import extract
from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.hosts.event import ASSISTANT, EDIT, INTERNAL, TOOL, USER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.capture.extract import Capture
    from muse_memory.capture.queue import Proposal
    from muse_memory.config import Config
    from muse_memory.hosts.event import ToolCall
    from muse_memory.service.workspace import Workspace
    from muse_memory.store.scope import Scope

SOURCES = {USER: "prompt", ASSISTANT: "reply", TOOL: "tool"}
# Output that involves any of these is memory or instructions already.
_NOT_NEWS = (
    *("muse-memory", "muse_memory", "muse/memory", ".agents/memory", "MEMORY.md"),
    *("AGENTS.md", "CLAUDE.md", "SKILL.md"),
)


def captures_in(config: Config, role: str, text: str) -> list[Capture]:
    """What the hooks take from one message. `extract` shows the same."""
    if not config["capture_enabled"]:
        return []
    if role == TOOL and len(text) > config["capture_tool_result_max_chars"]:
        from muse_memory.capture.prose import opening

        text = opening(text, config["capture_tool_result_max_chars"])
    if role == USER and "/" in text[:100]:
        from muse_memory.service.commands import typed_command

        name, arguments = typed_command(text)
        if name == "remember" and not arguments.startswith("--"):
            return extract.asked_for(arguments)
        if name:
            return []
    return [
        c for c in extract.extract(role, text) if c.importance >= config["capture_min_importance"]
    ]


def is_certain(config: Config, role: str, capture: Capture) -> bool:
    """Whether it files without review. What a tool said never does."""
    return role != TOOL and capture.importance >= int(config["capture_auto_file_importance"])


def is_worth_reading(tool: ToolCall) -> bool:
    """Decided before any file is opened: most tool calls end here."""
    if tool.kind in (INTERNAL, EDIT) or not extract.might_teach(TOOL, tool.output[:200_000]):
        return False
    involved = " ".join([tool.command, *tool.paths]).replace("\\", "/")
    return not any(name in involved for name in _NOT_NEWS)


def observe(
    ws: Workspace,
    role: str,
    text: str,
    *,
    session_id: str = "",
    detail: str = "",
    afresh: bool = False,
) -> list[Proposal]:
    """Queue what a message teaches. Only the user, saying it `afresh`, reopens what was settled."""
    captures = [] if ws.newer_format else captures_in(ws.config, role, text)
    if not captures:
        return []
    from muse_memory.capture import queue
    from muse_memory.redaction import redact

    queued = []
    for capture in captures:
        scope = _scope_for(ws, role, capture)
        if scope is None:
            continue
        proposal_id = queue.id_of(capture.text)
        waiting = queue.load(scope, proposal_id)
        # A reply that repeats a tool's words does not make them any more trusted.
        outranks = not waiting or (role == USER and waiting.source != SOURCES[USER])
        if not afresh and (not outranks or queue.is_settled(scope, capture.text)):
            continue
        fields = {
            "id": proposal_id,
            "text": capture.text,
            "kind": capture.kind,
            "importance": capture.importance,
            "source": SOURCES[role],
            "detail": redact(" ".join(detail[:4000].split()))[:100],
            "session_id": session_id,
            "certain": is_certain(ws.config, role, capture),
            "queued_at": time.time(),
            "expires": time.time() + ws.config["proposal_ttl_days"] * 86_400,
        }
        queued.append(queue.Proposal(scope, fields))
        queue.add(queued[-1], ws.config["max_pending"])
    return queued


def _scope_for(ws: Workspace, role: str, capture: Capture) -> Scope | None:
    """Never the shared scope, and `global` only on the user's word."""
    everywhere = (role == USER and capture.everywhere) or ws.config["default_scope"] == GLOBAL
    wanted = (GLOBAL, PERSONAL) if everywhere else (PERSONAL,)
    return next((scope for name in wanted for scope in ws.scopes if scope.name == name), None)
