"""`check`: faults in topics, such as secrets, broken links and stale references."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from muse_memory.admin.host_health import hook_runs
from muse_memory.config import SHARED
from muse_memory.dry_run import DryRun
from muse_memory.errors import UserError
from muse_memory.learn import review
from muse_memory.recall import opening
from muse_memory.redaction import find_secrets, random_strings, redact
from muse_memory.store import files, git, overview_notes, topic_faults
from muse_memory.store.scope import ARCHIVE, LARGEST_TOPIC, LIVE, OVERVIEW, Scope
from muse_memory.store.topic import Topic
from muse_memory.store.topic_faults import Fault
from muse_memory.text import NotUtf8Error, tidy
from muse_memory.topics.links import broken
from muse_memory.workspace.checkout_files import IN
from muse_memory.workspace.scopes import BROWSED, BY_USER, Caller, Workspace
from muse_memory.workspace.session import Session

MOST_FAULTS_OF_A_KIND = 20  # in one file
_IF_STALE = "correct the topic, or edit it with --clear anchors if it is still right"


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


class Trouble(NamedTuple):
    detail: str
    remedy: str
    refs: list[str]
    line: int = 0  # if it is a fault within one file


def check(ws: Workspace) -> Checked:
    found, paths = [], []
    if ws.project.checkout:
        paths = _committable(ws.scope(SHARED))
        found = list(_unfit_to_commit(ws.scope(SHARED), paths))
    checks = {"broken": _not_utf8, "broken-link": broken, "stale": _stale_topics}
    with DryRun():  # not even an index is written
        found += [(name, *place) for name, run in checks.items() for place in run(ws)]
    problems = [
        Problem(redact(_shown_as(ws, scope, path)), line, name, redact(detail), remedy)
        for name, scope, path, (line, detail, remedy) in found
    ]
    return Checked(not problems, len(paths), problems)


def troubles(ws: Workspace) -> list[Trouble]:
    """Conflicts, rules that do not fit, and all that `check` finds."""
    found = [
        Trouble(
            "these two may contradict each other",
            "choose between them in Review",
            [entry.scope.ref(entry.filed), entry.contradicts],
        )
        if entry.filed
        else Trouble("a proposal would retire this", "decide on it in Review", [entry.contradicts])
        for entry in review.undecided(ws)
        if entry.contradicts
    ]
    if refs := _rules_left_out(ws.project.start):
        rules = "1 rule does" if len(refs) == 1 else f"{len(refs)} rules do"
        detail = f"{rules} not fit at the start of a session, and will be told only when relevant"
        found.append(Trouble(detail, "archive the rules that you no longer need", refs))
    ref_of = {
        _shown_as(ws, scope, card.path): scope.ref(card.path)
        for scope in ws.scopes(BROWSED)
        if scope.shared
        for card in ws.index(scope).cards()
    }
    faults = check(ws).problems
    return found + [
        Trouble(p.detail, p.remedy, [ref_of.get(p.file, p.file)], p.line) for p in faults
    ]


def _rules_left_out(start: str) -> list[str]:
    """In any host that is in use: their lines differ in length."""
    missing: set[str] = set()
    for host in {run.host for run in hook_runs()} or {""}:
        with Workspace(start, Caller(BY_USER, host)) as ws:
            told = opening.build(ws, Session("")).refs
            missing |= {each.ref for each in opening.standing(ws) if each.card.is_rule} - set(told)
    return sorted(missing)


def _shown_as(ws: Workspace, scope: Scope, path: str) -> str:
    """A shared file goes by its place in the repository, and any other by its REF."""
    place = os.path.join(scope.directory, path)
    return os.path.relpath(place, ws.root).replace(os.sep, "/") if scope.shared else scope.ref(path)


def _committable(scope: Scope) -> list[str]:
    """Every file in the folder that git does not ignore: a secret leaks from any of them."""
    if not os.path.isdir(scope.directory):
        return []
    ignored = git.ask(scope.directory, "ls-files", "-z", "-o", "-i", "--exclude-standard") or ""
    found = {
        os.path.relpath(os.path.join(folder, name), scope.directory).replace(os.sep, "/")
        for folder, folders, names in os.walk(scope.directory)
        for name in (*names, *(n for n in folders if os.path.islink(os.path.join(folder, n))))
    }
    return sorted(found - set(ignored.split("\0")))


def _unfit_to_commit(scope: Scope, paths: list[str]) -> Iterator[tuple[str, Scope, str, Fault]]:
    """Each fault comes with the name of its check, and its file's scope and path."""
    topics, known = scope.listing(LIVE, ARCHIVE), set()
    for path in paths:
        for name, fault in _in_file(scope, path, is_topic=path in topics):
            known.add((path, name))
            yield name, scope, path, fault
    # A commit takes what was staged, which a correction to the file does not reach.
    for path, data in git.staged(scope.directory):
        for name, (line, detail, _) in _in_text(Topic(path, data[:LARGEST_TOPIC]), is_topic=False):
            if (path, name) not in known:
                fault = line, f"in the staged copy, {detail}", "git add the corrected file"
                yield name, scope, path, fault


