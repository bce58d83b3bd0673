"""Memory going out to a file, and coming in from one."""

from __future__ import annotations

import os
import sys

from muse_memory.cli.command import DRY_RUN, SCOPE, Args, Reply, command, flag, read_input, switch
from muse_memory.cli.commands import sources
from muse_memory.cli.terminal import counted, say
from muse_memory.errors import UsageError
from muse_memory.importers import transfer
from muse_memory.importers.v1.adopt import adopt
from muse_memory.workspace.scopes import Workspace


@command(
    "export",
    "Move",
    SCOPE,
    flag("--output", metavar="PATH", help="default: standard output"),
    switch("--include-archive", "archived topics too"),
    DRY_RUN,
    examples=("export --output memory.md",),
)
def run_export(ws: Workspace, args: Args) -> Reply | None:
    """Write all topics as one bundle"""
    bundle, summary = transfer.export(ws, args.scope, archive=args.include_archive)
    for problem in summary["left_out"]:
        say(f"Left out: {problem}", error=True)
    if args.output not in (None, "", "-"):
        transfer.write_bundle(ws, args.output, bundle.encode())
        return Reply(
            {**summary, "output": args.output},
            f"Wrote {counted(summary['files'], 'topic')} to {args.output}",
        )
    if "json" in args or sys.stdout.isatty():
        return Reply({**summary, "output": None, "bundle": bundle}, bundle)
    sys.stdout.buffer.write(bundle.encode())
    sys.stdout.flush()  # here, where a closed pipe is handled
    return None


@command(
    "import",
    "Move",
    flag(
        "path",
        metavar="PATH",
        help="a folder of notes, an id from discover, a file from export, - for standard input, "
        "or a 1.1.0 store's folder",
    ),
    *sources.SOURCE_FLAGS,
    SCOPE,
    switch("--force", "overwrite topics that exist"),
    DRY_RUN,
    examples=("import memory.md --dry-run", "import ~/vault --from obsidian --follow"),
)
def run_import(ws: Workspace, args: Args) -> Reply:
    """Read topics from a bundle, or from another tool's notes"""
    if reply := sources.import_notes(ws, args):
        return reply
    if os.path.isdir(args.path):
        if args.force:
            raise UsageError("a folder's topics are added beside those here; leave out --force")
        result = adopt(ws, args.path, args.scope)
    else:
        result = transfer.import_bundle(ws, read_input(args.path), args.scope, force=args.force)
    lines = [f"Imported {counted(len(result['imported']), 'topic')}."]
    if result["skipped"]:
        hint = "" if os.path.isdir(args.path) else "; --force overwrites"
        lines.append(f"Skipped {len(result['skipped'])} already here{hint}.")
    lines += [f"Left behind: {problem}" for problem in result.get("problems", ())]
    lines += [f"Redacted a secret in {ref}" for ref in result["redacted"]]
    return Reply(result, "\n".join(lines))
