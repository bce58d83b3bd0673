"""Checks for memory that is on this machine but not in use as its owner meant it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator

from muse_memory.admin import projects
from muse_memory.errors import UserError
from muse_memory.importers.v1 import convert, stores
from muse_memory.importers.v1.old_store import directory_of
from muse_memory.recall import semantic
from muse_memory.search.vectors import Vectors
from muse_memory.store import adopted, error_log, topic_faults
from muse_memory.store.scope import LIVE, Scope
from muse_memory.workspace.findings import Finding
from muse_memory.workspace.scopes import Workspace


def metadata(ws: Workspace, scope: Scope) -> Iterator[Finding]:
    for path in sorted(scope.listing(LIVE)):
        try:
            topic = scope.read(path)
        except (OSError, UserError):
            continue  # the check of topics names it
        for line, detail, remedy in topic_faults.unreadable_parts(topic) if topic else ():
            yield Finding(f"{scope.ref(path)}, line {line}: {detail}", remedy)


def identity(ws: Workspace) -> Iterator[Finding]:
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


def old_stores(ws: Workspace) -> Iterator[Finding]:
    records = adopted.records()
    for record in records:
        if any(scope.key == record["scope"] for scope in ws.all_scopes):
            store = record["store"]
            yield Finding(f"adopted the 1.1.0 store in {store}")
            for problem in record["problems"] if stores.has_sidecars(store) else ():
                yield Finding(
                    f"left behind in {store}: {problem}",
                    f"correct it and run: muse-memory import {shlex.quote(store)}",
                )
    for store in stores.unseen(ws.project, ws.all_scopes) if ws.config["enabled"] else ():
        yield Finding(f"could not adopt {store}", f"see why in {error_log.log_path()}")
    for scope in ws.all_scopes:
        if stores.has_sidecars(scope.directory) and convert.is_due(scope):
            yield Finding(
                f"{scope.name} is in the form of 1.1.0, so its pins and its archive are not in use",
                f"run: muse-memory import {shlex.quote(scope.directory)}",
            )
    for store in sorted(set(stores.passed_over(ws.project)) - {r["store"] for r in records}):
        if os.path.isdir(store) and not directory_of(store, [ws.project.root]):
            yield Finding(
                "a 1.1.0 store is for a folder that is gone; if that was in this project, "
                f"run: muse-memory import {shlex.quote(store)}"
            )


def embedding_server(ws: Workspace) -> Iterator[Finding]:
    if not (embedder := semantic.embedder_for(ws)):
        if ws.config["embedding_url"] or ws.config["embedding_model"]:
            yield Finding(
                "semantic search is only half set up",
                "set both embedding_url and embedding_model, for example to "
                "http://localhost:11434 and nomic-embed-text",
            )
        return
    try:
        embedder.embed(["test"], semantic.QUERY_SECONDS)
    except UserError as error:
        yield Finding(
            f"the embedding server failed, so recall goes by words alone ({error})",
            f"start it, check that it has {embedder.model}, or remove embedding_url",
        )
        return
    missing = sum(len(Vectors(ws.index(scope), embedder).missing()) for scope in ws.scopes)
    waiting = f"; topics not yet embedded: {missing} (recall does a few, reindex all)"
    yield Finding(f"{embedder.model} at {embedder.url}{waiting if missing else ''}")
