"""What is wrong, each problem with its remedy. A check yields findings; CHECKS lists them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from muse_memory import __version__
from muse_memory.admin import host_health, store_health
from muse_memory.errors import UserError
from muse_memory.redaction import redact
from muse_memory.store import error_log, files, git, locations, lock, queue
from muse_memory.store.scope import Scope
from muse_memory.store.times import DAY, as_date
from muse_memory.sync import setup
from muse_memory.topics import browse
from muse_memory.workspace.findings import Finding
from muse_memory.workspace.scopes import Workspace

Check = Callable[[Workspace], Iterator[Finding]]
T = TypeVar("T")


class Result(NamedTuple):
    check: str
    ok: bool
    detail: str
    remedy: str | None


class Health(NamedTuple):
    version: str
    cwd: str
    ok: bool
    checks: list[Result]
    scopes: dict[str, browse.ScopeStats]
    hooks: list[host_health.HookRun]
    diagnostics: str


def report(ws: Workspace) -> Health:
    findings = [
        Result(name, not remedy, redact(detail), remedy or None)
        for name, check in CHECKS.items()
        for detail, remedy in _run(check, ws)
    ]
    return Health(
        version=__version__,
        cwd=ws.project.start,
        ok=all(finding.ok for finding in findings),
        checks=findings,
        scopes=_or_empty(lambda: _counts(ws), {}),
        hooks=_or_empty(host_health.hook_runs, []),
        diagnostics=error_log.log_path(),
    )


def scope_problems(ws: Workspace, name: str) -> list[str]:
    """One line for each thing wrong with a scope, for an agent to pass on."""
    checks = (_folder, _topics, _overflow, _index)
    findings = (f for scope in ws.scopes_named(name) for check in checks for f in check(ws, scope))
    return [f"{detail}; {remedy}" for detail, remedy in findings if remedy]


def sqlite_with_fts5() -> str:
    """SQLite's version, if this Python has it and it has FTS5."""
    try:
        import sqlite3
    except ImportError:
        return ""
    db = sqlite3.connect(":memory:")
    try:
        db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
    except sqlite3.Error:
        return ""
    finally:
        db.close()
    return sqlite3.sqlite_version


def _run(check: Check, ws: Workspace) -> Iterator[Finding]:
    """A store that is too broken for one check is when the others are needed most."""
    try:
        yield from check(ws)
    except (OSError, UserError) as error:
        yield Finding(f"could not check: {error}", "make that path readable and writable")


def _or_empty(gather: Callable[[], T], empty: T) -> T:
    try:
        return gather()
    except (OSError, UserError):
        return empty  # a check has met the same error, and reports it


def _counts(ws: Workspace) -> dict[str, browse.ScopeStats]:
    counts = browse.stats(ws)
    for scope in ws.main_scopes:
        cards, limit = ws.index(scope).cards(), ws.config["max_chars_per_file"]
        oversized = [card.name for card in cards if card.chars > limit]
        counts[scope.name] = counts[scope.name]._replace(oversized=oversized)
    return counts


def _each_scope(check: Callable[[Workspace, Scope], Iterator[Finding]]) -> Check:
    return lambda ws: (finding for scope in ws.scopes for finding in check(ws, scope))


def _obstacle(folder: str) -> str:
    """The path that would stop a write in `folder`, if there is one."""
    while not os.path.lexists(folder) and os.path.dirname(folder) != folder:
        folder = os.path.dirname(folder)
    usable = os.path.isdir(folder) and os.access(folder, os.R_OK | os.W_OK | os.X_OK)
    return "" if usable else folder


def _writable(path: str) -> str:
    return f"make {path} a folder that you can read and write"


def _fts5(ws: Workspace) -> Iterator[Finding]:
    if version := sqlite_with_fts5():
        yield Finding(f"SQLite {version} has it")
    else:
        yield Finding(
            "this Python lacks it, so every search reads every topic",
            "if prompts feel slow, use a Python whose sqlite3 has FTS5, such as python.org's",
        )


def _store(ws: Workspace) -> Iterator[Finding]:
    state = locations.state_path()
    if ws.newer_format:
        yield Finding(
            "a newer muse-memory wrote this store, so this one only reads it",
            "upgrade this copy, then run: muse-memory install",
        )
    elif obstacle := _obstacle(state):
        yield Finding(f"cannot write to {state}, so nothing is learned", _writable(obstacle))
    elif not lock.is_supported(state):
        yield Finding(f"{state} is on a disk with no file locks, so nothing is saved", lock.REMEDY)
    else:
        yield Finding(state)


