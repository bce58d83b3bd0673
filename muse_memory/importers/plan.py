"""Planning one import. It overwrites only topics that it wrote and nobody has edited."""

from __future__ import annotations

import time
from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from muse_memory.errors import UserError
from muse_memory.importers.note_reader import INDEX, NoteReader, NotKnowledgeError, SourceNote
from muse_memory.importers.source import MUXD, Scan
from muse_memory.redaction import redact
from muse_memory.store import files, versions
from muse_memory.store.change import Change
from muse_memory.store.import_ledger import (
    LOCAL_KEYS,
    Ledger,
    LedgerEntry,
    Mark,
    mark_of,
    marks_in,
    seal_of,
)
from muse_memory.store.scope import ARCHIVE, LIVE, Scope, split_shelf
from muse_memory.store.times import as_timestamp
from muse_memory.store.topic import Topic, revision
from muse_memory.topics.merge import successors
from muse_memory.workspace.scopes import Workspace

# The first five list topics. The others list notes, by their names in the source.
OUTCOMES = ("imported", "updated", "unchanged", "kept", "archived", "forgotten", "skipped")
Progress = Callable[[str, int, int], None]  # the step, and how much of how many is done


def no_progress(step: str, done: int, total: int) -> None:
    pass


class ImportPlan:
    """`read` needs no lock. `plan` and `archive_dropped` do, and add to one Change."""

    def __init__(self, ws: Workspace, scan: Scan, scope: Scope, *, force: bool = False) -> None:
        self.report: dict[str, list[str]] = {outcome: [] for outcome in OUTCOMES}
        self.report["problems"] = list(map(redact, scan.unread))
        self.bytes_read = 0
        self._ws, self._scan, self._scope, self._force = ws, scan, scope, force
        self._reader = NoteReader(scan)
        self._keys = {
            name: revision(f"{scan.source.id} {name}".encode("utf-8", "replace"))[:12]
            for name in scan.stamps
        }
        self._read: dict[str, SourceNote | None] = {}
        self._paths: dict[str, str] = {}  # of each topic to be written, by its note's name
        self._taken: set[str] = set()  # the new paths, in lower case

    def changed(self) -> list[str]:
        """The notes that are not as they were when last looked at."""
        entries = Ledger(self._scope).entries
        seen = {name: entries[key].stamp for name, key in self._keys.items() if key in entries}
        return sorted(name for name, stamp in self._scan.stamps.items() if seen.get(name) != stamp)

    def read(self, name: str) -> None:
        self._read[name] = None
        with self._reporting(name, NotKnowledgeError, OSError, UserError):
            note = self._read[name] = self._reader.note(name)
            self.bytes_read += len(note.topic.data)

    def plan(self, change: Change, progress: Progress = no_progress) -> None:
        self._change, self._ledger = change, Ledger(self._scope)
        self._earlier = {entry.id: entry for entry in self._ledger.standing()}
        # Read here: running out of time must end the import, and not pass for a bad note.
        self._marks = marks_in(self._scope, self._ws.caller.deadline)
        self._facts: dict[str, str] = {}  # the path of each key in use
        if self._scan.source.form == MUXD:
            index = self._ws.index(self._scope)
            index.refresh()
            self._facts = {card.key.casefold(): card.path for card in index.cards() if card.key}
        self._skip_loose_indexes()
        entries, writes = self._ledger.entries, []
        for name, note in self._read.items():
            key, stamp = self._keys[name], self._scan.stamps[name]
            entry = entries.get(key, LedgerEntry(self._scan.source.id, 0))
            entries[key] = entry._replace(stamp=stamp)
            if note:
                with self._reporting(name, UserError):
                    topic_id = self._id_of(note, key)
                    if place := self._decide(note, topic_id):
                        self._paths[name], old = place
                        writes.append((note, topic_id, old))
        # Only now is every note's path known, for the links between them.
        for done, (note, topic_id, old) in enumerate(writes):
            progress("Checking", done, len(writes))
            with self._reporting(note.name, UserError):
                self._write(note, topic_id, old)
        change.notes["source"] = self._scan.source.id
        change.afterwards.append(self._ledger.save)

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

    def _decide(self, note: SourceNote, topic_id: str) -> tuple[str, Topic | None] | None:
        """The path to write, and the topic that this replaces. Otherwise it reports why not."""
        if held := self._held(topic_id):
            topic, mark = held
            shelf, name = split_shelf(topic.path)
            self._record(note, topic_id, name)
            if shelf == ARCHIVE and mark.gone and not self._change.exists(self._scope, name):
                return name, topic  # the source has it again
            if shelf:
                self.report["forgotten"].append(redact(note.name))
            elif mark.digest != note.digest and (self._force or seal_of(topic) == mark.seal):
                return name, topic
            else:
                self._say("unchanged" if mark.digest == note.digest else "kept", name)
            return None
        earlier = self._earlier.get(topic_id)
        same_key = self._facts.get(note.topic.field("key").casefold())
        rival = self._change.read(self._scope, same_key or note.topic.path)
        if rival and not mark_of(rival) and rival.body.split() == note.topic.body.split():
            self._record(note, topic_id, rival.path)  # someone had copied it in
            self._say("unchanged", rival.path)
        elif rival and same_key:
            if self._force:
                return rival.path, rival
            self._say("kept", rival.path)
        elif earlier and (unmarked := self._unmarked.get(earlier.place)):
            self._say("unchanged" if earlier.digest == note.digest else "kept", unmarked)
        elif earlier and not (self._force and self._was_only_deleted(earlier)):
            self._ledger.entries[self._keys[note.name]] = earlier._replace(
                source=self._scan.source.id, stamp=self._scan.stamps[note.name], digest=note.digest
            )
            self.report["forgotten"].append(redact(note.name))
        elif rival and rival.kind == note.topic.kind == "bank" and not rival.statements():
            return rival.path, rival  # a page that was started, but never filled in
        else:
            return self._free_path(note.topic.path), None
        return None

    def _write(self, note: SourceNote, topic_id: str, old: Topic | None) -> None:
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

    def archive_dropped(self, most: float = float("inf")) -> bool:
        """Archive the untouched topics whose notes have gone. Returns whether that was all."""
        if self._scan.unread or not self._scan.stamps:  # they may only be out of sight
            return True
        claimed = self._claimed()
        for entry in self._ledger.entries.values():
            is_dropped = entry.source == self._scan.source.id and entry.id not in claimed
            if is_dropped and (held := self._held(entry.id)):
                topic, mark = held
                is_put_away = split_shelf(topic.path)[0] or mark.gone
                is_untouched = not is_put_away and seal_of(topic) == mark.seal
                if is_untouched and self._change.exists(self._scope, topic.path):
                    if len(self.report["archived"]) >= most:
                        return False
                    gone = str(mark._replace(gone="gone"))
                    self._change.shelve(self._scope, topic.path, ARCHIVE, imported=gone)
                    self._say("archived", topic.path)
        return True

    def _id_of(self, note: SourceNote, key: str) -> str:
        """The id in the mark of the note's topic. A new note's is its key."""
        entry = self._ledger.entries[key]
        if not entry.id:  # this text has an id already if the note or its whole source was renamed
            ids = [] if key in self._marks else self._unclaimed[note.digest]
            return ids.pop() if ids else self._moved_and_changed.get(note.name, key)
        if entry.id not in self._marks:  # if two machines imported it, sync has kept only one mark
            for other in self._unclaimed[entry.digest] + self._unclaimed[note.digest]:
                if other in self._marks and files.fingerprint(self._marks[other][0]) == entry.place:
                    return other
        return entry.id

    def _claimed(self) -> set[str]:
        """The ids of the notes that the source has now."""
        entries = self._ledger.entries
        return {entries[key].id for key in self._keys.values() if key in entries}

    @cached_property
    def _unclaimed(self) -> defaultdict[str, list[str]]:
        """By digest, the ids that belong to none of the source's notes."""
        claimed, found = {*self._keys.values(), *self._claimed()}, defaultdict(list)
        known = [(entry.digest, entry.id) for entry in self._earlier.values()]
        known += [(mark.digest, mark.id) for _, mark in self._marks.values()]
        for digest, topic_id in dict.fromkeys(known):
            if topic_id not in claimed:
                found[digest].append(topic_id)
        return found

    @cached_property
    def _moved_and_changed(self) -> dict[str, str]:
        """By a new note's name, the id of the one that it used to be."""
        notes, entries = list(filter(None, self._read.values())), self._ledger.entries
        digests, claimed = {note.digest for note in notes}, self._claimed()
        gone = {
            entry.id: held[0].with_fields(created=None)  # an import may have dated it
            for entry in self._earlier.values()
            if entry.source == self._scan.source.id and not self._scan.unread
            if entry.id not in claimed and entry.digest not in digests
            if (held := self._held(entry.id)) and not split_shelf(held[0].path)[0]
        }
        known = {key for key, entry in entries.items() if entry.id} | self._marks.keys()
        new = {note.name: note.topic for note in notes if self._keys[note.name] not in known}
        return {name: topic_id for topic_id, name in successors(gone, new).items()}

    def _held(self, topic_id: str) -> tuple[Topic, Mark] | None:
        topic = self._scope.read(self._marks[topic_id][0]) if topic_id in self._marks else None
        mark = mark_of(topic) if topic else None
        return (topic, mark) if topic and mark and mark.id == topic_id else None

    @cached_property
    def _unmarked(self) -> dict[str, str]:
        marked = {path for path, _ in self._marks.values()}
        return {files.fingerprint(p): p for p in self._scope.listing(LIVE) if p not in marked}

    def _was_only_deleted(self, earlier: LedgerEntry) -> bool:
        """Deleting a file leaves its history, and a purge or a move does not."""
        kept = versions.last_named(self._scope.key, earlier.place)
        return any(earlier.id in version.content for version in kept)

    def _free_path(self, wanted: str) -> str:
        """Names that differ only in case are one file on macOS and Windows."""
        path, number = self._change.free_path(self._scope, wanted), 1
        while path.casefold() in self._taken:
            number += 1
            path = self._change.free_path(self._scope, f"{wanted[:-3]}-{number}.md")
        self._taken.add(path.casefold())
        return path

    def _record(self, note: SourceNote, topic_id: str, path: str) -> None:
        source, stamp = self._scan.source.id, self._scan.stamps[note.name]
        entry = LedgerEntry(source, stamp, topic_id, note.digest, files.fingerprint(path))
        self._ledger.entries[self._keys[note.name]] = entry
        self._ledger.undone.discard(topic_id)

    def _say(self, outcome: str, path: str) -> None:
        self.report[outcome].append(self._scope.ref(path))

    @contextmanager
    def _reporting(self, name: str, *errors: type[Exception]) -> Iterator[None]:
        """One bad note does not stop the others."""
        try:
            yield
        except errors as error:
            outcome = "skipped" if isinstance(error, NotKnowledgeError) else "problems"
            why = getattr(error, "strerror", None) or error
            self.report[outcome].append(redact(f"{name}: {why}"))


def _as_written(setting: str) -> object:
    switches = {"true": True, "false": False}
    return int(setting) if setting.isdecimal() else switches.get(setting, setting)
