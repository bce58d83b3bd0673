"""Finding the memory that other tools hold for this project. It changes nothing."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from muse_memory import hosts
from muse_memory.errors import UserError
from muse_memory.hosts.event import text_at
from muse_memory.hosts.installer import installer_of
from muse_memory.importers import bundle
from muse_memory.importers.source import CLAUDE, ENDINGS, MARKDOWN, MUXD, OBSIDIAN, Scan, Source
from muse_memory.importers.v1 import stores
from muse_memory.record import parse_json
from muse_memory.store import files, followed_sources, locations
from muse_memory.store.files import opening_of
from muse_memory.store.import_ledger import Ledger
from muse_memory.store.scope import has_sidecars
from muse_memory.store.topic import Topic
from muse_memory.workspace.scopes import BY_USER, KNOWN, Workspace

_CLAUDE_TYPES = ("user", "feedback", "project", "reference")
_BANKS = ("", "docs/", ".crux/", ".cline/", ".roo/", ".cursor/", ".kilocode/rules/")
_IN_PROJECT = (
    (".muxd/memory.json", MUXD, "muxd facts"),
    *((f"{parent}memory-bank", MARKDOWN, "Memory bank") for parent in _BANKS),
    ("cline_docs", MARKDOWN, "Memory bank"),
    (".serena/memories", MARKDOWN, "Serena memories"),
    (".cursor/rules", MARKDOWN, "Cursor rules"),
    (".cursorrules", MARKDOWN, "Cursor rules"),
    (".github/instructions", MARKDOWN, "Copilot instructions"),
    (".github/copilot-instructions.md", MARKDOWN, "Copilot instructions"),
    (".claude/rules", MARKDOWN, "Claude Code rules"),
)
# Under the home folder: Linux with its Flatpak and Snap, macOS, and Windows.
_APP_SETTINGS = (
    *(".config", ".var/app/md.obsidian.Obsidian/config", "snap/obsidian/current/.config"),
    *("Library/Application Support", "AppData/Roaming"),
)


class Discovered(NamedTuple):
    id: str
    label: str
    from_: str
    path: str
    notes: int
    imported: int
    followed: bool
    problem: str
    scope: str = ""  # that it was imported into


class Imports:
    """What each scope has taken in before."""

    def __init__(self, ws: Workspace) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by source, then scope
        for scope in ws.scopes(KNOWN):
            for entry in Ledger(scope).standing():
                self.counts[entry.source][scope.name] += 1

    def scope_of(self, source: Source) -> str:
        """Where most of its notes went; empty if none has been imported."""
        counts = self.counts[source.id]
        return max(counts, key=counts.__getitem__, default="")


def discover(ws: Workspace) -> list[Discovered]:
    """Each source that has notes or is followed. `imported` counts the notes taken in before."""
    followed, imports, rows = followed_sources.followed(ws.project.id), Imports(ws), []
    for source in sources(ws).values():
        try:
            notes, problem = len(Scan(source).stamps), ""
        except (OSError, UserError) as error:
            notes, problem = 0, str(error)
        imported, is_followed = sum(imports.counts[source.id].values()), source.id in followed
        if notes or problem or is_followed:
            about = source.id, source.label, source.form, source.path
            scope = imports.scope_of(source)
            rows.append(Discovered(*about, notes, imported, is_followed, problem, scope))
    return rows


def sources(ws: Workspace) -> dict[str, Source]:
    found = {source.id: source for source in _found(ws)}
    for record in followed_sources.followed(ws.project.id).values():
        found.setdefault(record.id, Source(record.place, record.form))
    return found


def source_at(ws: Workspace, given: str, form: str | None = None) -> Source | None:
    """The source that the user means by a path or an id; None for a bundle or an old store."""
    path = os.path.realpath(os.path.expanduser(given))
    if form == MUXD and os.path.isdir(path):
        inner = os.path.join(path, ".muxd")
        folder = inner if os.path.isdir(inner) else path
        path = os.path.realpath(os.path.join(folder, "memory.json"))
    if form and os.path.exists(path):
        return Source(path, form)
    for source in sources(ws).values():
        if source.path == path or (source.id == given and not os.path.exists(path)):
            return source
    form = form or _form_of(path)
    return Source(path, form) if form else None


def _form_of(path: str) -> str:
    if os.path.isdir(os.path.join(path, ".obsidian")):
        return OBSIDIAN
    if stores.may_be_store(path):  # Claude Code's memory has a MEMORY.md too
        notes = (os.path.join(path, name) for name in files.names_in(path) if name.endswith(".md"))
        is_claudes = any(Topic("", opening_of(note)).kind in _CLAUDE_TYPES for note in notes)
        return CLAUDE if is_claudes and not has_sidecars(path) else ""
    if os.path.isdir(path):
        return MARKDOWN
    if os.path.basename(path) == "memory.json":
        return MUXD
    is_note = os.path.isfile(path) and path.lower().endswith(ENDINGS)
    return MARKDOWN if is_note and not bundle.is_bundle(opening_of(path)) else ""


def _found(ws: Workspace) -> Iterator[Source]:
    is_ours = cache(ws.project.includes)

    for host in hosts.every():
        installer = installer_of(host)
        for place, label in installer.memory_folders(ws.project.root, is_ours):
            if os.path.exists(place):
                yield Source(os.path.realpath(place), installer.memory_form, label)
    for root in dict.fromkeys((ws.project.start, ws.root)):
        for name, form, label in _IN_PROJECT:
            path = os.path.join(root, *name.split("/"))
            exists = os.path.isfile if name.endswith((".json", *ENDINGS)) else os.path.isdir
            if exists(path) and os.path.realpath(path) == path:  # a link could lead anywhere
                yield Source(path, form, label)
    for vault in _vaults():
        # The user's other notes are theirs to offer.
        if ws.caller.actor == BY_USER or (vault + os.sep).startswith(os.path.join(ws.root, "")):
            yield Source(vault, OBSIDIAN, "Obsidian vault")


def _vaults() -> Iterator[str]:
    """Those on Obsidian's own list."""
    moved = (os.environ.get(name, "") for name in ("XDG_CONFIG_HOME", "APPDATA"))
    usual = (os.path.join(locations.home(), *name.split("/")) for name in _APP_SETTINGS)
    for folder in filter(os.path.isabs, (*moved, *usual)):
        with suppress(OSError):
            data = opening_of(os.path.join(folder, "obsidian", "obsidian.json"), 1024 * 1024)
            for vault in parse_json(data, vaults=dict).get("vaults", {}).values():
                if os.path.isabs(path := text_at(vault, "path")) and os.path.isdir(path):
                    yield os.path.realpath(path)
