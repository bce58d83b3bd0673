"""Purging: the one thing that cannot be undone.

The topic, its copies and every trace in our own state go in one journal, so a kill leaves all or
none. What other topics say is never taken out unless a sweep put it there; it is reported instead.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from muse_memory.dry_run import is_dry_run
from muse_memory.errors import UserError
from muse_memory.history.purge_steps import PurgeSteps, is_index
from muse_memory.history.purge_traces import Traces, files_under, text_of
from muse_memory.history.undo import PURGE
from muse_memory.redaction import redact
from muse_memory.search.entry import GUARD
from muse_memory.store import (
    adopted,
    database,
    files,
    sync_state,
    versions,
)
from muse_memory.store.change import Change, ScopedPath
from muse_memory.store.scope import ARCHIVE, LIVE, TRASH, Scope, split_shelf
from muse_memory.store.topic import Topic, blocks, plain
from muse_memory.topics.manage import MOST_KEPT_OUT
from muse_memory.topics.merge_fields import LINK
from muse_memory.workspace import refs, tombstones
from muse_memory.workspace.scopes import ELSEWHERE, KNOWN, WRITTEN, Workspace
from muse_memory.workspace.write import changing, refresh

_SHELVES = {LIVE: "topics", ARCHIVE: "archive", TRASH: "trash"}
_LINKS = ("supersedes", "superseded_by")
_SPLIT_OFF = re.compile(r"-earlier(-\d+)?\.md$")
_OLD_STORE_FILES = (".trash", ".memory-", ".pending", ".rag-")


class Purged(NamedTuple):
    action: str
    scope: str
    file: str
    removed: dict[str, int]
    copies: list[str]
    remaining: list[str]
    out_of_reach: list[str]


def purge(
    ws: Workspace, ref: str, scope_name: str | None = None, *, if_revision: str = ""
) -> Purged:
    with changing(ws, PURGE) as change:
        scope, path = refs.find_remembered(ws, ref, scope_name)
        refs.at_revision(change, scope, path, if_revision)
        ws.caller.on_progress("Finding its copies", 0, 1)
        plan, file = _Purge(ws, change), split_shelf(path)[1]
        plan.take(scope, file)
        plan.clean_relatives()
        plan.erase()
    report = dict(plan.steps.removed), plan.copies, plan.remaining(), plan.out_of_reach()
    ws.caller.on_progress("", 1, 1)
    return Purged("deleted", scope.name, file, *report)


class _Purge:
    def __init__(self, ws: Workspace, change: Change) -> None:
        self._ws, self._change = ws, change
        self._traces = Traces(ws.config["merge_threshold"])
        self._names = self._traces.names
        self.steps = PurgeSteps(ws, self._traces)
        self.copies: list[str] = []
        self._earlier_scopes: set[Scope] = set()
        self._merged_into: set[ScopedPath] = set()
        self._relatives = list(_relatives(ws))
        self._originals: set[str] = set()

    @property
    def _scopes(self) -> set[Scope]:
        return {scope for scope, _ in self._names} | self._earlier_scopes

    def take(self, scope: Scope, file: str) -> None:
        """Remove a topic from every shelf, and then the copies that sweeps have made of it."""
        self._names.add((scope, file))
        for shelf, place in _SHELVES.items():
            if scope.stamp(shelf + file) and (topic := self._change.read(scope, shelf + file)):
                self._add_version(scope, topic)
                self._originals.update(originals(scope, topic))
                self._change.remove(scope, shelf + file)
                self.steps.removed[place] += 1
        by_key = {scope.key: scope for scope in self._ws.scopes(KNOWN)}
        ids = versions.ids_at(scope.key, file)
        self._traces.ids.update(ids)
        kept = [version for topic_id in ids for version in versions.kept(topic_id)]
        if kept:  # as it was adopted, whatever has become of it since
            first = Topic(kept[0].name, kept[0].data)
            self._originals.update(originals(scope, first))
        for version in kept:
            self._add_version(scope, Topic(file, version.data))
            earlier = (by_key.get(version.scope, scope), version.name)
            if self._change.is_vacant(*earlier):
                self._names.add(earlier)
            else:
                self._earlier_scopes.add(earlier[0])
                self._traces.revisions.add(version.revision)
        for name, topic in self._relatives:
            if name not in self._names and self._is_copy(name[0], topic):
                self.copies.append(name[0].ref(topic.path))
                self.take(*name)

    def _add_version(self, scope: Scope, topic: Topic) -> None:
        self._traces.add(topic)
        duplicate = topic.field("superseded_by") if topic.automatic else ""
        self._merged_into |= {(scope, name) for name in (duplicate, _split_from(topic)) if name}

    def _is_copy(self, scope: Scope, topic: Topic) -> bool:
        """A part that a sweep split off or merged, the other side of a conflict, or a rule's guards."""
        if topic.kind == GUARD:
            is_wide = any("/" not in other.key for other, _ in self._names)
            traces = self._traces
            is_quote = traces.quoted_in(topic.body) or topic.body.strip() in traces.statements
            return is_quote and (is_wide or scope in self._ws.scopes(KNOWN))
        if self._names & {(scope, _split_from(topic)), (scope, topic.field(LINK))}:
            return True
        is_merged = topic.automatic and "superseded_by" in self._links_to_us(scope, topic)
        is_shelved = bool(split_shelf(topic.path)[0])
        return is_shelved and is_merged and all(map(self._traces.restated_by, topic.statements()))

    def _links_to_us(self, scope: Scope, topic: Topic) -> list[str]:
        """The keys of its frontmatter that name the purged topic."""
        ours = {(other.name, file.removesuffix(".md")) for other, file in self._names}
        links = {key: topic.field(key).removesuffix(".md") for key in _LINKS}
        return [key for key, link in links.items() if refs.split_scope(link, scope.name) in ours]

    def _without_ours(self, name: ScopedPath, topic: Topic) -> Topic:
        """Another topic, less its links to this one and whatever a sweep copied from this one."""
        if links := self._links_to_us(name[0], topic):
            topic = topic.with_fields(**dict.fromkeys(links))
        if name in self._merged_into and topic.automatic:
            parts = blocks(topic.body)
            kept = [block for block in parts if plain(block) not in self._traces.statements]
            if kept and kept != parts:
                topic = topic.with_body("\n\n".join(kept) + "\n").sealed()
        return topic

    def clean_relatives(self) -> None:
        linked = {name for name, topic in self._relatives if self._links_to_us(name[0], topic)}
        for name in (linked | self._merged_into) - self._names:
            for path in (shelf + name[1] for shelf in _SHELVES):
                topic = self._change.read(name[0], path) if name[0].stamp(path) else None
                if topic and (data := self._without_ours(name, topic).data) != topic.data:
                    self._change.set_bytes(name[0], path, data)
                    self.steps.removed["linked topics"] += 1
            self.steps.rewrite_history(name, self._without_ours)

    def erase(self) -> None:
        self.steps.plan(self._change, self._scopes)
        self._change.afterwards.append(self._finish)
        if not is_dry_run():  # first, so that no kill can let a transcript bring it back
            sync_state.drop_cache()
            for scope in self._scopes:
                self._ws.index(scope).hold_entries()
            for name in self._names:
                sync_state.note_purged(*name)
            for scope in self._ws.scopes(WRITTEN):
                if not scope.shared:
                    tombstones.add(scope, list(self._traces.statements)[:MOST_KEPT_OUT])

    def _finish(self) -> None:
        sync_state.drop_cache()  # again: a sync may have begun meanwhile
        for topic_id in self._traces.ids:
            with suppress(OSError):
                os.rmdir(versions.folder(topic_id))
        for scope in self._scopes:
            self._ws.index(scope).close()
            for path in filter(is_index, files_under(scope.state)):  # a reader may have begun one
                files.remove(path)
            refresh(self._ws, scope)

    def remaining(self) -> list[str]:
        """The files of this project's memory that still quote the topic."""
        planned = {write.scope.locate(write.path) for write in self._change.writes}
        planned.update([*self.steps.steps, database.path()])
        return [
            path
            for path in self.steps.every_file()
            if not (is_index(path) or (is_dry_run() and path in planned))
            and self._traces.quoted_in(text_of(path))
        ]

    def out_of_reach(self) -> list[str]:
        places = [f"the 1.1.0 original {path}" for path in sorted(self._originals)]
        if any(scope.shared for scope in self._scopes):
            places.append("git history, other branches and other clones, if it was committed")
        if any(map(sync_state.was_ever_synced, self._scopes)):
            places.append("the sync remote's history, which still has the text")
            places.append("your other machines, where it goes to the trash; purge it there too")
        return [*places, "the hosts' transcripts", "exported bundles and backups"]


