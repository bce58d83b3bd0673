"""Which writes the user need not be asked about."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.hosts.event import ToolCall
    from muse_memory.store.session import Session


def is_expected(session: Session, tool: ToolCall) -> bool:
    """Whether the call is a save that answers an open request."""
    request = tool.arguments.get("replaces")
    is_save = tool.memory_tool == "memory_save"
    return is_save and isinstance(request, str) and request in session.part("requests")
