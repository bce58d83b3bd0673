"""`edit`: change a topic by flags, or in the user's editor."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile

from muse_memory import programs
from muse_memory.cli.command import (
    ON_A_TOPIC,
    Args,
    Reply,
    between,
    command,
    flag,
    read_input,
    read_text,
)
from muse_memory.cli.replies import done, link_notes
from muse_memory.errors import UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.text import decode
from muse_memory.topics import edit
from muse_memory.topics.results import Outcome
from muse_memory.workspace.scopes import Workspace

_SINGLE = ("title", "description", "kind", "importance", "expires")


@command(
    "edit",
    "Everyday",
    *ON_A_TOPIC,
    flag("--append", metavar="TEXT", help="add this at the end; - reads standard input"),
    flag("--find", metavar="TEXT", help="a passage that occurs once"),
    flag("--replace", metavar="TEXT", help="what takes its place; may be empty"),
    flag("--title"),
    flag("--description", metavar="TEXT", help="when it should be recalled"),
    flag("--kind"),
    flag("--tag", action="append", default=[], help="add a tag; may be repeated"),
    flag("--path", action="append", default=[], metavar="GLOB", help="add files that it is about"),
    flag(
        "--guard",
        action="append",
        default=[],
        help="a call to stop, such as 'run: npm' or 'edit: dist/'",
    ),
    flag("--importance", type=between(1, 5), metavar="1-5"),
    flag("--expires", metavar="DATE"),
    flag(
        "--clear",
        action="append",
        default=[],
        choices=edit.FIELDS,
        metavar="FIELD",
        help=f"remove one of: {', '.join(edit.FIELDS)}",
    ),
    examples=(
        "edit deploy",
        "edit deploy --find 8443 --replace 9443",
        'edit deploy --description "Releasing or rolling back" --clear expires',
    ),
)
def run_edit(ws: Workspace, args: Args) -> Reply:
    """Change a topic's text or metadata

    With no flag that says how, it opens in $VISUAL or $EDITOR. It never creates a topic.
    """
    if (args.find is None) != (args.replace is None):
        raise UsageError("--find and --replace go together")
    fields = dict.fromkeys(args.clear)
    fields.update({key: getattr(args, key) for key in _SINGLE if getattr(args, key) is not None})
    if (
        fields
        or args.tag
        or args.path
        or args.guard
        or args.find is not None
        or args.append is not None
    ):
        result = edit.edit(
            ws,
            args.ref,
            args.scope,
            append=read_text("-") if args.append == "-" else args.append,
            find=args.find,
            replace=args.replace or "",
            fields=fields,
            added={"tags": args.tag, "paths": args.path, "guard": args.guard},
            if_revision=args.if_revision,
        )
    else:
        result = _in_editor(ws, args)
    warning = "A secret in it was redacted." if result.redacted else ""
    lines = [done(result).text, result.excerpt, *link_notes(result), warning]
    return Reply(result, "\n".join(filter(None, lines)))


def _in_editor(ws: Workspace, args: Args) -> Outcome:
    """The editor gets a copy, so that the result is redacted, checked and can be undone."""
    ref, original, revision = edit.draft(ws, args.ref, args.scope)
    if args.if_revision not in ("", revision):
        raise UserError(f"{ref} is at revision {revision}; read it again and retry")
    editor = _editor()
    folder = tempfile.mkdtemp(prefix="muse-memory-edit-")
    path, edited = os.path.join(folder, os.path.basename(ref)), original
    try:
        with open(path, "wb") as file:
            file.write(original)
        status = _run(editor, path)
        edited = read_input(path)
        if status:
            raise UserError(f"{editor[0]} ended with status {status}, so nothing was changed")
        return edit.rewrite(ws, ref, edited, revision)
    except (UserError, OSError) as error:
        if edited == original or not edited.strip():
            raise
        handle, kept = tempfile.mkstemp(".md", "muse-memory-draft-")
        with open(handle, "wb") as file:
            file.write(redact(decode(edited)).encode())
        raise UserError(f"{error}; your text is in {kept}") from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # with the editor's backups


def _editor() -> list[str]:
    named = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not (named or sys.stdin.isatty()):
        raise UsageError("say what to change, or set EDITOR; see: muse-memory edit --help")
    named = named or ("notepad" if os.name == "nt" else "vi")
    try:
        words = [named] if programs.find(named) else shlex.split(named, posix=os.name != "nt")
    except ValueError:
        words = [named]
    program = programs.find(os.path.expanduser(words[0].strip('"')))
    if not program:
        raise UserError(f"cannot find the editor {words[0][:80]!r}; set EDITOR to one")
    return [program, *words[1:]]


def _run(editor: list[str], path: str) -> int:
    """Ctrl-C is the editor's to handle. It is caught and not ignored, which would be inherited."""
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.run(
            [*editor, path], env={**os.environ, **programs.search_variables()}, check=False
        ).returncode
    finally:
        signal.signal(signal.SIGINT, before)
