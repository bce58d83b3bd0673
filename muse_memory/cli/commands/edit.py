"""`edit`: change a topic by flags, or in the user's editor."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from muse_memory import programs
from muse_memory.cli.command import (
    GUARD,
    ON_A_TOPIC,
    Args,
    Reply,
    between,
    command,
    flag,
    read_input,
    read_text,
    repeated,
)
from muse_memory.cli.replies import done
from muse_memory.errors import UsageError, UserError
from muse_memory.guards.language import checked
from muse_memory.guards.manage import proof_of
from muse_memory.redaction import redact
from muse_memory.text import decode
from muse_memory.topics import edit
from muse_memory.topics.results import Outcome
from muse_memory.workspace.scopes import Workspace

_SINGLE = ("title", "description", "kind", "importance", "expires")
_CLEARS = f"remove one of: {', '.join(edit.FIELDS)}"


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
    repeated("--tag", "add a tag; may be repeated"),
    repeated("--path", "add files that it is about", metavar="GLOB"),
    GUARD,
    flag("--importance", type=between(1, 5), metavar="1-5"),
    flag("--expires", metavar="DATE"),
    repeated("--clear", _CLEARS, choices=edit.FIELDS, metavar="FIELD"),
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
    added = {"tags": args.tag, "paths": args.path, "guard": checked(args.guard)}
    append = read_text("-") if args.append == "-" else args.append
    if fields or any(added.values()) or args.find is not None or append is not None:
        wanted = edit.Edit(None, append, args.find, args.replace or "", fields=fields, added=added)
        result = edit.edit(ws, args.ref, wanted, args.scope, if_revision=args.if_revision)
    else:
        result = _in_editor(ws, args)
    return done(result, proof_of(ws, added["guard"]))


def _in_editor(ws: Workspace, args: Args) -> Outcome:
    """The editor gets a copy, so that the result is redacted, checked and can be undone."""
    ref, original, revision = edit.draft(ws, args.ref, args.scope)
    if args.if_revision not in ("", revision):
        raise UserError(f"{ref} is at revision {revision}; read it again and retry")
    editor = _editor()
    folder = tempfile.mkdtemp(prefix="muse-memory-edit-")
    path, edited = os.path.join(folder, os.path.basename(ref)), original
    try:
        Path(path).write_bytes(original)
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
        return subprocess.call([*editor, path], env={**os.environ, **programs.search_variables()})
    finally:
        signal.signal(signal.SIGINT, before)
