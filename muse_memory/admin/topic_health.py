"""What is wrong with topics: all that `check` finds, conflicts, and rules that do not fit."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from muse_memory.admin.check import check
from muse_memory.admin.host_health import hook_runs
from muse_memory.learn import review
from muse_memory.recall import digest
from muse_memory.search.lines import refs_in
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace
from muse_memory.workspace.session import Session


class Trouble(NamedTuple):
    detail: str
    remedy: str
    refs: list[str]
    line: int = 0  # if it is a fault within one file


def troubles(ws: Workspace) -> list[Trouble]:
    return [*_conflicts(ws), *_left_out(ws.project.start), *_faults(ws)]


def _conflicts(ws: Workspace) -> Iterator[Trouble]:
    for entry in review.ranked(ws):
        if entry.filed and entry.contradicts:
            sides = [entry.scope.ref(entry.filed), entry.contradicts]
            yield Trouble(
                "these two may contradict each other", "choose between them in Review", sides
            )


def _left_out(start: str) -> Iterator[Trouble]:
    """In any host that is in use: their lines differ in length."""
    missing: set[str] = set()
    for host in {run.host for run in hook_runs()} or {""}:
        with Workspace(start, Caller(BY_USER, host)) as ws:
            told = refs_in(digest.opening(ws, Session(""))[0])
            missing |= {each.ref for each in digest.standing(ws) if each.card.is_rule} - set(told)
    if refs := sorted(missing):
        rules = "1 rule does" if len(refs) == 1 else f"{len(refs)} rules do"
        detail = f"{rules} not fit at the start of a session, and will be told only when relevant"
        yield Trouble(detail, "archive the rules that you no longer need", refs)


def _faults(ws: Workspace) -> Iterator[Trouble]:
    # `check` names a shared topic by its place in the repository.
    shared = {
        os.path.relpath(scope.locate(card.path), ws.root).replace(os.sep, "/"): scope.ref(card.path)
        for scope in ws.every_scope
        if scope.shared
        for card in ws.index(scope).cards()
    }
    for file, line, _, detail, remedy in check(ws).problems:
        yield Trouble(detail, remedy, [shared.get(file, file)], line)
