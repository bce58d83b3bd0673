"""`discover`, `import` and `export`."""

from __future__ import annotations

import os
import sys

from muse_memory.cli.command import DRY_RUN, SCOPE, Args, Reply, command, flag, read_input, switch
from muse_memory.cli.terminal import rest_in_json, say, show_progress, styled, table
from muse_memory.dry_run import is_dry_run
from muse_memory.errors import UsageError
from muse_memory.importers import bundle
from muse_memory.importers.discover import discover, source_at
from muse_memory.importers.import_notes import Imported, import_source, unfollow
from muse_memory.importers.v1.adopt import adopt
from muse_memory.text import counted
from muse_memory.workspace.scopes import Workspace

SHOWN = 10
SOURCE_FLAGS = (
    flag(
        "--from",
        dest="form",
        choices=("claude", "obsidian", "muxd", "markdown"),
        help="whose notes they are, if the path does not show it",
    ),
    switch("--follow", "keep those notes in step after each turn"),
    switch("--unfollow", "stop that, and import nothing"),
)
_LISTED = {
    "imported": "New",
    "updated": "Updated",
    "archived": "Archived, as the source no longer has it",
    "kept": "Kept as you have it, though the source differs (--force takes the source's)",
    "forgotten": "Left out, as you forgot, archived or moved its topic",
    "skipped": "Skipped",
    "redacted": "Redacted",
    "problems": "Left behind",
}


@command("discover", "Move", examples=("discover",))
def run_discover(ws: Workspace, args: Args) -> Reply:
    """List the memory that other tools hold for this project"""
    found = discover(ws)
    if not found:
        return Reply(
            {"sources": found},
            "Found no other tool's memory for this project. "
            "For a folder of notes: muse-memory import PATH",
        )
    rows = [
        [s.id, f"{s.label} (followed)" if s.followed else s.label, s.notes, s.imported, s.path]
        for s in found
    ]
    lines = [table(["Id", "Source", "Notes", "Imported", "Path"], rows)]
    lines += [styled(source.problem, "yellow") for source in found if source.problem]
    lines.append(styled(f"Next: muse-memory import {found[0].id} --dry-run", "dim"))
    return Reply({"sources": found}, "\n".join(lines))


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
    result = bundle.export(ws, args.scope, archive=args.include_archive)
    for problem in result.left_out:
        say(f"Left out: {problem}", error=True)
    if args.output not in (None, "", "-"):
        bundle.write_bundle(args.output, result.bundle.encode())
        return Reply(
            result._replace(output=args.output, bundle=""),
            f"Wrote {counted(result.files, 'topic')} to {args.output}",
        )
    if "json" in args or sys.stdout.isatty():
        return Reply(result, result.bundle)
    sys.stdout.buffer.write(result.bundle.encode())
    sys.stdout.flush()  # here, where a closed pipe is handled
    return None


@command(
    "import",
    "Move",
    flag(
        "path",
        metavar="PATH",
        help="a note or a folder of them, an id from discover, a file from export, - for standard input, "
        "or a 1.1.0 store's folder",
    ),
    *SOURCE_FLAGS,
    SCOPE,
    switch("--force", "overwrite topics that exist"),
    DRY_RUN,
    examples=("import memory.md --dry-run", "import ~/vault --follow"),
)
def run_import(ws: Workspace, args: Args) -> Reply:
    """Read topics from a bundle, or from another tool's notes"""
    if reply := _import_notes(ws, args):
        return reply
    if os.path.isdir(args.path):
        if args.force:
            raise UsageError("a folder's topics are added beside those here; leave out --force")
        result = adopt(ws, args.path, args.scope)
    else:
        result = bundle.import_bundle(ws, read_input(args.path), args.scope, force=args.force)
    lines = [f"Imported {counted(len(result.imported), 'topic')}."]
    if result.skipped:
        hint = "" if os.path.isdir(args.path) else "; --force overwrites"
        lines.append(f"Skipped {len(result.skipped)} already here{hint}.")
    lines += [f"Left behind: {problem}" for problem in result.problems or ()]
    lines += [f"Redacted a secret in {ref}" for ref in result.redacted]
    return Reply(result, "\n".join(lines))


def _import_notes(ws: Workspace, args: Args) -> Reply | None:
    """None if the path is no source, and so may be a bundle or a store."""
    if args.unfollow and (args.follow or args.force):
        raise UsageError("--unfollow imports nothing; leave out --follow and --force")
    source = source_at(ws, args.path, args.form)
    if args.unfollow:
        source = unfollow(ws, source)
        data = {"source": source.id, "path": source.path, "followed": False}
        return Reply(data, f"No longer following {source.path}. Its topics stay.")
    if source is None:
        if args.follow:
            raise UsageError("--follow is for another tool's notes; say which with --from")
        return None
    try:
        result = import_source(
            ws, source, args.scope, force=args.force, follow=args.follow, progress=_show_progress
        )
    finally:
        show_progress("")
    text = _summary(result, dry_run=is_dry_run())
    return Reply(result, text, preview=lambda diff: _without_new_files(diff) + text)


def _summary(result: Imported, *, dry_run: bool) -> str:
    lines = [
        f"{'Would import' if dry_run else 'Imported'} {counted(len(result.imported), 'topic')} "
        f"into {result.scope}; {len(result.unchanged)} already here."
    ]
    for key, heading in _LISTED.items():
        items = getattr(result, key) if dry_run or key != "imported" else []
        lines += [f"{heading}:", *(f"  {item}" for item in items[:SHOWN])] if items else []
        lines += rest_in_json(items, SHOWN)
    if result.followed and not dry_run:
        lines.append(f"Following it. To stop: muse-memory import {result.source} --unfollow")
    if result.change:
        lines.append(styled(f"To undo: muse-memory undo {result.change}", "dim"))
    return "\n".join(lines)


def _without_new_files(diff: str) -> str:
    """A whole vault as a diff would bury what the import changes."""
    parts = f"\n{diff}".split("\n--- ")[1:]
    return "".join(f"--- {part.rstrip()}\n" for part in parts if not part.startswith("/dev/null"))


def _show_progress(step: str, done: int, total: int) -> None:
    if done % 20 == 0:
        line = f"{step} {done} of {total}" if done else f"{step} {counted(total, 'note')}"
        show_progress(line if total else "")
