"""A scope in whose own directory 1.1.0 kept its store. It is read where it lies.

Converting it unasked would change tracked files in the middle of someone's work. So the sidecar
speaks for each topic until that topic is first written, and `archive/` counts as the archive.
"""

from __future__ import annotations

import os

from muse_memory.importers.v1 import stores
from muse_memory.store.listing import stamp_of, walk
from muse_memory.store.scope import ARCHIVE, LIVE, Scope, split_shelf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.importers.v1.old_store import OldStore
    from muse_memory.store.topic import Topic

_OLD_ARCHIVE = "archive/"


class OldScope(Scope):
    _old: OldStore | None = None

    def locate(self, path: str) -> str:
        place, (shelf, name) = super().locate(path), split_shelf(path)
        if shelf == ARCHIVE and not os.path.lexists(place):
            older = super().locate(_OLD_ARCHIVE + name)
            return older if os.path.isfile(older) else place
        return place

    def topic(self, path: str, data: bytes, modified: float) -> Topic:
        from muse_memory.importers.v1.old_store import OldStore

        topic, (shelf, name) = super().topic(path, data, modified), split_shelf(path)
        if shelf not in (LIVE, ARCHIVE) or topic.field("updated"):  # which 1.1.0 never wrote
            return topic
        self._old = self._old or OldStore(self.directory)
        return self._old.with_metadata(topic, _OLD_ARCHIVE + name if shelf else name)

    def stamp(self, path: str) -> int | None:
        own = super().stamp(path)
        return None if own is None else own ^ self._sidecar_stamp()

    def listing(self, *shelves: str) -> dict[str, int]:
        found: dict[str, int] = {}
        folder = os.path.join(self.directory, _OLD_ARCHIVE[:-1])
        if ARCHIVE in shelves and not os.path.islink(folder):
            walk(folder, ARCHIVE, found)
        found.update(super().listing(*shelves))
        sidecar = self._sidecar_stamp()  # a teammate on 1.1.0 may pin a topic
        return {p: stamp ^ sidecar for p, stamp in found.items() if not p.startswith(_OLD_ARCHIVE)}

    def _sidecar_stamp(self) -> int:
        try:
            return stamp_of(os.stat(os.path.join(self.directory, stores.META)))
        except OSError:
            return 0
