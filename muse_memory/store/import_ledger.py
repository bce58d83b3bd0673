"""What has been imported into a scope.

A topic carries a mark, which goes with it through renames, shelves and sync. The ledger is for what
a mark cannot say: that a topic which is nowhere any more was once here. It holds only hashes, so a
purge leaves nothing in it to read.
"""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from typing import NamedTuple

from muse_memory.errors import BusyError
from muse_memory.store import files, records
from muse_memory.store.change import Change
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.scope import ARCHIVE, LARGEST_TOPIC, LIVE, TRASH, Scope
from muse_memory.store.topic import Topic, revision
from muse_memory.text import tidy

MARK = "imported"
_MARK_LINE = re.compile(rf"""\n{MARK}: *["']?([0-9a-z ]{{30,50}})""")
# How a topic is treated here. Changing these is no edit, and the source never resets them.
LOCAL_KEYS = ("pinned", "importance", "expires", "created")
_UNSEALED = (*LOCAL_KEYS, "updated", "anchors", "anchored_in", MARK)


class Mark(NamedTuple):
    id: str
    digest: str  # of the note, when it was last taken
    seal: str  # of the topic, as that left it
    gone: str = ""  # set when it was archived because its note had gone

    def __str__(self) -> str:
        return " ".join(self).strip()


def mark_of(topic: Topic) -> Mark | None:
    return _parsed(topic.field(MARK))


def marks_in(scope: Scope, deadline: float) -> dict[str, tuple[str, Mark]]:
    """By id, each imported topic's path and mark. A live topic counts before a shelved copy."""
    found = {}
    for shelf in (TRASH, ARCHIVE, LIVE):
        folder = scope.folder(shelf)
        for path in sorted(scope.listing(shelf)):
            if time.monotonic() > deadline:
                raise BusyError("there was no time to read the scope")
            # Parsing every topic would be most of what following a source costs.
            with suppress(OSError):
                data = files.read_bytes(os.path.join(folder, path[len(shelf) :]), LARGEST_TOPIC)
                line = _MARK_LINE.search(tidy(stored_text(data or b"")))
                if mark := _parsed(line[1]) if line else None:
                    found[mark.id] = (path, mark)
    return found


def _parsed(text: str) -> Mark | None:
    parts = text.split()
    is_ours = len(parts) in (3, 4) and len(parts[0]) == len(parts[1]) == 12
    return Mark(*parts) if is_ours else None


def seal_of(topic: Topic) -> str:
    fields = sorted((key, topic.field(key)) for key in topic.fields if key not in _UNSEALED)
    return revision(files.to_json([fields, topic.body.strip()]))[:8]


class LedgerEntry(NamedTuple):
    source: str
    stamp: int  # of the note, when it was last looked at
    id: str = ""  # its topic's, if it has had one
    digest: str = ""
    place: str = ""  # the fingerprint of its topic's name


class Ledger:
    def __init__(self, scope: Scope) -> None:
        self._place = scope.key, "imports"
        kept = records.IMPORTS.get(*self._place, notes=dict, undone=list)
        self.entries = {
            key: LedgerEntry(*row)
            for key, row in kept.get("notes", {}).items()
            if isinstance(row, list) and list(map(type, row)) == [str, int, str, str, str]
        }
        self.undone = set(map(str, kept.get("undone", ())))  # ids that may be imported afresh

    def standing(self) -> list[LedgerEntry]:
        """Those that were given a topic, by an import that has not been undone."""
        return [e for e in self.entries.values() if e.id and e.id not in self.undone]

    def save(self) -> None:
        records.IMPORTS.put(*self._place, {"notes": self.entries, "undone": sorted(self.undone)})


def note_undo(change: Change) -> None:
    """Undoing an import takes its topics away without forgetting them."""
    for scope in {write.scope for write in change.writes}:
        writes = [write for write in change.writes if write.scope is scope]
        ledger = Ledger(scope)
        ledger.undone |= _ids([write.before for write in writes])
        ledger.undone -= _ids([write.after for write in writes])
        ledger.save()


def _ids(contents: list[bytes | None]) -> set[str]:
    return {mark.id for data in contents if data and (mark := mark_of(Topic("", data)))}
