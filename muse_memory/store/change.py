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
from muse_memory.store import error_log, files, history, journal
from muse_memory.store.scope import ARCHIVE, LIVE, QUEUE, TRASH, Scope, is_topic_name, split_shelf
from muse_memory.store.topic import LARGEST_TOPIC, Topic, revision

ScopedPath = tuple[Scope, str]


class Write(NamedTuple):
    scope: Scope
    path: str
    before: bytes | None
    after: bytes | None


class Change:
    def __init__(self, verb: str, actor: str) -> None:
        self.id = history.next_change_id()
        self.verb = verb
        self.actor = actor
        self.notes: dict[str, Any] = {}  # the optional fields of its `ChangeRecord`
        self.redacted: list[str] = []
        self.afterwards: list[Callable[[], object]] = []  # local bookkeeping, never undone
        # Set by a purge: these take the place of the old versions and the list of files.
        self.erasures: list[journal.Step] | None = None
        self.renamed: dict[ScopedPath, ScopedPath] = {}  # new name: the one its history is under
        # Adds to the frontmatter of each live topic whose words change.
        self.annotate: Callable[[Scope, Topic], Topic] | None = None
        self._file: tuple[str, journal.Step] | None = None  # the one write that is to no topic
        self._displaced: set[ScopedPath] = set()  # names taken from a shelved topic for a new one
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

    def move(self, scope: Scope, path: str, target: str) -> None:
        topic = self.read(scope, path)
        self.set_bytes(scope, target, topic.data if topic else None)
        self.remove(scope, path)
        self.follow((scope, path), (scope, target))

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

    def make_way(self, scope: Scope, name: str) -> None:
        """A new topic takes this name, so a shelved one that has it is numbered, with its history."""
        shelved = [
            s for s in (ARCHIVE, TRASH) if scope.stamp(s + name) and self.exists(scope, s + name)
        ]
        numbered = self.free_path(scope, name)
        for shelf in shelved:
            self.move(scope, shelf + name, shelf + numbered)
            self._displaced.add((scope, name))

    def set_bytes(self, scope: Scope, path: str, data: bytes | None) -> None:
        """Unchecked: only for bytes that this scope holds or has held."""
        self._files[scope.key, path] = self._planned(scope, path)._replace(after=data)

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
                    f"{scope.ref(path)} is not a file; move it away, or use another name"
                )
            data = files.read_bytes(place, LARGEST_TOPIC + 1)
            if len(data or b"") > LARGEST_TOPIC:
                raise UserError(f"{scope.ref(path)} is over 1 MiB; split it into smaller topics")
            self._files[scope.key, path] = Write(scope, path, data, data)
        return self._files[scope.key, path]

    def diff(self) -> str:
        from muse_memory.store.diff import line_diff

        name, step = self._file or ("", None)
        return (line_diff(step.before, step.data, name, name) if step else "") + "".join(
            line_diff(write.before, write.after, *[f"{write.scope.name}/{write.path}"] * 2)
            for write in self.writes
        )

    def apply(self) -> None:
        """Commit. The caller holds the store's lock."""
        if self.writes or self.erasures or self._file:
            steps = [*(self._history() if self.erasures is None else self.erasures), self._record()]
            for scope, path, before, after in self.writes:
                place = scope.locate(path)
                if files.read_bytes(place, LARGEST_TOPIC + 1) != before:
                    raise ConflictError(f"{scope.ref(path)} was changed meanwhile; try again")
                private = not (scope.shared and place.startswith(scope.directory))
                steps.append(journal.Step(place, after, True, before, private))
            journal.commit([*steps, self._file[1]] if self._file else steps)
        for action in self.afterwards:
            try:
                action()
            except (OSError, UserError) as error:
                if not (self.writes or self.erasures):
                    raise
                error_log.log_error(self.verb, error)  # a failure now would say it was not made

    def is_vacant(self, scope: Scope, name: str) -> bool:
        paths = (shelf + name for shelf in (LIVE, ARCHIVE, TRASH))
        known = (path for path in paths if (scope.key, path) in self._files or scope.stamp(path))
        return not any(self.exists(scope, path) for path in known)

    def _history(self) -> list[journal.Step]:
        ours = time.time(), self.actor, self.verb, self.id
        added: dict[ScopedPath, list[history.Version]] = {}

        def is_new(key: ScopedPath, data: bytes) -> bool:
            kept = added.setdefault(key, [])
            return revision(data) != (kept[-1].revision if kept else history.latest_revision(*key))

        for scope, path, before, _ in self.writes:
            if before is not None and is_new(key := (scope, split_shelf(path)[1]), before):
                added[key].append(history.edited_outside(*key, path, before))
        steps = []
        for new, old in self.renamed.items():
            added.setdefault(new, []).extend([*history.versions(*old), *added.get(old, [])])
            if old in self._displaced or self.is_vacant(*old):
                added.pop(old, None)
                steps += [
                    journal.Step(p, None) for p in history.version_files(history.folder(*old))
                ]
        for scope, path, _, after in self.writes:
            key = (scope, split_shelf(path)[1])
            if after is not None and (
                is_new(key, after) or key in self.renamed or key in self._displaced
            ):
                added[key].append(history.version_of(scope, key[1], after, *ours))
        return steps + [s for key, kept in added.items() for s in history.steps_to_add(*key, kept)]

    def _record(self) -> journal.Step:
        touched = []
        for scope, path, before, after in self.writes if self.erasures is None else ():
            old = None if after is None else self.renamed.get((scope, split_shelf(path)[1]))
            ref = "" if path.startswith(QUEUE) else scope.ref(path)
            was = f"{old[0].key}:{old[1]}" if old else ""
            touched.append(
                history.ChangedFile(scope.key, path, ref, revision(before), revision(after), was)
            )
        record = history.ChangeRecord(
            self.id, time.time(), self.verb, self.actor, touched, **self.notes
        )
        return journal.Step(history.record_path(self.id), history.as_bytes(record))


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