def _git(ws: Workspace) -> Iterator[Finding]:
    if ws.project.checkout and (why := git.refusal(ws.root)):
        is_foreign = "ownership" in why or "unsafe" in why
        trust = f"if you trust it, run: git config --global --add safe.directory {ws.root}"
        yield Finding(
            f"git refuses this checkout ({why}), so its origin and commits are unknown",
            trust if is_foreign else "run git status there, and do as it says",
        )


def _corrupt_state(ws: Workspace) -> Iterator[Finding]:
    for folder, _, names in os.walk(locations.state_path()):
        for name in sorted(name for name in names if files.CORRUPT in name):
            yield Finding(
                f"{os.path.join(folder, name)} did not parse and was set aside",
                "take from it anything you want to keep, then delete it",
            )


def _config(ws: Workspace) -> Iterator[Finding]:
    for problem in ws.config.problems:
        yield Finding(problem, "correct or remove it in that file")
    paths = (locations.user_config(), ws.project_config, ws.private_config)
    sources = ", ".join(filter(os.path.isfile, paths))
    for key, effect in (
        ("enabled", "the hooks do nothing"),
        ("capture_enabled", "nothing is learned"),
    ):
        if not ws.config[key]:
            yield Finding(
                f"{key} is false, so {effect} here",
                f"unless you meant that, remove the key (settings are read from {sources})",
            )
    if not ws.config.problems:
        yield Finding(sources or "the defaults")


def _folder(ws: Workspace, scope: Scope) -> Iterator[Finding]:
    if obstacle := _obstacle(scope.directory):
        yield Finding(f"{scope.name} cannot be saved to", _writable(obstacle))
    else:
        yield Finding(f"{scope.name}: {scope.directory}")


def _topics(ws: Workspace, scope: Scope) -> Iterator[Finding]:
    for card in ws.index(scope).cards():
        detail, _, remedy = card.problem.rpartition("; ")
        if detail:
            yield Finding(detail, remedy)
        elif card.problem:
            yield Finding(f"{scope.ref(card.path)}: {card.problem}", "make the file readable")


def _waiting(ws: Workspace) -> Iterator[Finding]:
    waiting = sum(len(queue.entries(scope)) for scope in ws.scopes)
    yield Finding(f"{waiting} waiting; see: muse-memory pending" if waiting else "nothing waiting")


def _overflow(ws: Workspace, scope: Scope) -> Iterator[Finding]:
    marker = queue.overflow_marker(scope)
    # After that long, whatever was dropped would have expired anyway.
    recent = files.age(marker) < ws.config["proposal_ttl_days"] * DAY
    if recent and queue.ids(scope):
        yield Finding(
            f"the {scope.name} queue was full on {as_date(os.path.getmtime(marker))}, "
            "and its least valuable proposals were dropped",
            "clear it (muse-memory pending, then approve or reject), or raise max_pending",
        )


def _index(ws: Workspace, scope: Scope) -> Iterator[Finding]:
    index = ws.index(scope)
    topics = index.totals()[0]
    if index.fallback and sqlite_with_fts5():
        yield Finding(
            f"the {scope.name} index cannot be used ({index.fallback}), so searches are slower",
            f"check that {scope.state} is writable, then run: muse-memory reindex",
        )
    elif topics:
        yield Finding(f"{scope.name}: {topics} topic{'s' * (topics != 1)} indexed")


CHECKS: dict[str, Check] = {
    "python": host_health.python,
    "fts5": _fts5,
    "store": _store,
    "config": _config,
    "scopes": _each_scope(_folder),
    "git": _git,
    "project": store_health.identity,
    "upgrade": store_health.old_stores,
    "metadata": _each_scope(store_health.metadata),
    "topics": _each_scope(_topics),
    "index": _each_scope(_index),
    "embedding": store_health.embedding_server,
    "queue": _waiting,
    "overflow": _each_scope(_overflow),
    "sync": setup.check,
    "state": _corrupt_state,  # after the checks whose reading sets such files aside
    "hosts": host_health.plugins,
    "activity": host_health.silent_hooks,
    "hooks": host_health.failed_hooks,
}
