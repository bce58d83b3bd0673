"""Memory going out to a file, and coming in from one."""

from __future__ import annotations

import os
import sys

from muse_memory.cli.command import DRY_RUN, SCOPE, Args, Reply, command, flag, read_input, switch
from muse_memory.cli.terminal import counted
from muse_memory.service import exchanging
from muse_memory.service.workspace import Workspace


@command(
    "export",
    "Move",
    SCOPE,
    flag("--output", metavar="PATH", help="default: standard output"),
    examples=("export --output memory.md",),
)
def export(ws: Workspace, args: Args) -> Reply | None:
    """Write all topics as one bundle"""
    bundle, summary = exchanging.export(ws, args.scope)
    if args.output not in (None, "", "-"):
        with open(
            args.output, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)
        ) as file:
            file.write(bundle.encode())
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
    flag("path", metavar="BUNDLE", help="a file from export, or - for standard input"),
    SCOPE,
    switch("--force", "overwrite topics that exist"),
    DRY_RUN,
    examples=("import memory.md --dry-run",),
)
def import_(ws: Workspace, args: Args) -> Reply:
    """Read topics from a bundle"""
    result = exchanging.import_bundle(ws, read_input(args.path), args.scope, force=args.force)
    lines = [f"Imported {counted(len(result['imported']), 'topic')}."]
    if result["skipped"]:
        lines.append(f"Skipped {len(result['skipped'])} already here; --force overwrites.")
    lines += [f"Redacted a secret in {ref}" for ref in result["redacted"]]
    return Reply(result, "\n".join(lines))
