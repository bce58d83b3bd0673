"""Where a purged topic still stands in a store that was adopted. We never write to those."""

from __future__ import annotations

import os
from collections.abc import Iterator

from muse_memory.redaction import redact
from muse_memory.store import adopted, files
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.scope import Scope
from muse_memory.store.topic import Topic
from muse_memory.text import tidy

LARGEST_FILE = 16 * 1024 * 1024
_HIDDEN = (".trash", ".memory-", ".pending", ".rag-")


def originals(scope: Scope, topic: Topic) -> list[str]:
    """The files of adopted stores that still hold this topic."""
    name = topic.path.rpartition("/")[2]
    openings = [said[:100] for said in topic.statements()[:200] if len(said) > 15]
    found = []
    for record in adopted.records():
        for path in _files_left(record["store"], scope):
            is_namesake = record["scope"] == scope.key and os.path.basename(path) == name
            words = _words_in(path)
            if is_namesake or any(opening in words for opening in openings):
                found.append(path)
    return sorted(found)


def _files_left(store: str, scope: Scope) -> Iterator[str]:
    """Among a scope's own topics, only the hidden files are still 1.1.0's."""
    for folder, _, names in os.walk(store):
        for path in (os.path.join(folder, name) for name in names):
            if store != scope.directory or path[len(store) + 1 :].startswith(_HIDDEN):
                yield path


def _words_in(path: str) -> str:
    try:
        data = files.read_bytes(path, LARGEST_FILE) if os.path.isfile(path) else None
    except OSError:
        data = None
    return " ".join(redact(tidy(stored_text(data or b""))).split())
