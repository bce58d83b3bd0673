"""Export and import."""

from __future__ import annotations

from typing import Any

from muse_memory.errors import UserError
from muse_memory.exchange import bundle
from muse_memory.redaction import redact
from muse_memory.service.workspace import Workspace
from muse_memory.service.writing import changing
from muse_memory.store.scope import LIVE, split_shelf
from muse_memory.store.topic import Topic


def export(ws: Workspace, scope_name: str | None = None) -> tuple[str, dict[str, Any]]:
    """The bundle, and a summary of what is in it."""
    scopes: dict[str, list[bundle.Item]] = {}
    for scope in ws.scopes_named(scope_name):
        topics = filter(None, map(scope.read, sorted(scope.listing(LIVE))))
        items = [bundle.Item(scope.name, t.path, t.with_text(redact(t.text)).data) for t in topics]
        scopes.setdefault(scope.name, []).extend(items)
    return bundle.render(scopes), {"scopes": list(scopes), "files": sum(map(len, scopes.values()))}


def import_bundle(
    ws: Workspace, data: bytes, scope_name: str | None = None, *, force: bool = False
) -> dict[str, Any]:
    imported, skipped = [], []
    with changing(ws, "import") as change:
        for item in bundle.parse(data):
            scope = ws.scope(scope_name or item.scope)
            if split_shelf(item.path)[0]:
                raise UserError(f"{item.path[:80]!r} is not a topic's name; fix it in the bundle")
            if change.exists(scope, item.path) and not force:
                skipped.append(scope.ref(item.path))
            else:
                change.put(scope, item.path, Topic(item.path, item.data))
                imported.append(scope.ref(item.path))
    return {"imported": imported, "skipped": skipped, "redacted": change.redacted}
