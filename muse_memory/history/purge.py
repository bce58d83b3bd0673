"""Purging: the one thing that cannot be undone.

The topic, its copies and every trace in our own state go in one journal, so a kill leaves all or
none. What other topics say is never taken out unless a sweep put it there; it is reported instead.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from muse_memory.dry_run import is_dry_run
from muse_memory.errors import UserError
from muse_memory.extract.similarity import Statement, is_alike
from muse_memory.history.erasure import Erasure, is_index
from muse_memory.history.originals import originals
from muse_memory.history.traces import Traces, files_under, text_of
from muse_memory.history.undo import PURGE
from muse_memory.store import files, history, queue, sync_state
from muse_memory.store.change import Change, Name
from muse_memory.store.scope import ARCHIVE, LIVE, TRASH, Scope, split_shelf
from muse_memory.store.topic import Topic, blocks, plain
from muse_memory.topics.manage import MOST_KEPT_OUT
from muse_memory.topics.merge_fields import LINK
from muse_memory.workspace import refs, settled
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing, refresh

_SHELVES = {LIVE: "topics", ARCHIVE: "archive", TRASH: "trash"}
_LINKS = ("supersedes", "superseded_by")
_SPLIT_OFF = re.compile(r"-earlier(-\d+)?\.md$")
_MOST_COMPARED = 500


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
        plan = _Purge(ws, change)
        plan.take((scope, split_shelf(path)[1]))
        erasure = plan.erase()
        change.erasures = erasure.steps
        change.afterwards.append(plan.finish)
    return Purged(
        "deleted",
        scope.name,
        split_shelf(path)[1],
        removed=dict(plan.removed + erasure.removed),
        copies=plan.copies,
        remaining=plan.remaining(erasure),
        out_of_reach=plan.out_of_reach(),
    )


class _Purge:
    def __init__(self, ws: Workspace, change: Change) -> None:
        self._ws, self._change = ws, change
        self.removed: Counter[str] = Counter()
        self.copies: list[str] = []
        self._names: set[Name] = set()  # with the earlier ones that no other topic has taken
        self._revisions: dict[Name, set[str]] = {}  # ours, under a name that another topic has now
        self._statements: dict[str, None] = {}  # in order, the current ones first
        self._versions: list[Topic] = []
        self._compared: list[Statement] = []
        self._merged_into: set[Name] = set()
        self._others = dict(self._relatives())
        self._originals: set[str] = set()

    @property
    def scopes(self) -> list[Scope]:
        used = {scope for scope, _ in (*self._names, *self._revisions)}
        return [scope for scope in self._ws.all_scopes if scope in used]

    def _relatives(self) -> list[tuple[Name, Topic]]:
        """By scope and path, the topics that link to another, or that a sweep split off."""
        found = []
        for scope in self._ws.all_scopes:
            for path in scope.listing(*refs.ANYWHERE):
                with suppress(UserError, OSError):
                    topic = scope.read(path)
                    if topic and (topic.field(*_LINKS, LINK) or _SPLIT_OFF.search(path)):
                        found.append(((scope, path), topic))
        return found

    def take(self, name: Name) -> None:
        """Remove a topic from every shelf, and then the copies that sweeps have made of it."""
        scope, file = name
        self._names.add(name)
        for shelf, place in _SHELVES.items():
            if scope.stamp(shelf + file) and (topic := self._change.read(scope, shelf + file)):
                self._learn(scope, topic)
                self._originals.update(originals(scope, topic))
                self._change.remove(scope, shelf + file)
                self._others.pop((scope, shelf + file), None)
                self.removed[place] += 1
        by_key = {scope.key: scope for scope in self._ws.all_scopes}
        versions = history.versions(*name)
        if versions:  # as it was adopted, whatever has become of it since
            first = Topic(versions[0]["name"], history.content_of(versions[0]))
            self._originals.update(originals(scope, first))
        for version in versions:
            self._learn(scope, Topic(file, history.content_of(version)))
            earlier = (by_key.get(str(version.get("scope")), scope), version["name"])
            if self._change.is_vacant(*earlier):
                self._names.add(earlier)
            else:
                self._revisions.setdefault(earlier, set()).add(version["revision"])
        for (other, path), topic in list(self._others.items()):
            copy = (other, split_shelf(path)[1])
            if copy not in self._names and self._is_copy(other, topic):
                self.copies.append(other.ref(path))
                self.take(copy)

    def _learn(self, scope: Scope, topic: Topic) -> None:
        self._versions.append(topic)
        for text in topic.statements():
            if text not in self._statements and len(self._compared) < _MOST_COMPARED:
                self._compared.append(Statement(text))
            self._statements[text] = None
        if topic.automatic and (duplicate := topic.field("superseded_by")):
            self._merged_into.add((scope, duplicate))
        if _was_split_off(topic):
            self._merged_into.add((scope, _SPLIT_OFF.sub(".md", split_shelf(topic.path)[1])))

    def _is_copy(self, scope: Scope, topic: Topic) -> bool:
        shelf, name = split_shelf(topic.path)
        if _was_split_off(topic) and (scope, _SPLIT_OFF.sub(".md", name)) in self._names:
            return True
        if (scope, topic.field(LINK)) in self._names:  # the other side of a conflict
            return True
        merged = shelf and topic.automatic and self._is_link(scope, topic.field("superseded_by"))
        return bool(merged) and all(map(self._repeats, topic.statements()))

    def _is_link(self, scope: Scope, link: str) -> bool:
        scope_name, name = refs.split_scope(link, scope.name)
        name = name.removesuffix(".md") + ".md"
        return any((other.name, file) == (scope_name, name) for other, file in self._names)

    def _repeats(self, text: str) -> bool:
        if text in self._statements:
            return True
        said, threshold = Statement(text), self._ws.config["merge_threshold"]
        return any(is_alike(said, ours, threshold) for ours in self._compared)

    def _without_ours(self, name: Name, topic: Topic) -> Topic:
        """Another topic, less its links to this one and whatever a sweep copied from this one."""
        if links := [key for key in _LINKS if self._is_link(name[0], topic.field(key))]:
            topic = topic.with_fields(**dict.fromkeys(links))
        if name in self._merged_into and topic.automatic:
            parts = blocks(topic.body)
            kept = [block for block in parts if plain(block) not in self._statements]
            if kept and kept != parts:
                topic = topic.with_body("\n\n".join(kept) + "\n").sealed()
        return topic

    def erase(self) -> Erasure:
        traces = Traces((name for _, name in self._names), self._statements)

        def repeats(text: str) -> bool:
            return traces.quoted_in(text) or self._repeats(text)

        errors = {
            queue.id_of(tag)
            for topic in self._versions
            for tag in topic.tags
            if tag.startswith("error-")
        }
        erasure = Erasure(self._ws, self._names, traces, repeats, self._versions)
        linked = {
            (scope, split_shelf(path)[1])
            for (scope, path), topic in self._others.items()
            if any(self._is_link(scope, topic.field(key)) for key in _LINKS)
        }
        for name in (linked | self._merged_into | set(self._revisions)) - self._names:
            for path in (shelf + name[1] for shelf in _SHELVES):
                topic = self._change.read(name[0], path) if name[0].stamp(path) else None
                if topic and (data := self._without_ours(name, topic).data) != topic.data:
                    self._change.set_bytes(name[0], path, data)
                    self.removed["linked topics"] += 1
            erasure.rewrite_history(name, self._without_ours, self._revisions.get(name, set()))
        for scope in self._ws.all_scopes:
            for proposal in queue.entries(scope):
                if repeats(proposal.text) or proposal.id in errors:
                    self._change.remove(scope, proposal.path)
                    self.removed["queue"] += 1
        erasure.plan(list({*self.scopes, *(write.scope for write in self._change.writes)}))
        if not is_dry_run():  # first, so that no kill can let a transcript bring it back
            sync_state.drop_cache()
            for name in self._names:
                sync_state.note_purged(*name)
            for scope in self._ws.main_scopes:
                if not scope.shared:
                    settled.settle(scope, list(self._statements)[:MOST_KEPT_OUT])
        return erasure

    def finish(self) -> None:
        sync_state.drop_cache()  # again: a sync may have begun meanwhile
        for name in self._names:
            with suppress(OSError):
                os.rmdir(history.folder(*name))
        for scope in self.scopes:
            self._ws.index(scope).close()
            for path in filter(is_index, files_under(scope.state)):  # a reader may have begun one
                files.remove(path)
            refresh(self._ws, scope)

    def remaining(self, erasure: Erasure) -> list[str]:
        """The check: every file of this project's memory that still quotes the topic."""
        planned = {write.scope.locate(write.path) for write in self._change.writes}
        planned.update(step.target for step in erasure.steps)
        topics = [path for scope in self._ws.all_scopes for path in files_under(scope.directory)]
        return [
            path
            for path in (*topics, *erasure.state_files())
            if not (is_index(path) or (is_dry_run() and path in planned))
            and erasure.traces.quoted_in(text_of(path))
        ]

    def out_of_reach(self) -> list[str]:
        places = [f"the 1.1.0 original {path}" for path in sorted(self._originals)]
        if any(scope.shared for scope in self.scopes):
            places.append("git history, other branches and other clones, if it was committed")
        if any(map(sync_state.has_travelled, self.scopes)):
            places.append("the sync remote's history, which still has the text")
            places.append("your other machines, where it goes to the trash; purge it there too")
        return [*places, "the hosts' transcripts", "exported bundles and backups"]


def _was_split_off(topic: Topic) -> bool:
    return (
        bool(_SPLIT_OFF.search(topic.path))
        and topic.title.endswith(" (earlier)")
        and topic.automatic
    )
