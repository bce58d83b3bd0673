"""A Change: a planned set of file writes, and the only way that a topic is ever written.

Planning validates and redacts. Applying, under the lock, checks that no file has moved on, keeps
the old versions, and replaces all the files or none.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from muse_memory.errors import ConflictError, UserError
from muse_memory.redaction import find_secrets, random_strings, redact
from muse_memory.store import change_log, database, error_log, files, journal, usage, versions
from muse_memory.store.queue import QueueEntry
from muse_memory.store.scope import (
    ARCHIVE,
    LARGEST_TOPIC,
    LIVE,
    TRASH,
    Scope,
    is_topic_name,
    split_shelf,
)
from muse_memory.store.topic import Topic, revision

ScopedPath = tuple[Scope, str]


class Write(NamedTuple):
    scope: Scope
    path: str
    before: bytes | None
    after: bytes | None


class Change:
    def __init__(self, verb: str, actor: str) -> None:
        self.id = change_log.next_id()
        self.verb = verb
        self.actor = actor
        self.notes: dict[str, Any] = {}  # the optional fields of its `ChangeRecord`
        self.redacted: list[str] = []
        self.afterwards: list[Callable[[], object]] = []  # local bookkeeping, never undone
        # Set by a purge: these take the place of the old versions and the list of files.
        self.erasures: list[journal.Step] | None = None
        self.renamed: dict[ScopedPath, ScopedPath] = {}  # new name: the one that it had
        self.statements: list[list[Any]] = []  # for the database; each is safe to repeat
        self.proposals: list[tuple[QueueEntry, bool]] = []  # each with whether it is settled
        # Adds to the frontmatter of each live topic whose words change.
        self.annotate: Callable[[Scope, Topic], Topic] | None = None
        self._file: tuple[str, journal.Step] | None = None  # the one write that is to no topic
        self._files: dict[tuple[str, str], Write] = {}

    @property
    def writes(self) -> list[Write]:
        return [write for write in self._files.values() if write.before != write.after]

    def read(self, scope: Scope, path: str) -> Topic | None:
        """The topic as this Change would leave it."""
        _, _, before, data = self._planned(scope, path)
        if data is None:
            return None
        place = scope.locate(path)
        modified = os.path.getmtime(place) if os.path.exists(place) else time.time()
        return (scope.topic if data == before else Topic)(path, data, modified)

    def exists(self, scope: Scope, path: str) -> bool:
        planned = self._files.get((scope.key, path))
        return planned.after is not None if planned else os.path.exists(scope.locate(path))

    def free_path(self, scope: Scope, path: str) -> str:
        """`path`, numbered if need be. A new live topic does not take a shelved one's name."""
        shelf, name = split_shelf(path)
        shelves = (shelf,) if shelf else (LIVE, ARCHIVE, TRASH)
        candidate, number = name, 1
        while any(self.exists(scope, place + candidate) for place in shelves):
            number += 1
            candidate = f"{name.removesuffix('.md')}-{number}.md"
        return shelf + candidate

    def own_or_free_path(self, scope: Scope, path: str) -> str:
        """For a topic that may have this name on a shelf already."""
        return self.free_path(scope, path) if self.exists(scope, path) else path

    def put(self, scope: Scope, path: str, topic: Topic) -> None:
        """Write a topic. Secrets that someone typed into this very file stay; new ones do not."""
        if not (is_topic_name(split_shelf(path)[1]) and path.isprintable()) or find_secrets(path):
            raise UserError(f"{redact(path)[:80]!r} cannot be a topic's name; choose another")
        topic = topic.with_text(topic.text)  # as UTF-8
        current = self.read(scope, path)
        if self.annotate and not split_shelf(path)[0] and _words(topic) != _words(current):
            topic = self.annotate(scope, topic)
        if len(topic.data) > LARGEST_TOPIC:
            raise UserError(f"{scope.ref(path)} would be over 1 MiB; split it into smaller topics")
        known = current.text if current else ""
        if scope.shared:
            refuse_secrets(f"{path}\n{topic.text}", f"{path}\n{known}" if current else "")
        elif (clean := redact(topic.text, keep_from=known)) != topic.text:
            topic = topic.with_text(clean)
            self.redacted.append(scope.ref(path))
        self.set_bytes(scope, path, topic.data)

    def backdate(self, scope: Scope, path: str, modified: float) -> None:
        """A topic with no date of its own is dated by its file, so a copy keeps that time."""
        self.afterwards.append(partial(os.utime, scope.locate(path), (modified, modified)))

    def remove(self, scope: Scope, path: str) -> None:
        self.set_bytes(scope, path, None)

    def move(self, scope: Scope, path: str, target: str, into: Scope | None = None) -> None:
        topic, new = self.read(scope, path), (into or scope, target)
        self.set_bytes(*new, topic.data if topic else None)
        self.remove(scope, path)
        self.follow((scope, path), new)

    def follow(self, old: ScopedPath, new: ScopedPath) -> None:
        """The topic at `new` is the one that was at `old`, and takes its history along."""
        old, new = ((scope, split_shelf(path)[1]) for scope, path in (old, new))
        if old != new:
            self.renamed[new] = self.renamed.pop(old, old)

    def shelve(self, scope: Scope, path: str, shelf: str, **fields: object) -> str:
        """Move a topic to the archive or the trash, and return its path there."""
        target = self.free_path(scope, shelf + split_shelf(path)[1])
        self.move(scope, path, target)
        if fields and (topic := self.read(scope, target)):
            self.put(scope, target, topic.with_fields(**fields))
        return target

    def make_way(self, scope: Scope, name: str) -> dict[ScopedPath, ScopedPath]:
        """A new topic takes this name, so a shelved one that has it is numbered. Returns its move."""
        paths = (shelf + name for shelf in (ARCHIVE, TRASH))
        shelved = [path for path in paths if scope.stamp(path) and self.exists(scope, path)]
        numbered = self.free_path(scope, name)
        for path in shelved:
            self.move(scope, path, split_shelf(path)[0] + numbered)
        return {(scope, path): (scope, split_shelf(path)[0] + numbered) for path in shelved}

    def set_bytes(self, scope: Scope, path: str, data: bytes | None) -> None:
        """Unchecked: only for bytes that this scope holds or has held."""
        if scope.lender:
            raise UserError(f"{scope.ref(path)} was shared in {scope.lender}; change it there")
        self._files[scope.key, path] = self._planned(scope, path)._replace(after=data)

    def propose(self, entry: QueueEntry, *, is_settled: bool = False) -> None:
        self.proposals.append((entry, is_settled))
        with database.Deferred(self.statements):
            entry.save(is_settled=is_settled)

    def settle(self, entry: QueueEntry) -> None:
        """Take it out of the queue. Undoing this Change puts it back."""
        self.propose(entry, is_settled=True)

    def add_to_file(self, place: str, name: str, before: bytes | None, added: bytes) -> None:
        """Append to a file of the user's. Undo needs only its length, so history keeps no copy."""
        after = (before or b"") + added
        length = None if before is None else len(before)
        note = {"place": place, "name": name, "length": length, "after": revision(after)}
        self.notes["added"] = note
        self._file = name, journal.Step(place, after, True, before, private=False)

    def take_from_file(self, added: dict[str, Any]) -> None:
        """Reverse `add_to_file`, given its note."""
        now = files.read_bytes(added["place"])
        if now is None or revision(now) != added["after"] or os.path.islink(added["place"]):
            raise ConflictError(
                f"{added['name']} has changed since; take the lines out by hand, and restore the topic"
            )
        before = None if added["length"] is None else now[: added["length"]]
        self.notes["taken_from"] = added["name"]
        self._file = added["name"], journal.Step(added["place"], before, True, now, private=False)

    def _planned(self, scope: Scope, path: str) -> Write:
        if (scope.key, path) not in self._files:
            place = scope.locate(path)
            if os.path.exists(place) and not os.path.isfile(place):
                raise UserError(
                    f"{scope.ref(path)} is not a file", "move it away, or use another name"
                )
            data = scope.data(path)
            self._files[scope.key, path] = Write(scope, path, data, data)
        return self._files[scope.key, path]

    def diff(self) -> str:
        from muse_memory.store.diff import line_diff

        shown = [(f"{w.scope.name}/{w.path}", w.before, w.after) for w in self.writes]
        if self._file:
            name, step = self._file
            shown.insert(0, (name, step.before, step.data))
        for entry, is_settled in self.proposals:
            text = f"{entry.text}\n".encode("utf-8", "replace")
            before, after = (text, None) if is_settled else (None, text)
            shown.append((f"{entry.scope.name} proposal {entry.id}", before, after))
        return "".join(line_diff(before, after, name, name) for name, before, after in shown)

    @property
    def is_empty(self) -> bool:
        return not (self.writes or self.erasures or self._file or self.statements)

    def apply(self) -> None:
        """Commit. The caller holds the store's lock."""
        is_empty = self.is_empty
        if not is_empty:
            with database.Deferred(self.statements):
                steps = self._new_versions() if self.erasures is None else list(self.erasures)
                change_log.add(self._record())
            for scope, path, before, after in self.writes:
                place = scope.locate(path)
                if files.read_bytes(place, LARGEST_TOPIC + 1) != before:
                    raise ConflictError(f"{scope.ref(path)} was changed meanwhile; try again")
                private = not (scope.shared and place.startswith(scope.directory))
                steps.append(journal.Step(place, after, True, before, private))
            journal.commit([*steps, self._file[1]] if self._file else steps, self.statements)
        for action in self.afterwards:
            try:
                action()
            except (OSError, UserError) as error:
                if is_empty:
                    raise
                error_log.log_error(self.verb, error)  # a failure now would say it was not made

    def _new_versions(self) -> list[journal.Step]:
        """Each topic's history gains what is new to it, wherever the topic has gone."""
        moves = {(new[0].key, new[1]): (old[0].key, old[1]) for new, old in self.renamed.items()}
        arrivals = {new: versions.id_at(*old) for new, old in moves.items()}
        leaving = set(arrivals.values())
        added: dict[str, list[versions.Version]] = {}

        def is_new(topic_id: str, data: bytes) -> bool:
            kept = added.setdefault(topic_id, [])
            latest = kept[-1].revision if kept else versions.latest_revision(topic_id)
            return revision(data) != latest

        for scope, path, before, _ in self.writes:
            name = scope.key, split_shelf(path)[1]
            if before is not None and is_new(topic_id := versions.id_at(*name), before):
                added[topic_id].append(versions.edited_outside(*name, scope.locate(path), before))
        for scope, path, _, after in self.writes:
            name = scope.key, split_shelf(path)[1]
            topic_id = arrivals.get(name) or versions.id_at(*name, leaving)
            if after is not None and (is_new(topic_id, after) or name in arrivals):
                version = versions.new(*name, after, self.actor, self.verb)
                added[topic_id].append(version._replace(change=self.id))
        for name, topic_id in arrivals.items():
            versions.note_move(topic_id, *name, self.id)
        usage.carry(moves)
        return [step for each in added.items() for step in versions.steps_to_add(*each)]

    def _record(self) -> change_log.ChangeRecord:
        touched = []
        for scope, path, before, after in self.writes if self.erasures is None else ():
            old = None if after is None else self.renamed.get((scope, split_shelf(path)[1]))
            was = f"{old[0].key}:{old[1]}" if old else ""
            revisions = revision(before), revision(after)
            place = scope.key, path, scope.ref(path)
            touched.append(change_log.ChangedFile(*place, *revisions, was))
        proposals = [[each.scope.key, each.id, is_settled] for each, is_settled in self.proposals]
        about = self.id, time.time(), self.verb, self.actor, touched
        return change_log.ChangeRecord(*about, **self.notes, proposals=proposals or None)

    def is_vacant(self, scope: Scope, name: str) -> bool:
        paths = (shelf + name for shelf in (LIVE, ARCHIVE, TRASH))
        known = (path for path in paths if (scope.key, path) in self._files or scope.stamp(path))
        return not any(self.exists(scope, path) for path in known)


def _words(topic: Topic | None) -> tuple[str, str] | None:
    return (topic.field("description"), topic.body) if topic else None


def refuse_secrets(text: str, known: str = "") -> None:
    """The shared scope gets committed, so it refuses what other scopes would redact."""
    new_strings = set(random_strings(text)) - set(random_strings(known))
    if new_strings or redact(text, keep_from=known) != text:
        raise UserError(
            "this looks like it holds a credential or private text, and project-shared gets committed; "
            "take the value out, or save to project-personal",
            action="blocked-secret",
        )