def _relatives(ws: Workspace) -> Iterator[tuple[ScopedPath, Topic]]:
    """The topics that link to another, that a sweep split off, or that hold another's guards."""
    ours = ws.scopes(KNOWN)
    for scope in (*ours, *ws.scopes(ELSEWHERE)):
        for path in scope.listing(*_SHELVES):
            name = split_shelf(path)[1]
            with suppress(UserError, OSError):
                topic = scope.read(path) if scope in ours or name.startswith(f"{GUARD}s/") else None
                if topic and (
                    topic.field(*_LINKS, LINK) or _split_from(topic) or topic.kind == GUARD
                ):
                    yield (scope, name), topic


def _split_from(topic: Topic) -> str:
    """The name of the topic that a sweep split this one off; empty if it did not."""
    name, found = _SPLIT_OFF.subn(".md", split_shelf(topic.path)[1])
    return name if found and topic.title.endswith(" (earlier)") and topic.automatic else ""


def originals(scope: Scope, topic: Topic) -> Iterator[str]:
    """The files of adopted stores that still hold this topic. We never write to those."""
    name = topic.path.rpartition("/")[2]
    openings = [said[:100] for said in topic.statements()[:200] if len(said) > 15]
    for store, scope_key, _ in adopted.stores():
        for path in files_under(store):
            # Among a scope's own topics, only some hidden files are still 1.1.0's.
            if store != scope.directory or path[len(store) + 1 :].startswith(_OLD_STORE_FILES):
                is_namesake = scope_key == scope.key and os.path.basename(path) == name
                words = " ".join(redact(text_of(path)).split())
                if is_namesake or any(opening in words for opening in openings):
                    yield path
