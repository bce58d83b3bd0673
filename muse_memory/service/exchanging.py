"""Export and import."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from muse_memory.errors import UserError
from muse_memory.exchange import bundle
from muse_memory.redaction import redact
from muse_memory.service.workspace import Workspace
from muse_memory.service.writing import changing
from muse_memory.store.scope import ARCHIVE, LIVE, split_shelf
from muse_memory.store.topic import Topic


def export(
    ws: Workspace, scope_name: str | None = None, *, archive: bool = False
) -> tuple[str, dict[str, Any]]:
    """The bundle, and a summary of what is in it."""
    scopes: dict[str, dict[str, bundle.Item]] = {}
    for scope in ws.scopes_named(scope_name):
        items = scopes.setdefault(scope.name, {})
        paths = scope.listing(LIVE, ARCHIVE) if archive else scope.listing(LIVE)
        for topic in filter(None, map(scope.read, sorted(paths))):
            path = topic.path
            while path in items:  # Muse's directory for a subfolder has the same scope name
                path = f"{path.removesuffix('.md')}-2.md"
            topic = topic.whole()
            modified = 0 if topic.field("created", "date") else int(topic.modified)
            data = topic.with_text(redact(topic.text)).data
            items[path] = bundle.Item(scope.name, path, data, modified)
    text = bundle.render({name: list(items.values()) for name, items in scopes.items()})
    return text, {"scopes": list(scopes), "files": sum(map(len, scopes.values()))}


def import_bundle(
    ws: Workspace, data: bytes, scope_name: str | None = None, *, force: bool = False
) -> dict[str, Any]:
    imported, skipped = [], []
    with changing(ws, "import") as change:
        for item in bundle.parse(data):
            scope = ws.scope(scope_name or item.scope)
            if split_shelf(item.path)[0] not in (LIVE, ARCHIVE):
                raise UserError(f"{item.path[:80]!r} is not a topic's name; fix it in the bundle")
            if change.exists(scope, item.path) and not force:
                skipped.append(scope.ref(item.path))
            else:
                change.put(scope, item.path, Topic(item.path, item.data))
                imported.append(scope.ref(item.path))
                if item.modified:
                    times = (item.modified, item.modified)
                    change.afterwards.append(partial(os.utime, scope.locate(item.path), times))
    return {"imported": imported, "skipped": skipped, "redacted": change.redacted}
