"""Parse, run one command, print its reply. The only place where errors become messages."""

from __future__ import annotations

import io
import json
import os
import sys
from contextlib import ExitStack

from muse_memory import hosts
from muse_memory.admin.open_workspace import open_workspace
from muse_memory.cli.command import Args, Command, Reply
from muse_memory.cli.parser import PROGRAM, build_parser, parse
from muse_memory.cli.terminal import say, show_bar, styled
from muse_memory.config import SHARED
from muse_memory.dry_run import DryRun
from muse_memory.errors import UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.sync import schedule
from muse_memory.to_json import as_json
from muse_memory.workspace import diagnostics
from muse_memory.workspace.scopes import BY_AGENT, BY_USER, Caller
from muse_memory.workspace.write import Change


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        args = parse(argv)
        if "command" not in args:
            build_parser().print_help()
            return 2
        return _respond(args)
    except BrokenPipeError:
        _discard_output()
        return 0
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        return _fail(error, wants_json="--json" in argv)


def _respond(args: Args) -> int:
    dry_run = getattr(args, "dry_run", False)
    with ExitStack() as at_exit:
        with DryRun(dry_run) as preview:
            reply = _run(args, at_exit)
        if not reply:
            return 0
        data, text = reply.data, reply.text
        if dry_run and args.command.needs_workspace:
            data = {**as_json(data), "dry_run": True, "diff": preview.diff}
            text = reply.preview(preview.diff) or "No file would change."
            text += f"\n{styled('Dry run: nothing was written.', 'dim')}"
        if "json" in args:
            print(json.dumps(as_json(data), indent=2, ensure_ascii=sys.stdout.isatty()), flush=True)
        elif text:
            say(text)
        return reply.status


def _run(args: Args, at_exit: ExitStack) -> Reply | None:
    command: Command = args.command
    if not command.needs_workspace:
        return command.run(args)
    changes: list[Change] = []
    for_agent = "json" in args or not sys.stdout.isatty()
    # An editor may set a host's variable in the user's own terminal too.
    is_agents = not sys.stdin.isatty() and hosts.running_this_shell()
    actor = BY_AGENT if is_agents else BY_USER
    caller = Caller(actor, wants_pointers=for_agent, on_change=changes.append, on_progress=show_bar)
    with open_workspace(getattr(args, "cwd", "."), caller, args.scopes) as ws:
        for name in set(args.scopes or ()) - {SHARED}:
            ws.scopes(name)  # refuses a misspelt one
        if args.scopes and ws.config["default_scope"] not in args.scopes:
            ws.config.values["default_scope"] = args.scopes[0]
        at_exit.callback(_push, ws.project.start, changes)  # the reply does not wait on the network
        return command.run(ws, args)


def _push(start: str, changes: list[Change]) -> None:
    if warning := schedule.after_command(start, changes):
        say(styled(f"{PROGRAM}: {warning}", "yellow"), error=True)


def _fail(error: Exception, *, wants_json: bool) -> int:
    error = error if isinstance(error, UserError) else diagnostics.explained("cli", error)
    message = " ".join(redact(str(error)).split())
    if wants_json:
        try:
            print(json.dumps({"error": message, **error.details}), flush=True)
        except BrokenPipeError:
            _discard_output()
    else:
        say(f"{styled(f'{PROGRAM}:', 'red')} {message}", error=True)
    return 2 if isinstance(error, UsageError) else 1


def _discard_output() -> None:
    """Once the reader has left; otherwise Python complains when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
