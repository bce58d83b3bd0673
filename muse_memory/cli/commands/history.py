"""`undo`, `log`, `diff`, `history` and `revert`."""

from __future__ import annotations

from muse_memory.cli.command import (
    DRY_RUN,
    ON_A_TOPIC,
    REF,
    SCOPE,
    Args,
    Reply,
    between,
    command,
    flag,
)
from muse_memory.cli.replies import done
from muse_memory.cli.terminal import styled, table
from muse_memory.history import undo
from muse_memory.history.log import log
from muse_memory.workspace.scopes import Workspace

_VERSION = between(1, 10**8)
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@command(
    "undo",
    "History",
    flag("change", nargs="?", default="", metavar="CHANGE_ID"),
    DRY_RUN,
    examples=("undo",),
)
def run_undo(ws: Workspace, args: Args) -> Reply:
    """Reverse a change; by default the last that was not a sweep"""
    result = undo.undo(ws, args.change)
    hint = f"; {result.hint}" if result.hint else ""
    return Reply(result, f"Undid {result.verb} {result.change}: {_some(result.files, 10)}{hint}")


def _some(refs: list[str], most: int) -> str:
    more = f" and {len(refs) - most} more (see --json)" if len(refs) > most else ""
    return ", ".join(refs[:most]) + more if refs else "the queue"


@command(
    "log",
    "History",
    flag("words", nargs="*", metavar="WORD", help="only entries that have all of these"),
    flag("--since", default="", metavar="DATE", help="only from this day"),
    flag("--limit", type=between(1, 10**6), default=30, metavar="N", help="default 30"),
    examples=("log", "log sweep", "log deploy --since 2026-01-31"),
)
def run_log(ws: Workspace, args: Args) -> Reply:
    """List and search the last 90 days' changes and sessions

    Without a WORD the table leaves sessions out; `log session` lists them. JSON always has them.
    """
    sessions = bool(args.words) or "json" in args
    found = log(ws, args.words, args.since, args.limit + 1, sessions=sessions)
    entries = found[: args.limit]
    rows = []
    for entry in entries:
        about = entry.session or ("" if entry.verb == undo.PURGE else _some(entry.files, 3))
        verb = f"{entry.verb} (undone)" if entry.undone else entry.verb
        rows.append([entry.time, entry.actor, verb, entry.change, about])
    text = table(["When", "Who", "What", "Change", "Topics or session"], rows, shrink=4)
    if len(found) > args.limit:
        text += styled(f"\nThese are the last {args.limit}; for more, raise --limit.", "dim")
    return Reply(entries, text if rows else "Nothing in the log matches.")


@command(
    "diff",
    "History",
    REF,
    flag("old", nargs="?", type=_VERSION, metavar="FROM", help="default: the last version but one"),
    flag("new", nargs="?", type=_VERSION, metavar="TO", help="default: the topic as it is now"),
    SCOPE,
    examples=("diff deploy", "diff deploy 1 3"),
)
def run_diff(ws: Workspace, args: Args) -> Reply:
    """Show the lines that differ between two versions of a topic"""
    result = undo.diff(ws, args.ref, args.old, args.new, args.scope)
    lines = [
        styled(line, _COLOURS[line[0]]) if line[:1] in _COLOURS else line
        for line in result.diff.splitlines()
    ]
    return Reply(result, "\n".join(lines) or "No line differs.")


@command("history", "History", REF, SCOPE, examples=("history deploy",))
def run_history(ws: Workspace, args: Args) -> Reply:
    """List a topic's versions"""
    result = undo.versions(ws, args.ref, args.scope)
    rows = [[v.version, v.time, v.actor, v.verb, v.change, v.file] for v in result.versions]
    text = table(["Version", "When", "Who", "What", "Change", "As"], rows)
    return Reply(result, text if rows else "No versions are kept yet.")


@command(
    "revert",
    "History",
    *ON_A_TOPIC,
    flag("version", type=_VERSION, metavar="VERSION"),
    examples=("revert deploy 3",),
)
def run_revert(ws: Workspace, args: Args) -> Reply:
    """Put a topic back to an earlier version"""
    return done(undo.revert(ws, args.ref, args.version, args.scope, if_revision=args.if_revision))
