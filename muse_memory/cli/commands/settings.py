"""Where memory is kept, how it is configured, and switching it off and on."""

from __future__ import annotations

import json

from muse_memory.admin import setup
from muse_memory.cli.command import DRY_RUN, SCOPE, Args, Reply, command, flag, switch
from muse_memory.cli.terminal import styled, table
from muse_memory.errors import UsageError
from muse_memory.topics import memory_bank
from muse_memory.workspace import on_off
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
        return _bank(memory_bank.start(ws, args.scope))
    result = setup.name_folder(ws, args.folder) if args.folder else setup.init(ws)
    return Reply({"scopes": result}, table([], list(result.items())))


def _bank(result: memory_bank.Bank) -> Reply:
    pages = result.pages
    rows = [[p.file, "yes" if p.filled else "no", p.description] for p in pages]
    blank = next((page.file for page in pages if not page.filled), "")
    hint = f"\n\nAsk your agent to fill them in, or run: muse-memory edit {blank}" if blank else ""
    return Reply(result, table(["Page", "Filled in", "What goes there"], rows) + hint)


@command("config", "Set up", examples=("config --json",))
def run_config(ws: Workspace, args: Args) -> Reply:
    """Show the settings in force, and the files they come from"""
    result = setup.configuration(ws)
    files = {
        result.user_config: result.user_config_exists,
        result.project_config: result.project_config_exists,
    }
    sources = [path if exists else f"{path} (absent)" for path, exists in files.items()]
    rows = [[key, json.dumps(value)] for key, value in result.effective.items()]
    problems = (styled(problem, "yellow") for problem in result.problems)
    return Reply(result, "\n".join([*sources, "", table(["Key", "Value"], rows), *problems]))


@command("paths", "Maintain", examples=("paths",))
def run_paths(ws: Workspace, args: Args) -> Reply:
    """Show each scope's folder"""
    folders, slug = setup.paths(ws)
    rows = [[name, folder or "(none)"] for name, folder in folders.items()]
    return Reply({**folders, "slug": slug}, table([], [*rows, ["slug", slug]]))


@command("off", "Set up", DRY_RUN, examples=("off",))
def run_off(ws: Workspace, args: Args) -> Reply:
    """Switch the hooks and tools off for this project, for you alone"""
    on_off.switch(ws, enabled=False)
    text = f"Memory is off for {ws.project.root}. To resume: muse-memory on"
    return Reply({"enabled": False, "project": ws.project.root}, text)


@command("on", "Set up", DRY_RUN, examples=("on",))
def run_on(ws: Workspace, args: Args) -> Reply:
    """Switch them on again"""
    on_off.switch(ws, enabled=True)
    return Reply(
        {"enabled": True, "project": ws.project.root}, f"Memory is on for {ws.project.root}."
    )
