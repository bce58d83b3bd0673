"""Planning one import. The source changes only what it wrote itself and nobody has touched."""

from __future__ import annotations

import os
import time
from bisect import insort
from collections.abc import Callable, Iterable
from functools import cached_property

from muse_memory.errors import UserError
from muse_memory.importers.notes import INDEX, Note, NotKnowledgeError, Reader
from muse_memory.importers.source import Scan
from muse_memory.redaction import redact
from muse_memory.store import files, history
from muse_memory.store.change import Change
from muse_memory.store.import_ledger import (
    LOCAL_KEYS,
    Entry,
    Ledger,
    Mark,
    mark_of,
    marks_in,
    seal_of,
)
from muse_memory.store.scope import ARCHIVE, LIVE, Scope, split_shelf
from muse_memory.store.times import as_timestamp
from muse_memory.store.topic import Topic, revision

# The first five list topics. The others list notes, by their names in the source.
OUTCOMES = ("imported", "updated", "unchanged", "kept", "archived", "forgotten", "skipped")


class ImportPlan:
    """`read` needs no lock. `plan` does, and adds to one Change."""

    def __init__(self, scan: Scan, scope: Scope, deadline: float = float("inf")) -> None:
        self.report: dict[str, list[str]] = {outcome: [] for outcome in OUTCOMES}
        self.report["problems"] = list(map(redact, scan.unread))
        self._scan, self._scope, self._deadline = scan, scope, deadline
        self._reader = Reader(scan)
        self._keys = {
            name: revision(f"{scan.source.id} {name}".encode("utf-8", "replace"))[:12]
            for name in scan.stamps
        }
        self._read: dict[str, Note | None] = {}

    def changed(self) -> list[str]:
        """The notes that are not as they were when last looked at."""
        entries = Ledger(self._scope).entries
        seen = {name: entries[key].stamp for name, key in self._keys.items() if key in entries}
        return sorted(name for name, stamp in self._scan.stamps.items() if seen.get(name) != stamp)

    def read(self, name: str) -> int:
        """Returns the note's size."""
        note = self._read[name] = None
        try:
            note = self._read[name] = self._reader.note(name)
        except NotKnowledgeError as what:
            self.report["skipped"].append(redact(f"{name}: {what}"))
        except (OSError, UserError) as error:
            self._problem(name, error)
        return len(note.topic.data) if note else 0

    def plan(
        self,
        change: Change,
        facts: dict[str, str],
        *,
        force: bool = False,
        mirror: bool = False,
        most_archived: float = float("inf"),
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        """`facts` has the path of each key in use. `mirror` archives what the source has dropped."""
        self._change, self._facts, self._force = change, facts, force
        self._ledger = ledger = Ledger(self._scope)
        self._taken: set[str] = set()
        self._paths: dict[str, str] = {}  # of each note's topic
        self._skip_loose_indexes()
        writes = []
        for name, note in self._read.items():
            key, stamp = self._keys[name], self._scan.stamps[name]
            entry = ledger.entries.get(key, Entry(self._scan.source.id, stamp))
            ledger.entries[key] = entry._replace(stamp=stamp)
            try:
                if note and (write := self._decide(note, self._id_of(note, entry) or key)):
                    writes.append((note, *write))
            except UserError as error:
                self._problem(name, error)
        for done, (note, topic_id, old) in enumerate(writes):
            progress(done, len(writes))
            try:
                self._write(note, topic_id, old)
            except UserError as error:
                self._problem(note.name, error)
        if mirror and self._scan.stamps and not self._scan.unread:
            self._archive_dropped(most_archived)
        change.afterwards.append(ledger.save)

    def _skip_loose_indexes(self) -> None:
        """An index has nothing to remember, but a link to one that is left out would be broken."""
        notes = list(filter(None, self._read.values()))
        had_topic = {key for key, entry in self._ledger.entries.items() if entry.id}
        loose = {n.name: n for n in notes if n.is_index and self._keys[n.name] not in had_topic}
        taken = [note for note in notes if note.name not in loose]
        while taken and loose:
            linked = self._reader.linked_from(taken.pop())
            taken += [loose.pop(name) for name in linked if name in loose]
        for name in loose:
            self._read[name] = None
            insort(self.report["skipped"], redact(f"{name}: {INDEX}"))

    def _decide(self, note: Note, topic_id: str) -> tuple[str, Topic | None] | None:
        """Reports a note that needs no write. Otherwise: its topic's id, and what it replaces."""
        if held := self._held(topic_id):
            topic, mark = held
            shelf, name = split_shelf(topic.path)
            self._paths[note.name] = name
            self._record(note, topic_id, name)
            if shelf == ARCHIVE and mark.gone and not self._change.exists(self._scope, name):
                return topic_id, topic
            if shelf:
                self.report["forgotten"].append(redact(note.name))
            elif mark.digest == note.digest:
                self._say("unchanged", name)
            elif self._force or seal_of(topic) == mark.seal:
                return topic_id, topic
            else:
                self._say("kept", name)
            return None
        earlier = self._earlier.get(topic_id)
        rival_path = self._facts.get(note.topic.field("key").casefold())
        rival = self._change.read(self._scope, rival_path or note.topic.path)
        if rival and not mark_of(rival) and rival.body.split() == note.topic.body.split():
            self._record(note, topic_id, rival.path)  # someone had copied it in
            self._say("unchanged", rival.path)
        elif rival and rival_path and self._force:
            self._paths[note.name] = rival.path
            return topic_id, rival
        elif rival and rival_path:
            self._say("kept", rival.path)
        elif earlier and (unmarked := self._unmarked.get(earlier.place)):
            self._say("unchanged" if earlier.digest == note.digest else "kept", unmarked)
        elif earlier and not (self._force and self._was_only_deleted(earlier)):
            self._ledger.entries[self._keys[note.name]] = earlier._replace(
                source=self._scan.source.id, stamp=self._scan.stamps[note.name], digest=note.digest
            )
            self.report["forgotten"].append(redact(note.name))
        elif rival and rival.kind == note.topic.kind == "bank" and not rival.statements():
            self._paths[note.name] = rival.path  # a page that was started, but never filled in
            return topic_id, rival
        else:
            self._paths[note.name] = self._free_path(note.topic.path)
            return topic_id, None
        return None

    def _write(self, note: Note, topic_id: str, old: Topic | None) -> None:
        change, scope, path = self._change, self._scope, self._paths[note.name]
        topic = self._reader.relinked(note, path, self._path_of)
        if old:
            ours = {key: _as_written(old.setting(key)) for key in LOCAL_KEYS}
            topic = topic.with_fields(**ours, updated=as_timestamp(time.time()))
            if old.path != path:
                change.move(scope, old.path, path)
        change.put(scope, path, topic)
        if written := change.read(scope, path):  # redacted, which is what the seal must fit
            mark = Mark(topic_id, note.digest, seal_of(written))
            change.set_bytes(scope, path, written.with_fields(imported=str(mark)).data)
        self._record(note, topic_id, path)
        self._say("updated" if old else "imported", path)

    def _path_of(self, name: str) -> str:
        entry = self._ledger.entries.get(self._keys[name])
        held = self._marks.get(entry.id) if entry else None
        return self._paths.get(name) or (split_shelf(held[0])[1] if held else "")

    def _archive_dropped(self, most: float) -> None:
        entries, source = self._ledger.entries, self._scan.source.id
        present = set(self._keys.values())
        dropped = [key for key in entries if entries[key].source == source and key not in present]
        wanted = {entries[key].id for key in present if key in entries}
        for key in dropped:
            held = None if entries[key].id in wanted else self._held(entries[key].id)
            if held and not (split_shelf(held[0].path)[0] or held[1].gone):
                topic, mark = held
                if seal_of(topic) == mark.seal and self._change.exists(self._scope, topic.path):
                    if len(self.report["archived"]) >= most:
                        return
                    gone = str(mark._replace(gone="gone"))
                    self._change.shelve(self._scope, topic.path, ARCHIVE, imported=gone)
                    self._say("archived", topic.path)

    def _id_of(self, note: Note, entry: Entry) -> str:
        """If two machines each imported it, sync has kept the mark of only one."""
        if not entry.id:
            return self._moved(note)
        if entry.id not in self._marks:
            alike: list[str] = self._unclaimed.get(entry.digest, [])
            for other in alike + self._unclaimed.get(note.digest, []):
                if other in self._marks and files.fingerprint(self._marks[other][0]) == entry.place:
                    return other
        return entry.id

    def _moved(self, note: Note) -> str:
        """The id that this text already has, if the note or its whole source was renamed."""
        if self._keys[note.name] in self._marks:
            return ""
        ids = self._unclaimed.get(note.digest)
        return ids.pop() if ids else ""

    @cached_property
    def _unclaimed(self) -> dict[str, list[str]]:
        keys, entries = set(self._keys.values()), self._ledger.entries
        claimed = keys | {entries[key].id for key in keys if key in entries}
        known: Iterable[Entry | Mark] = (
            *self._earlier.values(),
            *(mark for _, mark in self._marks.values()),
        )
        found: dict[str, list[str]] = {}
        for digest, topic_id in dict.fromkeys((item.digest, item.id) for item in known):
            if topic_id not in claimed:
                found.setdefault(digest, []).append(topic_id)
        return found

    @cached_property
    def _earlier(self) -> dict[str, Entry]:
        entries = self._ledger.entries.values()
        return {e.id: e for e in entries if e.id and e.id not in self._ledger.undone}

    @cached_property
    def _marks(self) -> dict[str, tuple[str, Mark]]:
        return marks_in(self._scope, self._deadline)

    def _held(self, topic_id: str) -> tuple[Topic, Mark] | None:
        topic = self._scope.read(self._marks[topic_id][0]) if topic_id in self._marks else None
        mark = mark_of(topic) if topic else None
        return (topic, mark) if topic and mark and mark.id == topic_id else None

    @cached_property
    def _unmarked(self) -> dict[str, str]:
        marked = {path for path, _ in self._marks.values()}
        return {files.fingerprint(p): p for p in self._scope.listing(LIVE) if p not in marked}

    def _was_only_deleted(self, earlier: Entry) -> bool:
        """Deleting a file leaves its history, and a purge does not."""
        paths = history.version_files(os.path.join(self._scope.state, "history", earlier.place))
        return any(earlier.id in history.read_version(path).get("content", "") for path in paths)

    def _free_path(self, wanted: str) -> str:
        """Names that differ only in case are one file on macOS and Windows."""
        path, number = self._change.free_path(self._scope, wanted), 1
        while path.casefold() in self._taken:
            number += 1
            path = self._change.free_path(self._scope, f"{wanted[:-3]}-{number}.md")
        self._taken.add(path.casefold())
        return path

    def _record(self, note: Note, topic_id: str, path: str) -> None:
        source, stamp = self._scan.source.id, self._scan.stamps[note.name]
        entry = Entry(source, stamp, topic_id, note.digest, files.fingerprint(path))
        self._ledger.entries[self._keys[note.name]] = entry
        self._ledger.undone.discard(topic_id)

    def _say(self, outcome: str, path: str) -> None:
        self.report[outcome].append(self._scope.ref(path))

    def _problem(self, name: str, error: Exception) -> None:
        why = getattr(error, "strerror", None) or error
        self.report["problems"].append(redact(f"{name}: {why}"))


def _as_written(setting: str) -> object:
    return {"true": True, "false": False}.get(
        setting, int(setting) if setting.isdecimal() else setting
    )
