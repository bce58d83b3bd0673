"""Whether the shared scope is fit to commit (CHECKS), and memory holds together (EVERY_SCOPE)."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from muse_memory.config import SHARED
from muse_memory.dry_run import DryRun
from muse_memory.errors import UserError
from muse_memory.redaction import find_secrets, random_strings, redact
from muse_memory.store import files, git, overview_notes, topic_faults
from muse_memory.store.scope import ARCHIVE, LIVE, OVERVIEW, Scope
from muse_memory.store.topic import LARGEST_TOPIC, Topic
from muse_memory.store.topic_faults import Fault
from muse_memory.text import NotUtf8Error, tidy
from muse_memory.topics.links import broken
from muse_memory.workspace import staleness
from muse_memory.workspace.scopes import Workspace

MOST_FAULTS_OF_A_KIND = 20  # in one file
Check = Callable[[Workspace, Scope, Topic], Iterator[Fault]]


class Problem(NamedTuple):
    file: str
    line: int
    check: str
    detail: str
    remedy: str


class Checked(NamedTuple):
    ok: bool
    files: int
    problems: list[Problem]


def _secrets(ws: Workspace, scope: Scope, topic: Topic) -> Iterator[Fault]:
    """What a save to this scope would refuse. The value itself is never printed."""
    remedy = "take it out, and revoke it if it was ever pushed"
    if find_secrets(topic.path):
        yield 1, "its name looks like a credential", remedy
    text = tidy(topic.text)
    found = [(start, f"a credential ({kind})") for start, _, kind in find_secrets(text)]
    runs = random_strings(redact(text))[:MOST_FAULTS_OF_A_KIND]
    found += [(text.find(run), "a generated key") for run in runs]
    for start, what in sorted(found)[:MOST_FAULTS_OF_A_KIND]:
        yield topic_faults.line_at(text, start), f"this looks like {what}", remedy


def _not_utf8(ws: Workspace) -> Iterator[tuple[Scope, str, Fault]]:
    """Outside the shared scope, whose files CHECKS covers."""
    for scope in (scope for scope in ws.every_scope if not scope.shared):
        for path in (OVERVIEW, *sorted(scope.listing(LIVE, ARCHIVE))):
            try:
                overview_notes.read(scope.locate(path)) if path == OVERVIEW else scope.read(path)
            except NotUtf8Error:
                yield scope, path, topic_faults.NOT_UTF8
            except (OSError, UserError):
                continue  # doctor names it


# name: (the check, whether it is also for files that are not topics)
CHECKS: dict[str, tuple[Check, bool]] = {
    "secret": (_secrets, True),
    "merge-markers": (lambda ws, scope, topic: topic_faults.merge_markers(topic), True),
    "broken": (lambda ws, scope, topic: topic_faults.unreadable_parts(topic), False),
}
# name: a check of every scope in use, which yields (scope, path, fault)
EVERY_SCOPE: dict[str, Callable[[Workspace], Iterator[tuple[Scope, str, Fault]]]] = {
    "broken": _not_utf8,
    "broken-link": broken,
    "stale": staleness.stale_topics,
}


def check(ws: Workspace) -> Checked:
    found, paths = [], []
    if ws.project.checkout:
        scope = ws.scope(SHARED)
        topics, paths = scope.listing(LIVE, ARCHIVE), _committable(scope)
        for path in paths:
            for name, fault in _faults(ws, scope, path, is_topic=path in topics):
                found.append(_problem(ws, name, scope, path, fault))
        found += _only_staged(ws, scope, {(p.file, p.check) for p in found})
    with DryRun():  # not even an index is written
        for name, run in EVERY_SCOPE.items():
            found += [_problem(ws, name, *place) for place in run(ws)]
    return Checked(not found, len(paths), found)


def _only_staged(ws: Workspace, scope: Scope, known: set[tuple[str, str]]) -> Iterator[Problem]:
    """A commit takes what was staged, which a correction to the file does not reach."""
    for path, data in git.staged(scope.directory):
        topic = Topic(path, data[:LARGEST_TOPIC])
        for name, (run, any_file) in CHECKS.items():
            for line, detail, _ in run(ws, scope, topic) if any_file and _is_text(topic) else ():
                fault = line, f"in the staged copy, {detail}", "git add the corrected file"
                problem = _problem(ws, name, scope, path, fault)
                if (problem.file, name) not in known:
                    yield problem


def _is_text(topic: Topic) -> bool:
    return "\0" not in topic.text


def _problem(ws: Workspace, name: str, scope: Scope, path: str, fault: Fault) -> Problem:
    """A shared file goes by its place in the repository, and any other by its REF."""
    line, detail, remedy = fault
    place = os.path.join(scope.directory, path)
    file = os.path.relpath(place, ws.root).replace(os.sep, "/") if scope.shared else scope.ref(path)
    return Problem(redact(file), line, name, redact(detail), remedy)


def _committable(scope: Scope) -> list[str]:
    """Every file in the folder that git does not ignore: a secret leaks from any of them."""
    if not os.path.isdir(scope.directory):
        return []
    listed = git.ask(scope.directory, "ls-files", "-z", "-o", "-i", "--exclude-standard") or ""
    found = set()
    for folder, folders, names in os.walk(scope.directory):
        links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
        for name in (*names, *links):
            path = os.path.relpath(os.path.join(folder, name), scope.directory)
            found.add(path.replace(os.sep, "/"))
    return sorted(found - set(listed.split("\0")))


def _faults(
    ws: Workspace, scope: Scope, path: str, *, is_topic: bool
) -> Iterator[tuple[str, Fault]]:
    place = os.path.join(scope.directory, path)
    if os.path.islink(place) or not os.path.isfile(place):
        yield "broken", (1, "it is a link or a device, which is never read", "use a real file")
        return
    try:
        data = files.read_bytes(place, LARGEST_TOPIC + 1) or b""
    except OSError as error:
        yield "broken", (1, f"it cannot be read ({error.strerror})", "make it readable")
        return
    if len(data) > LARGEST_TOPIC:
        yield "broken", (1, "it is over 1 MiB, so it was not checked", "split it, or ignore it")
        return
    topic = Topic(path, data, os.path.getmtime(place))
    for name, (run, any_file) in CHECKS.items():
        if is_topic or (any_file and _is_text(topic)):
            yield from ((name, fault) for fault in run(ws, scope, topic))
