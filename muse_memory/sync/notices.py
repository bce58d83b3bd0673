"""One line for the user about what syncs have done, at their next prompt."""

from __future__ import annotations

import os

from muse_memory.hosts.slash_commands import prefix
from muse_memory.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.scope import Scope
    from muse_memory.workspace.scopes import Workspace


def note(scope: Scope, topics: int = 0, conflicts: int = 0, *, trouble: bool = False) -> None:
    if marks := b"." * topics + b"c" * conflicts + (b"!" if trouble else b""):
        files.append(os.path.join(scope.state, "synced"), marks)


def since_last_prompt(ws: Workspace) -> list[str]:
    """One line for all that syncs have done to this workspace's scopes since the last prompt."""
    marks = b""
    for scope in ws.scopes:
        path = os.path.join(scope.state, "synced")
        found = files.read_bytes(path)
        if found and files.can_write(scope.state) and files.remove(path):
            marks += found
    topics, conflicts = marks.count(b"."), marks.count(b"c")
    parts = [f"synced {topics} {'memory' if topics == 1 else 'memories'}"] if topics else []
    if conflicts:
        counted = f"{conflicts} conflict{'s' if conflicts > 1 else ''}"
        parts.append(f"kept both sides of {counted} ({prefix(ws.caller.host)}approve)")
    if b"!" in marks:
        parts.append("could not sync everything (muse-memory sync status)")
    return [f"muse-memory {', and '.join(parts)}."] if parts else []
