"""The steps that take a purged topic out of local state and MEMORY.md."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from muse_memory.history.traces import Traces, files_under, text_of
from muse_memory.record import parse_json
from muse_memory.search.terms import terms
from muse_memory.store import error_log, files, history, locations, timeline, usage
from muse_memory.store.change import Name
from muse_memory.store.journal import Step
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.project_state import LastWork, Recurrence, compiled_guards_folder, path_in
from muse_memory.store.scope import OVERVIEW, Scope, split_shelf
from muse_memory.store.topic import Topic, revision
from muse_memory.workspace.scopes import Workspace


def is_index(path: str) -> bool:
    return os.path.basename(os.path.dirname(path)).startswith("index-") and not path.endswith(".md")


class Erasure:
    def __init__(
        self,
        ws: Workspace,
        names: set[Name],
        traces: Traces,
        repeats: Callable[[str], bool],
        topics: list[Topic],
    ) -> None:
        """`repeats` tells whether a proposal says what the topic did."""
        self._repeats = repeats
        self._tags = {tag for topic in topics for tag in topic.tags}
        self._terms = {term for topic in topics for term in terms(topic.body)}
        self.traces = traces
        self.removed: Counter[str] = Counter()
        self._ws, self._names = ws, names
        self._steps: dict[str, Step] = {}
        self._rewritten: dict[str, str] = {}  # old revision: new, so that undo goes on working
        self._dropped: set[str] = set()  # revisions

    @property
    def steps(self) -> list[Step]:
        return list(self._steps.values())

    def _add(self, place: str, step: Step) -> None:
        self.removed[place] += step.target not in self._steps
        self._steps[step.target] = step

    def rewrite_history(
        self, name: Name, clean: Callable[[Name, Topic], Topic], dropped: set[str]
    ) -> None:
        """Clean the versions of a topic that stays."""
        self._dropped |= dropped
        for path in history.version_files(history.folder(*name)):
            if not (version := history.read_version(path)):
                continue
            content = history.content_of(version)
            if version["revision"] in dropped:
                self._add("history", Step(path, None))
            elif (data := clean(name, Topic(name[1], content)).data) != content:
                self._rewritten[version["revision"]] = revision(data)
                text = data.decode("utf-8", "surrogateescape")
                cleaned = {**version, "revision": revision(data), "content": text}
                self._add("history", Step(path, files.to_json(cleaned)))

    def plan(self, scopes: list[Scope]) -> None:
        for name in self._names:
            for path in files_under(history.folder(*name)):
                self._add("history", Step(path, None))
        self._log()
        for scope in self._ws.all_scopes:
            self._handled_proposals(scope)
        for scope in scopes:
            self._overview(scope)
            self._uses(scope)
            self._ws.index(scope).close()  # Windows removes no open file
            for path in filter(is_index, files_under(scope.state)):  # every version's
                self._add("index", Step(path, None))
        self._recurrence()
        gone = {scope.ref(name): "" for scope, name in self._names}
        for path, data in timeline.rewritten(
            self._ws.project.id, gone, self.traces.echoed_in
        ).items():
            self._add("activity", Step(path, data))
        self._leftovers()

    def state_files(self) -> Iterator[str]:
        """All local state but other projects' own, and the installed plugin."""
        for name in files.names_in(locations.state_path()):
            path = locations.state_path(name)
            if name == "scopes":
                for key in dict.fromkeys(s.key.partition("/")[0] for s in self._ws.all_scopes):
                    yield from files_under(os.path.join(path, key))
            elif name != "plugin":
                yield from [path] if os.path.isfile(path) else files_under(path)

    def _log(self) -> None:
        names = {f"{scope.key}:{name}" for scope, name in self._names}
        for record in history.records():
            kept = []
            for file in record["files"]:
                is_ours = f"{file['scope']}:{split_shelf(file['path'])[1]}" in names
                if not (is_ours or self._dropped & {file["before"], file["after"]}):
                    now = {k: self._rewritten.get(file[k], file[k]) for k in ("before", "after")}
                    kept.append({**file, **now})
            if kept != record["files"]:
                # Without its topic, undoing an approval would only put the words back in the queue.
                has_topics = any(file["ref"] for file in kept)
                data = files.to_json({**record, "files": kept}) if has_topics else None
                self._add("log", Step(history.record_path(record["id"]), data))
        for path in (error_log.log_path(), error_log.log_path() + ".1"):
            self._drop_lines("log", Step(path, None), self.traces.echoed_in)

    def _handled_proposals(self, scope: Scope) -> None:
        """History keeps a proposal that was approved or rejected, for undo."""
        for path in files_under(os.path.join(scope.state, "history")):
            version = parse_json(files.read_bytes(path) or b"", name=str, content=str)
            if version and version["name"].endswith(".json"):
                proposal = parse_json(version["content"].encode("utf-8", "replace"), text=str)
                if proposal and self._repeats(proposal["text"]):
                    self._add("history", Step(path, None))

    def _overview(self, scope: Scope) -> None:
        """Muse and people write rows there too, outside the part that we generate."""
        names = {name for other, name in self._names if other is scope}

        def is_ours(line: str) -> bool:
            linked = re.findall(r"\]\((?:\./)?([^()\s]+)\)", line)
            if linked:  # the row of another topic stays, whatever it says
                return not names.isdisjoint(map(unquote, linked))
            return self.traces.quoted_in(line)

        path = os.path.join(scope.directory, OVERVIEW)
        if not os.path.islink(path):
            self._drop_lines(OVERVIEW, Step(path, None, True, private=not scope.shared), is_ours)

    def _drop_lines(self, place: str, step: Step, is_ours: Callable[[str], bool]) -> None:
        data = files.read_bytes(step.target) or b""
        text = stored_text(data)
        mark = "\ufeff" * text.startswith("\ufeff")
        lines = text[len(mark) :].splitlines(keepends=True)
        kept = mark + "".join(line for line in lines if not is_ours(line))
        if kept != text:
            before = data if step.guarded else None
            self._add(place, step._replace(data=kept.encode(), before=before))

    def _uses(self, scope: Scope) -> None:
        uses = usage.load(scope)
        kept = {name: count for name, count in uses.items() if (scope, name) not in self._names}
        if kept != uses:
            self.removed["use counts"] += 1
            for path, data in usage.replacement(scope, kept).items():
                self._steps[path] = Step(path, data)

    def _recurrence(self) -> None:
        recurrence = Recurrence(self._ws.project.id)
        for counts in (recurrence.errors, recurrence.requests):
            for key, count in list(counts.items()):
                names_it = key in self._tags or (
                    count.terms and self._terms.issuperset(count.terms)
                )
                if names_it or self.traces.echoed_in(f"{count.text} {count.label} {count.fix}"):
                    del counts[key]
                    self._add("counts", Step(recurrence.path, files.to_json(recurrence.as_json())))

    def _leftovers(self) -> None:
        """Sessions, damaged files that were set aside, and what a killed writer had begun."""
        sessions = (
            locations.state_path("sessions", ""),
            compiled_guards_folder(),
            path_in(self._ws.project.id, LastWork.FOLDER),
        )
        state = locations.state_path()
        unfinished = [
            path
            for scope in self._ws.all_scopes
            for path in files_under(scope.directory)
            if os.path.basename(path).startswith(files.UNFINISHED)
        ]
        for path in (*self.state_files(), *unfinished):
            is_session = path.startswith(sessions)
            is_debris = any(
                m in path.removeprefix(state) for m in (files.CORRUPT, files.UNFINISHED)
            )
            if (is_session or is_debris) and self.traces.echoed_in(text_of(path)):
                self._add("sessions" if is_session else "damaged files", Step(path, None))
