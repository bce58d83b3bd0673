"""Finding the memory that other tools hold for this project. It changes nothing."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from muse_memory import hosts
from muse_memory.errors import Remedy, UserError
from muse_memory.hosts.event import text_at
from muse_memory.hosts.installer import installer_of
from muse_memory.importers.source import CLAUDE, ENDINGS, MARKDOWN, MUXD, OBSIDIAN, Scan, Source
from muse_memory.record import parse_json
from muse_memory.store import files, followed_sources, git, locations
from muse_memory.store.import_ledger import Ledger
from muse_memory.workspace.scopes import BY_USER, Workspace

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


def discover(ws: Workspace) -> list[Discovered]:
    """Each source that has notes or is followed. `imported` counts the notes taken in before."""
    followed = {record["id"] for record in followed_sources.followed(ws.project.id)}
    taken, rows = _taken(ws), []
    for source in sources(ws):
        try:
            notes, problem = len(Scan(source).stamps), ""
        except (OSError, UserError) as error:
            notes, problem = 0, str(error)
        if notes or problem or source.id in followed:
            rows.append(
                Discovered(
                    id=source.id,
                    label=source.label,
                    from_=source.form,
                    path=source.path,
                    notes=notes,
                    imported=sum(taken[source.id].values()),
                    followed=source.id in followed,
                    problem=problem,
                    scope=_commonest(taken[source.id]),
                )
            )
    return rows


def earlier_scope(ws: Workspace, source: Source) -> str:
    """Where its notes went before, or "". In any other scope they would be there twice."""
    return _commonest(_taken(ws)[source.id])


def _commonest(counts: Counter[str]) -> str:
    return max(counts, key=counts.__getitem__, default="")


def _taken(ws: Workspace) -> defaultdict[str, Counter[str]]:
    """For each source, how many of its notes each scope has taken in."""
    taken: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for scope in ws.all_scopes:
        ledger = Ledger(scope)
        for entry in ledger.entries.values():
            if entry.id and entry.id not in ledger.undone:
                taken[entry.source][scope.name] += 1
    return taken


def sources(ws: Workspace) -> list[Source]:
    found = {source.id: source for source in _found(ws)}
    for record in followed_sources.followed(ws.project.id):
        found.setdefault(record["id"], Source(record["place"], record["from"]))
    return list(found.values())


def by_id(ws: Workspace, source_id: str) -> Source:
    for source in sources(ws):
        if source.id == source_id.strip():
            return source
    raise UserError(f"no source has the id {source_id[:40]!r}", Remedy("discover"))


def _found(ws: Workspace) -> Iterator[Source]:
    for installer in map(installer_of, hosts.every()):
        for folder, label in installer.memory_folders(
            ws.project.root, cache(partial(_is_ours, ws))
        ):
            if os.path.isdir(folder):
                yield Source(os.path.realpath(folder), CLAUDE, label)
    for root in dict.fromkeys((ws.project.start, ws.root)):
        for name, form, label in _IN_PROJECT:
            path = os.path.join(root, *name.split("/"))
            is_there = (
                os.path.isfile(path) if name.endswith((".json", *ENDINGS)) else os.path.isdir(path)
            )
            if is_there and os.path.realpath(path) == path:  # a link could lead anywhere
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
        listing = os.path.join(folder, "obsidian", "obsidian.json")
        try:
            data = files.read_bytes(listing, 1024 * 1024) if os.path.isfile(listing) else None
        except OSError:
            continue
        for vault in parse_json(data or b"", vaults=dict).get("vaults", {}).values():
            path = text_at(vault, "path")
            if os.path.isabs(path) and os.path.isdir(path):
                yield os.path.realpath(path)


def _is_ours(ws: Workspace, directory: str) -> bool:
    directory = os.path.realpath(directory)
    checkout = git.find_checkout(directory) if ws.project.checkout else None
    return (checkout.main_root if checkout else directory) == ws.project.root
