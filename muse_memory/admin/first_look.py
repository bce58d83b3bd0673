"""What a project already has to learn from, for `install` to offer."""

from __future__ import annotations

from typing import NamedTuple

from muse_memory.hosts.instructions import project_files
from muse_memory.importers.discover import Discovered, discover
from muse_memory.importers.source import CLAUDE
from muse_memory.learn.backfill import transcripts_of
from muse_memory.workspace.scopes import Workspace


class Found(NamedTuple):
    sessions: dict[str, int]  # by the host's label
    instruction_files: list[str]
    to_follow: list[Discovered]  # a host's own memory, which goes on growing beside ours
    to_import: list[Discovered]


def look(ws: Workspace) -> Found:
    labels = [host.label for host, _ in transcripts_of(ws)]
    paths = project_files("", ws.root, ws.project.start)
    others = [each for each in discover(ws) if each.notes and not (each.followed or each.imported)]
    return Found(
        {label: labels.count(label) for label in labels},
        sorted({path[len(ws.root) + 1 :] for path in paths}),
        [each for each in others if each.from_ == CLAUDE],
        [each for each in others if each.from_ != CLAUDE],
    )
