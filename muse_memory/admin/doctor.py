"""`doctor`: faults in the installation and the store, each with its remedy. See CHECKS."""

from __future__ import annotations

import os
import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from muse_memory import __version__
from muse_memory.admin import host_health, projects
from muse_memory.errors import UserError
from muse_memory.importers.v1 import adopt, stores
from muse_memory.importers.v1.old_store import directory_of
from muse_memory.recall import semantic
from muse_memory.redaction import redact
from muse_memory.search.vectors import Vectors
from muse_memory.store import (
    adopted,
    error_log,
    files,
    git,
    locations,
    lock,
    queue,
    topic_faults,
)
from muse_memory.store.scope import LIVE, Scope, has_sidecars
from muse_memory.store.times import DAY, as_date
from muse_memory.sync import setup
from muse_memory.text import counted
from muse_memory.topics import browse
from muse_memory.workspace.findings import Finding
from muse_memory.workspace.scopes import KNOWN, WRITTEN, Workspace

Check = Callable[[Workspace], Iterator[Finding]]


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
    counts, hooks = {}, []
    with suppress(OSError, UserError):  # a check has met the same error, and reports it
        counts = _counts(ws)
    with suppress(OSError):
        hooks = host_health.hook_runs()
    ok = all(finding.ok for finding in findings)
    return Health(__version__, ws.project.start, ok, findings, counts, hooks, error_log.log_path())


def scope_problems(ws: Workspace, name: str) -> list[str]:
    """One line for each thing wrong with a scope, for an agent to pass on."""
    checks = (_folder, _topics, _overflow, _index)
    findings = (f for scope in ws.scopes(name) for check in checks for f in check(ws, scope))
    return [f"{detail}; {remedy}" for detail, remedy in findings if remedy]


def sqlite_with_fts5() -> str:
    """SQLite's version, if this Python has it and it has FTS5."""
    with suppress(ImportError):
        import sqlite3

        with closing(sqlite3.connect(":memory:")) as db, suppress(sqlite3.Error):
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
            return sqlite3.sqlite_version
    return ""


def _run(check: Check, ws: Workspace) -> Iterator[Finding]:
    """A store that is too broken for one check is when the others are needed most."""
    try:
        yield from check(ws)
    except (OSError, UserError) as error:
        yield Finding(f"could not check: {error}", "make that path readable and writable")


def _counts(ws: Workspace) -> dict[str, browse.ScopeStats]:
    counts = browse.stats(ws)
    for scope in ws.scopes(WRITTEN):
        cards, limit = ws.index(scope).cards(), ws.config["max_chars_per_file"]
        oversized = [card.name for card in cards if card.chars > limit]
        counts[scope.name] = counts[scope.name]._replace(oversized=oversized)
    return counts


def _each_scope(check: Callable[[Workspace, Scope], Iterator[Finding]]) -> Check:
    return lambda ws: (finding for scope in ws.scopes() for finding in check(ws, scope))


def _to_make_writable(folder: str) -> str:
    """Empty unless something would stop a write in `folder`."""
    while not os.path.lexists(folder) and os.path.dirname(folder) != folder:
        folder = os.path.dirname(folder)
    usable = os.path.isdir(folder) and os.access(folder, os.R_OK | os.W_OK | os.X_OK)
    return "" if usable else f"make {folder} a folder that you can read and write"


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
    elif remedy := _to_make_writable(state):
        yield Finding(f"cannot write to {state}, so nothing is learned", remedy)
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
    effects = {"enabled": "the hooks do nothing", "capture_enabled": "nothing is learned"}
    for key, effect in effects.items():
        if not ws.config[key]:
            yield Finding(
                f"{key} is false, so {effect} here",
                f"unless you meant that, remove the key (settings are read from {sources})",
            )
    if not ws.config.problems:
        yield Finding(sources or "the defaults")


def _folder(ws: Workspace, scope: Scope) -> Iterator[Finding]:
    if remedy := _to_make_writable(scope.directory):
        yield Finding(f"{scope.name} cannot be saved to", remedy)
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
    waiting = len(ws.queued())
    yield Finding(f"{waiting} waiting; see: muse-memory pending" if waiting else "nothing waiting")