def _in_file(scope: Scope, path: str, *, is_topic: bool) -> list[tuple[str, Fault]]:
    place = os.path.join(scope.directory, path)
    if os.path.islink(place) or not os.path.isfile(place):
        return [("broken", (1, "it is a link or a device, which is never read", "use a real file"))]
    try:
        data = files.read_bytes(place, LARGEST_TOPIC + 1) or b""
    except OSError as error:
        return [("broken", (1, f"it cannot be read ({error.strerror})", "make it readable"))]
    if len(data) > LARGEST_TOPIC:
        return [
            ("broken", (1, "it is over 1 MiB, so it was not checked", "split it, or ignore it"))
        ]
    return _in_text(Topic(path, data), is_topic=is_topic)


def _in_text(topic: Topic, *, is_topic: bool) -> list[tuple[str, Fault]]:
    checks = {"secret": _secrets, "merge-markers": topic_faults.merge_markers}
    if is_topic:
        checks["broken"] = topic_faults.unreadable_parts
    elif "\0" in topic.text:  # a binary file
        return []
    return [(name, fault) for name, run in checks.items() for fault in run(topic)]


def _secrets(topic: Topic) -> Iterator[Fault]:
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
    """Outside the shared scope, whose files have been checked more closely."""
    for scope in (scope for scope in ws.scopes(BROWSED) if not scope.shared):
        for path in (OVERVIEW, *sorted(scope.listing(LIVE, ARCHIVE))):
            try:
                overview_notes.read(scope.locate(path)) if path == OVERVIEW else scope.read(path)
            except NotUtf8Error:
                yield scope, path, topic_faults.NOT_UTF8
            except (OSError, UserError):
                continue  # doctor names it


def _stale_topics(ws: Workspace) -> Iterator[tuple[Scope, str, Fault]]:
    """Each thing that is gone, at the first line that names it."""
    for scope in ws.scopes(BROWSED):
        for card in sorted(ws.index(scope).cards(), key=lambda card: card.path):
            gone = ws.freshness.gone(scope, card.anchors, card.anchored_in)
            if gone and (topic := scope.read(card.path)):
                for anchor, reason in gone.items():
                    yield scope, card.path, (_line_naming(topic, anchor), reason, _IF_STALE)


def _line_naming(topic: Topic, anchor: str) -> int:
    name = anchor.partition(IN)[0].rstrip("/").rpartition("/")[2].rpartition(" ")[2]
    body = topic.body.split("\n")
    above = topic.text.count("\n") + 1 - len(body)
    return next((max(0, above) + n for n, line in enumerate(body, 1) if name in line), 1)
