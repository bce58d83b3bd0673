"""The journal steps that take a purged topic out of local state and MEMORY.md."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from muse_memory.history.purge_traces import Traces, files_under, text_of
from muse_memory.record import parse_json
from muse_memory.store import (
    change_log,
    conversations,
    database,
    erasure,
    error_log,
    files,
    locations,
    queue,
    records,
    timeline,
    usage,
    versions,
)
from muse_memory.store.change import Change, ScopedPath
from muse_memory.store.journal import Step
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.project_state import compiled_guards_folder
from muse_memory.store.scope import OVERVIEW, Scope, split_shelf
from muse_memory.store.topic import Topic, revision
from muse_memory.workspace.scopes import KNOWN, Workspace


def is_index(path: str) -> bool:
    return os.path.basename(os.path.dirname(path)).startswith("index-") and not path.endswith(".md")


class PurgeSteps:
    def __init__(self, ws: Workspace, traces: Traces) -> None:
        self._ws, self._traces, self._names = ws, traces, traces.names
        self.removed: Counter[str] = Counter()  # files, by the place that the user is told of
        self.steps: dict[str, Step] = {}  # by path
        self._rewritten: dict[str, str] = {}  # old revision: new, so that undo goes on working

    def _add(self, place: str, path: str, data: bytes | None = None) -> None:
        """Without `data`, the file is removed."""
        if path not in self.steps:
            self.removed[place] += 1
        self.steps[path] = Step(path, data)

    def rewrite_history(
        self, name: ScopedPath, clean: Callable[[ScopedPath, Topic], Topic]
    ) -> None:
        """Clean the versions of a topic that stays."""
        for path in versions.paths_of(versions.id_at(name[0].key, name[1])):
            if not (version := versions.read(path)):
                continue
            content = version.data
            if (data := clean(name, Topic(name[1], content)).data) != content:
                self._rewritten[version.revision] = revision(data)
                text = data.decode("utf-8", "surrogateescape")
                cleaned = version._replace(revision=revision(data), content=text)
                self._add("history", path, versions.as_bytes(cleaned))

    def plan(self, change: Change, scopes: set[Scope]) -> None:
        """`scopes` are those that have held the topic."""
        for folder in map(versions.folder, self._traces.ids):
            for path in files_under(folder):
                self._add("history", path)
        with database.Deferred(change.statements):
            self._rows()
        for path in (error_log.log_path(), error_log.log_path() + ".1"):
            if (data := _without_lines(files.read_bytes(path), self._traces.echoed_in)) is not None:
                self._add("log", path, data)
        for scope in scopes | {write.scope for write in change.writes}:
            self._overview(scope)
            self._ws.index(scope).close()  # Windows removes no open file
            for path in filter(is_index, files_under(scope.state)):  # every version's
                self._add("index", path)
        self._leftovers()
        change.erasures = list(self.steps.values())
        self.removed = +self.removed

    def _rows(self) -> None:
        ws, traces = self._ws, self._traces
        if ws.caller.is_agent:  # its reply may quote what it has erased
            conversations.make_private({each.id for each in conversations.attending(ws.project.id)})
        self.removed += erasure.from_log(traces.turns, traces.tags, traces.told_in)
        self.removed += erasure.from_queue(self._is_ours)
        self.removed += erasure.from_sessions(traces.named_in)
        gone = {scope.ref(name): "" for scope, name in self._names}
        self.removed["activity"] += timeline.rewrite(ws.project.id, gone, traces.echoed_in)
        for scope, name in self._names:
            self.removed["use counts"] += name in usage.load(scope)
            usage.drop(scope.key, name)
            records.LENT.remove(scope.key.partition("/")[0], name)
        for mark in traces.marks & records.KEYWORDS.of().keys():
            self.removed["keywords"] += 1
            records.KEYWORDS.remove("", mark)
        for topic_id in traces.ids:
            versions.note_move(topic_id, "", "", "")
        self._change_log()
        erasure.leave_no_trace()

    def _is_ours(self, scope_key: str, stored: str) -> bool:
        traces, proposal = self._traces, parse_json(stored, id=str, text=str)
        if not proposal:
            return True  # damaged, so there is no telling
        said = " ".join(map(str, proposal.values()))
        # In another project, the name of a project's own topic means another topic.
        owners = {scope.key.partition("/")[0] for scope, _ in self._names}
        is_wide = any("/" not in scope.key for scope, _ in self._names)
        sees_it = is_wide or "/" not in scope_key or scope_key.partition("/")[0] in owners
        errors = {queue.id_of(tag) for tag in traces.tags if tag.startswith("error-")}
        return (
            traces.quoted_in(said)
            or traces.restated_by(proposal["text"])
            or (sees_it and traces.named_in(said))
            or proposal["id"] in errors
        )

    def _change_log(self) -> None:
        names = {(scope.key, name) for scope, name in self._names}
        now = self._rewritten.get
        for record in change_log.records():
            kept = [
                file._replace(
                    before=now(file.before, file.before), after=now(file.after, file.after)
                )
                for file in record.files
                if (file.scope, split_shelf(file.path)[1]) not in names
                and not self._traces.revisions & {file.before, file.after}
            ]
            if kept != record.files:
                self.removed["log"] += 1
                change_log.remove(record.id)
                if kept:
                    change_log.add(record._replace(files=kept))

    def every_file(self) -> Iterator[str]:
        """The topics, and all local state but other projects' own and the installed plugin."""
        for scope in self._ws.scopes(KNOWN):
            yield from files_under(scope.directory)
        for name in files.names_in(locations.state_path()):
            path = locations.state_path(name)
            if name == "scopes":
                for key in dict.fromkeys(s.key.partition("/")[0] for s in self._ws.scopes(KNOWN)):
                    yield from files_under(os.path.join(path, key))
            elif name != "plugin":
                yield from [path] if os.path.isfile(path) else files_under(path)

    def _overview(self, scope: Scope) -> None:
        """Muse and people write rows there too, outside the part that we generate."""

        def is_ours(line: str) -> bool:
            # The row of another topic stays, whatever it says.
            if linked := re.findall(r"\]\((?:\./)?([^()\s]+)\)", line):
                return any((scope, unquote(name)) in self._names for name in linked)
            return self._traces.quoted_in(line)

        path = os.path.join(scope.directory, OVERVIEW)
        before = None if os.path.islink(path) else files.read_bytes(path)
        if (data := _without_lines(before, is_ours)) is not None:
            self.removed[OVERVIEW] += 1
            self.steps[path] = Step(path, data, True, before, private=not scope.shared)

    def _leftovers(self) -> None:
        """Compiled guards, damaged files that were set aside, and what a killed writer had begun."""
        state, databases = locations.state_path(), database.set_aside()
        for path in databases:  # each stays, as the sign that what it knew is lost
            self._add("damaged files", path, b"")
        # Another project's damaged file may quote a global topic.
        for path in {*self.every_file(), *files_under(locations.state_path("scopes"))}:
            is_compiled = path.startswith(compiled_guards_folder())
            is_damaged = path.startswith(state) and files.CORRUPT in path[len(state) :]
            is_unfinished = os.path.basename(path).startswith(files.UNFINISHED)
            is_leftover = (is_compiled or is_damaged or is_unfinished) and path not in databases
            is_cues = path.endswith(".cues")  # it has only parts of words, and is made again
            if is_leftover and (is_cues or self._traces.echoed_in(text_of(path))):
                self._add("guards" if is_compiled else "damaged files", path)


def _without_lines(data: bytes | None, is_ours: Callable[[str], bool]) -> bytes | None:
    """None if it has no such line."""
    text = stored_text(data or b"")
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    lines = text[len(mark) :].splitlines(keepends=True)
    kept = mark + "".join(line for line in lines if not is_ours(line))
    return None if kept == text else kept.encode()