def _overflow(ws: Workspace, scope: Scope) -> Iterator[Finding]:
    when = queue.last_overflow(scope)
    # After that long, whatever was dropped would have expired anyway.
    recent = time.time() - when < ws.config["proposal_ttl_days"] * DAY
    if recent and queue.entries(scope):
        yield Finding(
            f"the {scope.name} queue was full on {as_date(when)}, "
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
        yield Finding(f"{scope.name}: {counted(topics, 'topic')} indexed")


def _metadata(ws: Workspace, scope: Scope) -> Iterator[Finding]:
    for path in sorted(scope.listing(LIVE)):
        with suppress(OSError, UserError):  # the check of topics names it
            topic = scope.read(path)
            for line, detail, remedy in topic_faults.unreadable_parts(topic) if topic else ():
                yield Finding(f"{scope.ref(path)}, line {line}: {detail}", remedy)


def _identity(ws: Workspace) -> Iterator[Finding]:
    for row in projects.listed(ws):
        if row.current and row.linked_to:
            yield Finding(f"linked to {row.linked_to}")
        elif row.status == "set-aside" and row.root == ws.project.root:
            # Not a fault: most often the new repository really is another project.
            yield Finding(
                "another repository was at this path, and its memory was set aside; if that was "
                f"this project, run: muse-memory project rebind {row.id}"
            )
        elif row.status == "missing" and row.topics and not row.linked_to:
            yield Finding(
                f"{row.root} is gone but has memory; if it is now this project, "
                f"run: muse-memory project rebind {row.id}"
            )


def _old_stores(ws: Workspace) -> Iterator[Finding]:
    passed_over = set(stores.passed_over(ws.project))
    for store, scope_key, problems in adopted.stores():
        passed_over.discard(store)
        if any(scope.key == scope_key for scope in ws.scopes(KNOWN)):
            yield Finding(f"adopted the 1.1.0 store in {store}")
            for problem in problems if has_sidecars(store) else ():
                yield Finding(
                    f"left behind in {store}: {problem}",
                    f"correct it and run: muse-memory import {shlex.quote(store)}",
                )
    for store in stores.unseen(ws.project, ws.scopes(KNOWN)) if ws.config["enabled"] else ():
        yield Finding(f"could not adopt {store}", f"see why in {error_log.log_path()}")
    for scope in ws.scopes(KNOWN):
        if has_sidecars(scope.directory) and adopt.needs_converting(ws, scope):
            yield Finding(
                f"{scope.name} is in the form of 1.1.0, so its pins and its archive are not in use",
                f"run: muse-memory import {shlex.quote(scope.directory)}",
            )
    for store in sorted(passed_over):
        if os.path.isdir(store) and not directory_of(store, [ws.project.root]):
            yield Finding(
                "a 1.1.0 store is for a folder that is gone; if that was in this project, "
                f"run: muse-memory import {shlex.quote(store)}"
            )


def _embedding_server(ws: Workspace) -> Iterator[Finding]:
    if not (embedder := semantic.embedder_for(ws)):
        if ws.config["embedding_url"] or ws.config["embedding_model"]:
            yield Finding(
                "semantic search is only half set up",
                "set both embedding_url and embedding_model, for example to "
                "http://localhost:11434 and nomic-embed-text",
            )
        return
    try:
        embedder.embed(["test"], semantic.CHECK_SECONDS)
    except UserError as error:
        yield Finding(
            f"the embedding server failed, so recall goes by words alone ({error})",
            f"start it, check that it has {embedder.model}, or remove embedding_url",
        )
        return
    missing = sum(len(Vectors(ws.index(scope), embedder).missing()) for scope in ws.scopes())
    waiting = f"; topics not yet embedded: {missing} (recall does a few, reindex all)"
    yield Finding(f"{embedder.model} at {embedder.url}{waiting if missing else ''}")


CHECKS: dict[str, Check] = {
    "python": host_health.python,
    "fts5": _fts5,
    "store": _store,
    "config": _config,
    "scopes": _each_scope(_folder),
    "git": _git,
    "project": _identity,
    "upgrade": _old_stores,
    "metadata": _each_scope(_metadata),
    "topics": _each_scope(_topics),
    "index": _each_scope(_index),
    "embedding": _embedding_server,
    "queue": _waiting,
    "overflow": _each_scope(_overflow),
    "sync": setup.check,
    "state": _corrupt_state,  # after the checks whose reading sets such files aside
    "hosts": host_health.plugins,
    "activity": host_health.silent_hooks,
    "hooks": host_health.failed_hooks,
}
