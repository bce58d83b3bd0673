"""Adopting what 1.1.0 left: each store once, whole, in one Change.

A store that lies elsewhere is copied, and never written to. Of one in a scope's own folder, what is
now local is copied (trash, queue, use counts) and the rest is converted. In the shared scope that
changes tracked files, so it waits for `import`.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.errors import BusyError, UserError
from muse_memory.importers.bundle import Outcome
from muse_memory.importers.v1 import stores
from muse_memory.importers.v1.old_store import OldStore, directory_of, number
from muse_memory.redaction import redact
from muse_memory.store import (
    adopted,
    error_log,
    git,
    locations,
    names,
    overview_notes,
    queue,
    usage,
)
from muse_memory.store.change import Change
from muse_memory.store.scope import ARCHIVE, LIVE, OVERVIEW, TRASH, Scope, split_shelf
from muse_memory.store.times import DAY
from muse_memory.store.topic import Topic
from muse_memory.text import NotUtf8Error, encodable
from muse_memory.workspace import tombstones
from muse_memory.workspace.scopes import KNOWN, Workspace
from muse_memory.workspace.write import changing


def adopt_unseen(ws: Workspace, found: list[str]) -> None:
    """A store that fails is tried again next time, and `doctor` names it until then."""
    # Where two stores hold a topic, the one that 1.1.0 was using keeps the name: Muse's.
    for store in sorted(found, key=stores.was_named_by_plugin):
        try:
            if scope := _destination(ws, store):
                with changing(ws, "adopt") as change:
                    if not adopted.is_done(store, scope):  # by another process, meanwhile
                        Adoption(ws, change, store, scope).plan(may_convert=not scope.shared)
            else:
                stores.pass_over(ws.project, store)
        except BusyError:
            return
        except (OSError, UserError) as error:
            error_log.log_error("adopt", error)


def adopt(ws: Workspace, store: str, scope_name: str | None = None) -> Outcome:
    """Adopt a folder that the user names, such as the store of a project that has since moved."""
    store, scope = os.path.abspath(store), ws.scope(scope_name)
    for own in ws.scopes(KNOWN):
        is_in_place = os.path.realpath(own.directory) == os.path.realpath(store)
        if is_in_place and scope_name in (None, own.name):
            store, scope = own.directory, own
    if not stores.may_be_store(store):
        raise UserError(f"{store} is not a memory store; name a bundle, or a 1.1.0 scope's folder")
    with changing(ws, "import") as change:
        adoption = Adoption(ws, change, store, scope)
        adoption.plan(may_convert=True)
    return Outcome(adoption.imported, adoption.skipped, change.redacted, adoption.old.problems)


def needs_converting(ws: Workspace, scope: Scope) -> bool:
    trial = Adoption(ws, Change("import", ""), scope.directory, scope)
    trial.convert()
    return bool(trial.imported)


def _destination(ws: Workspace, store: str) -> Scope | None:
    if own := [scope for scope in ws.scopes(KNOWN) if scope.directory == store]:
        return own[0]
    if store in stores.global_stores():
        return ws.scope(GLOBAL)
    directory = directory_of(store, [ws.project.root, ws.root, ws.project.start])
    if directory == ws.project.root:
        return ws.scope(PERSONAL)
    # Muse's directory for a subfolder is a scope of its own, read when someone starts there.
    if directory is None or store == locations.project_topics(directory):
        return None
    checkout = git.find_checkout(directory)
    return ws.scope(PERSONAL) if checkout and checkout.main_root == ws.project.root else None


class Adoption:
    def __init__(self, ws: Workspace, change: Change, store: str, scope: Scope) -> None:
        self.old = OldStore(store)
        self.imported: list[str] = []
        self.skipped: list[str] = []
        self._ws, self._change, self._scope = ws, change, scope
        self._in_place = store == scope.directory
        self._paths: dict[str, str] = {}  # by sidecar key

    def plan(self, *, may_convert: bool) -> None:
        scope, afterwards, problems = self._scope, self._change.afterwards, self.old.problems
        if not (self._in_place and adopted.has_been(scope, adopted.ADOPTED)):
            self._for_each_topic(self._take)
            if not self._in_place:
                self._follow_renames()
            for line in self.old.pending():
                self._queue(line)
            afterwards.append(self._finish)
        if self._in_place and may_convert:
            self.convert()
            for listed in (self.imported, problems):  # both passes name the same topics
                listed[:] = dict.fromkeys(listed)
            afterwards.append(partial(adopted.note_adopted, scope.directory, scope, problems))
            afterwards.append(partial(adopted.mark, scope, adopted.CONVERTED))

    def _for_each_topic(self, handle: Callable[[str, str, Topic], None]) -> None:
        for shelf, name, topic in self.old.topics():
            try:
                handle(shelf, name, topic)
            except UserError as error:
                self.old.problems.append(redact(f"{topic.path}: {error}"))

    def convert(self) -> None:
        """The sidecar's metadata goes into each topic, and `archive/` becomes the archive.

        The sidecar itself stays, and doing it all again changes nothing.
        """
        self._for_each_topic(self._convert)

    def _convert(self, shelf: str, path: str, topic: Topic) -> None:
        if shelf == TRASH:  # it is local now, so `_take` copies it
            return
        change, scope, converted = self._change, self._scope, self.old.with_metadata(topic)
        if shelf == ARCHIVE:
            path = change.free_path(scope, ARCHIVE + path)
            change.move(scope, topic.path, path)
            change.backdate(scope, path, topic.modified)
        if converted.data != topic.data:
            change.put(scope, path, converted)
        if shelf or converted.data != topic.data:
            self.imported.append(scope.ref(path))

    def _take(self, shelf: str, name: str, original: Topic) -> None:
        change, scope = self._change, self._scope
        topic = self.old.with_metadata(original)
        if self._in_place and shelf != TRASH:
            path = shelf + name
        elif duplicate := self._duplicate(shelf, name, topic):
            if topic.pinned and not duplicate.pinned:
                change.put(scope, duplicate.path, duplicate.with_fields(pinned=True))
            self._paths[original.path] = duplicate.path
            self.skipped.append(scope.ref(duplicate.path))
            return
        else:
            path = change.free_path(scope, shelf + names.usable(name))
            if scope.shared and shelf == TRASH:  # the trash is private, so it redacts
                change.set_bytes(scope, path, topic.with_text(redact(topic.text)).data)
            else:
                change.put(scope, path, topic)
            change.backdate(scope, path, topic.modified)
        if shelf and not scope.shared:
            change.afterwards.append(partial(tombstones.add, scope, topic.statements()))
        self._paths[original.path] = path
        self.imported.append(scope.ref(path))

    def _duplicate(self, shelf: str, name: str, topic: Topic) -> Topic | None:
        """A topic of this name that already says all of this. One that was put away stays away."""
        said = {redact(statement) for statement in topic.statements()}
        for place in (shelf,) if shelf else (LIVE, ARCHIVE, TRASH):
            other = self._change.read(self._scope, place + name)
            if other and said <= set(map(redact, other.statements())):
                return other
        return None

    def _follow_renames(self) -> None:
        """Keep `supersedes` and `superseded_by` true where a name was taken."""
        for key, folder in (("supersedes", "archive/"), ("superseded_by", "")):
            for path in self._paths.values():
                topic = self._change.read(self._scope, path)
                target = self._paths.get(folder + topic.field(key)) if topic else None
                if topic and target and (name := split_shelf(target)[1]) != topic.field(key):
                    self._change.put(self._scope, path, topic.with_fields(**{key: name}))

    def _queue(self, line: dict[str, Any]) -> None:
        """Everything waits for review. A repository's queue is nobody's word."""
        text = redact(encodable(" ".join(line["text"].split())))
        queued_at = number(line.get("queued_at")) or time.time()
        from_tool = self._scope.shared or str(line.get("source")).startswith("tool")
        kind = str(line.get("kind"))
        fields = {
            "id": queue.id_of(text),
            "text": text,
            "kind": kind if kind.replace("-", "").isalpha() and kind.islower() else "note",
            "importance": min(5, max(1, int(number(line.get("importance"))) or 3)),
            "source": "tool" if from_tool else "auto",
            "queued_at": queued_at,
            "expires": queued_at + self._ws.config["proposal_ttl_days"] * DAY,
        }
        proposal = queue.Proposal(self._scope, fields)
        if proposal.expires > time.time() and not tombstones.has(self._scope, text):
            self._change.propose(proposal)

    def _finish(self) -> None:
        """Safe to repeat: after a crash before the last step, the whole adoption runs again."""
        scope, uses = self._scope, self.old.uses()
        taken = {key: split_shelf(path)[1] for key, path in self._paths.items()}
        usage.absorb(scope.key, ((name, uses[key]) for key, name in taken.items() if key in uses))
        notes = os.path.join(self.old.directory, OVERVIEW)
        if not (self._in_place or scope.shared or os.path.islink(notes)):
            try:
                overview_notes.carry(notes, scope.locate(OVERVIEW))
            except NotUtf8Error as error:
                self.old.problems.append(str(error))
        adopted.note_adopted(self.old.directory, scope, self.old.problems)
