"""Converting a scope in whose own folder 1.1.0 kept its store.

The sidecar's metadata goes into each topic, and `archive/` becomes the archive. The sidecar itself
stays, and doing it all again changes nothing.
"""

from __future__ import annotations

from muse_memory.errors import UserError
from muse_memory.importers.v1.old_store import OldStore
from muse_memory.redaction import redact
from muse_memory.store.change import Change
from muse_memory.store.scope import ARCHIVE, TRASH, Scope


def convert(change: Change, scope: Scope, old: OldStore) -> list[str]:
    """Returns the refs of the topics that change."""
    refs = []
    for shelf, name, topic in old.topics():
        if shelf == TRASH:  # it is local now, so adoption copies it
            continue
        try:
            path, converted = name, old.with_metadata(topic)
            if shelf == ARCHIVE:
                path = change.free_path(scope, ARCHIVE + name)
                change.move(scope, topic.path, path)
                change.backdate(scope, path, topic.modified)
            if converted.data != topic.data:
                change.put(scope, path, converted)
            if shelf or converted.data != topic.data:
                refs.append(scope.ref(path))
        except UserError as error:
            old.problems.append(redact(f"{topic.path}: {error}"))
    return refs


def is_due(scope: Scope) -> bool:
    return bool(convert(Change("import", ""), scope, OldStore(scope.directory)))
