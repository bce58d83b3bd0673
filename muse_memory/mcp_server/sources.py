"""Other tools' memory, for an agent. It names a source by its id, and never by a path."""

from __future__ import annotations

from typing import Any

from muse_memory.errors import UsageError
from muse_memory.importers import import_notes
from muse_memory.importers.discover import discover
from muse_memory.workspace.scopes import Workspace

SHOWN = 10
COLUMNS = {
    name.capitalize(): name
    for name in ("id", "label", "notes", "imported", "followed", "path", "problem")
}
listed = discover


def import_(ws: Workspace, source_id: str) -> dict[str, Any]:
    """A vault's worth of names, or of diff, would fill the agent's context."""
    if not source_id:
        raise UsageError("import needs a source's id, as ref; see: muse-memory discover")
    result = import_notes.import_discovered(ws, source_id)
    return {
        key: {"count": len(value), "first": value[:SHOWN]} if isinstance(value, list) else value
        for key, value in result.items()
        if value
    }
