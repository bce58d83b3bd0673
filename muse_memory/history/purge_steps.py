"""The journal steps that take a purged topic out of local state and MEMORY.md."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from muse_memory.history.purge_traces import Traces, files_under, text_of
from muse_memory.record import parse_json
from muse_memory.store import error_log, files, history, locations, queue, timeline, usage
from muse_memory.store.change import Change, ScopedPath
from muse_memory.store.journal import Step
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.project_state import compiled_guards_folder
from muse_memory.store.scope import OVERVIEW, Scope, split_shelf
from muse_memory.store.topic import Topic, revision
from muse_memory.workspace.scopes import Workspace


def is_index(path: str) -> bool:
    return os.path.basename(os.path.dirname(path)).startswith("index-") and not path.endswith(".md")


class PurgeSteps:
    def __init__(self, ws: Workspace, traces: Traces) -> None:
        self._ws, self._traces, self._names = ws, traces, traces.names
        self.removed: Counter[str] = Counter()  # files, by the place that the user is told of
        self.steps: dict[str, Step] = {}  # by path
        self._rewritten: dict[str, str] = {}  # old revision: new, so that undo goes on working
        self._dropped: set[str] = set()  # revisions

    def _add(self, place: str, path: str, data: bytes | None = None) -> None:
        """Without `data`, the file is removed."""
        if path not in self.steps:
            self.removed[place] += 1
        self.steps[path] = Step(path, data)

    def rewrite_history(
        self, name: ScopedPath, clean: Callable[[ScopedPath, Topic], Topic], dropped: set[str]
    ) -> None:
        """Clean the versions of a topic that stays."""
        self._dropped |= dropped
        for path in history.version_files(history.folder(*name)):
            if not (version := history.read_version(path)):
                continue
            content = version.data
            if version.revision in dropped:
                self._add("history", path)
            elif (data := clean(name, Topic(name[1], content)).data) != content:
                self._rewritten[version.revision] = revision(data)
                text = data.decode("utf-8", "surrogateescape")
                cleaned = version._replace(revision=revision(data), content=text)
                self._add("history", path, history.as_bytes(cleaned))

    def plan(self, change: Change, scopes: set[Scope]) -> None:
        """`scopes` are those that have held the topic."""
        for scope in self._ws.all_scopes:
            self._proposals(change, scope)
        for name in self._names:
            for path in files_under(history.folder(*name)):
                self._add("history", path)
        self._logs()
        for scope in scopes | {write.scope for write in change.writes}:
            self._overview(scope)
            self._uses(scope)
            self._ws.index(scope).close()  # Windows removes no open file
            for path in filter(is_index, files_under(scope.state)):  # every version's
                self._add("index", path)
        self._leftovers()
        change.erasures = list(self.steps.values())

    def every_file(self) -> Iterator[str]:
        """The topics, and all local state but other projects' own and the installed plugin."""
        for scope in self._ws.all_scopes:
            yield from files_under(scope.directory)
        for name in files.names_in(locations.state_path()):
            path = locations.state_path(name)
            if name == "scopes":
                for key in dict.fromkeys(s.key.partition("/")[0] for s in self._ws.all_scopes):
                    yield from files_under(os.path.join(path, key))
            elif name != "plugin":
                yield from [path] if os.path.isfile(path) else files_under(path)

    def _proposals(self, change: Change, scope: Scope) -> None:
        """Those that wait, and those that history keeps so that a review can be undone."""

        def is_ours(text: str) -> bool:
            return self._traces.quoted_in(text) or self._traces.restated_by(text)

        errors = {queue.id_of(tag) for tag in self._traces.tags if tag.startswith("error-")}
        for entry in queue.entries(scope):
            if is_ours(entry.text) or entry.id in errors:
                change.remove(scope, entry.path)
                self.removed["queue"] += 1
        for path in files_under(os.path.join(scope.state, "history")):
            version = parse_json(files.read_bytes(path) or b"", name=str, content=str)
            if version and version["name"].endswith(".json"):
                proposal = parse_json(version["content"].encode("utf-8", "replace"), text=str)
                if proposal and is_ours(proposal["text"]):
                    self._add("history", path)

    def _logs(self) -> None:
        names = {(scope.key, name) for scope, name in self._names}
        now = self._rewritten.get
        for record in history.records():
            kept = [
                file._replace(
                    before=now(file.before, file.before), after=now(file.after, file.after)
                )
                for file in record.files
                if (file.scope, split_shelf(file.path)[1]) not in names
                and not self._dropped & {file.before, file.after}
            ]
            if kept != record.files:
                # Without its topic, undoing an approval would only put the words back in the queue.
                has_topics = any(file.ref for file in kept)
                data = history.as_bytes(record._replace(files=kept)) if has_topics else None
                self._add("log", history.record_path(record.id), data)
        is_ours = self._traces.echoed_in
        for path in (error_log.log_path(), error_log.log_path() + ".1"):
            if (data := _without_lines(files.read_bytes(path), is_ours)) is not None:
                self._add("log", path, data)
        gone = {scope.ref(name): "" for scope, name in self._names}
        for path, data in timeline.rewritten(self._ws.project.id, gone, is_ours).items():
            self._add("activity", path, data)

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

    def _uses(self, scope: Scope) -> None:
        uses = usage.load(scope)
        kept = {name: count for name, count in uses.items() if (scope, name) not in self._names}
        if kept != uses:
            self.removed["use counts"] += 1
            for path, data in usage.replacement(scope, kept).items():
                self.steps[path] = Step(path, data)

    def _leftovers(self) -> None:
        """Sessions, damaged files that were set aside, and what a killed writer had begun."""
        sessions = (
            locations.state_path("sessions", ""),
            compiled_guards_folder(),
        )
        state = locations.state_path()
        for path in self.every_file():
            is_session = path.startswith(sessions)
            is_damaged = path.startswith(state) and files.CORRUPT in path[len(state) :]
            is_unfinished = os.path.basename(path).startswith(files.UNFINISHED)
            is_leftover = is_session or is_damaged or is_unfinished
            if is_leftover and self._traces.echoed_in(text_of(path)):
                self._add("sessions" if is_session else "damaged files", path)


def _without_lines(data: bytes | None, is_ours: Callable[[str], bool]) -> bytes | None:
    """None if it has no such line."""
    text = stored_text(data or b"")
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    lines = text[len(mark) :].splitlines(keepends=True)
    kept = mark + "".join(line for line in lines if not is_ours(line))
    return None if kept == text else kept.encode()
