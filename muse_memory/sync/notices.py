"""One line for the user about what syncs have done, at their next prompt."""

from __future__ import annotations

from muse_memory.hosts.slash_commands import prefix
from muse_memory.store import database, records
from muse_memory.store.scope import Scope
from muse_memory.text import counted
from muse_memory.workspace.scopes import Workspace


def note(scope: Scope, topics: int = 0, conflicts: int = 0, *, trouble: bool = False) -> None:
    if any((news := {"topics": topics, "conflicts": conflicts, "trouble": trouble}).values()):
        with database.Transaction():
            before = records.NOTICES.get(scope.key, "synced")
            totals = {key: before.get(key, 0) + number for key, number in news.items()}
            records.NOTICES.put(scope.key, "synced", totals)


def since_last_prompt(ws: Workspace) -> list[str]:
    """One line for all that syncs have done to this workspace's scopes since the last prompt."""
    noted = {scope.key: records.NOTICES.get(scope.key, "synced") for scope in ws.scopes()}
    ours = [news for key, news in noted.items() if news and records.NOTICES.remove(key, "synced")]
    topics, conflicts, trouble = (
        sum(news.get(k, 0) for news in ours) for k in ("topics", "conflicts", "trouble")
    )
    parts = [f"synced {topics} {'memory' if topics == 1 else 'memories'}"] if topics else []
    if conflicts:
        parts.append(
            f"kept both sides of {counted(conflicts, 'conflict')} ({prefix(ws.caller.host)}approve)"
        )
    if trouble:
        parts.append("could not sync everything (muse-memory sync status)")
    return [f"muse-memory {', and '.join(parts)}."] if parts else []
