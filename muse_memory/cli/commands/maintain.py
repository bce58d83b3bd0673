"""The store itself: where it is, what it holds, and tidying it."""

from __future__ import annotations

import json
from typing import Any

from muse_memory.admin import setup
from muse_memory.cli.command import DRY_RUN, SCOPE, Args, Reply, command, flag, switch
from muse_memory.cli.terminal import counted, styled, table
from muse_memory.errors import UsageError
from muse_memory.topics import bank, browse, sweep
from muse_memory.workspace.scopes import Workspace


@command(
    "init",
    "Set up",
    flag("--folder", metavar="DIR", help="instead, start a scope for all projects under DIR"),
    switch("--bank", "instead, start a memory bank, or list its pages"),
    SCOPE,
    DRY_RUN,
    examples=("init", "init --folder ~/work", "init --bank --scope project-shared"),
)
def run_init(ws: Workspace, args: Args) -> Reply:
    """Create the scopes' folders, the shared one included (optional)"""
    if (args.bank and args.folder) or (args.scope and not args.bank):
        raise UsageError("--scope goes with --bank, and --folder goes alone")
    if args.bank:
        return _bank(bank.start(ws, args.scope))
    result = setup.name_folder(ws, args.folder) if args.folder else setup.init(ws)
    return Reply(result, table([], list(result["scopes"].items())))


def _bank(result: dict[str, Any]) -> Reply:
    pages = result["pages"]
    rows = [[p["file"], "yes" if p["filled"] else "no", p["description"]] for p in pages]
    blank = next((page["file"] for page in pages if not page["filled"]), "")
    hint = f"\n\nAsk your agent to fill them in, or run: muse-memory edit {blank}" if blank else ""
    return Reply(result, table(["Page", "Filled in", "What goes there"], rows) + hint)


@command("config", "Set up", examples=("config --json",))
def run_config(ws: Workspace, args: Args) -> Reply:
    """Show the settings in force, and the files they come from"""
    result = setup.configuration(ws)
    keys = ("user_config", "project_config")
    sources = [f"{result[key]}{'' if result[f'{key}_exists'] else ' (absent)'}" for key in keys]
    values = table(
        ["Key", "Value"], [[key, json.dumps(value)] for key, value in result["effective"].items()]
    )
    return Reply(
        result,
        "\n".join([*sources, "", values, *(styled(p, "yellow") for p in result["problems"])]),
    )


@command("paths", "Maintain", examples=("paths",))
def run_paths(ws: Workspace, args: Args) -> Reply:
    """Show each scope's folder"""
    folders, slug = setup.paths(ws)
    rows = [[name, folder or "(none)"] for name, folder in folders.items()]
    return Reply({**folders, "slug": slug}, table([], [*rows, ["slug", slug]]))


@command("stats", "Maintain", examples=("stats",))
def run_stats(ws: Workspace, args: Args) -> Reply:
    """Count what each scope holds"""
    result = browse.stats(ws)
    columns = {
        "Topics": "files",
        "Statements": "bullets",
        "Pending": "pending",
        "Archived": "archived",
        "Trash": "trashed",
    }
    rows = [
        [name, *(counts[key] for key in columns.values())]
        for name, counts in result["scopes"].items()
    ]
    return Reply(result, table(["Scope", *columns], rows))


@command("cleanup", "Maintain", DRY_RUN, examples=("cleanup --dry-run",))
def run_cleanup(ws: Workspace, args: Args) -> Reply:
    """Merge, expire and archive automatic captures now"""
    result = sweep.cleanup(ws)
    rows = []
    for name, counts in result.items():
        work = [
            f"{key.replace('_', ' ')}: {number}"
            for key, number in counts.items()
            if key != "scope" and number
        ]
        rows.append([name, ", ".join(work) or "nothing to do"])
    return Reply(result, table([], rows))


@command("reindex", "Maintain", DRY_RUN, examples=("reindex",))
def run_reindex(ws: Workspace, args: Args) -> Reply:
    """Rebuild the search index from the files"""
    result = setup.reindex(ws)
    lines = [
        f"{name}: {counted(counts['indexed'], 'topic')} indexed"
        for name, counts in result["scopes"].items()
    ]
    lines += [styled(result["warning"], "yellow")] if result["warning"] else []
    return Reply(result, "\n".join(lines))
