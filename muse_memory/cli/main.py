"""Parse, run one command, print its reply. The only place where errors become messages."""

from __future__ import annotations

import io
import json
import os
import sys
from contextlib import ExitStack

from muse_memory.admin.open_workspace import open_workspace
from muse_memory.cli.command import Args, Command, Reply
from muse_memory.cli.parser import PROGRAM, build_parser, parse
from muse_memory.cli.terminal import say, styled
from muse_memory.config import SHARED
from muse_memory.dry_run import DryRun
from muse_memory.errors import UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.sync import schedule
from muse_memory.to_json import as_json
from muse_memory.workspace import diagnostics
from muse_memory.workspace.scopes import BY_USER, Caller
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
        with ExitStack() as at_exit:
            with DryRun(getattr(args, "dry_run", False)) as preview:
                reply = _run(args, at_exit)
            if reply and getattr(args, "dry_run", False) and args.command.needs_workspace:
                reply = _as_preview(reply, preview.diff)
            if reply:
                _print(reply, wants_json="json" in args)
        return reply.status if reply else 0
    except UserError as error:
        return _fail(error, wants_json="--json" in argv)
    except BrokenPipeError:
        _discard_output()
        return 0
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        problem = f"{error.filename or 'cannot go on'}: {error.strerror or error}"
        problem += "; check the path, its permissions and the free space"
        return _fail(UserError(problem), wants_json="--json" in argv)
    except Exception as error:
        log = diagnostics.report("cli", error)
        problem = f"unexpected {type(error).__name__}; the details are in {log}"
        return _fail(UserError(problem), wants_json="--json" in argv)


def _run(args: Args, at_exit: ExitStack) -> Reply | None:
    command: Command = args.command
    if not command.needs_workspace:
        return command.run(args)
    changes: list[Change] = []
    for_agent = "json" in args or not sys.stdout.isatty()
    caller = Caller(BY_USER, wants_pointers=for_agent, on_change=changes.append)
    with open_workspace(getattr(args, "cwd", "."), caller, args.scopes) as ws:
        for name in set(args.scopes or ()) - {SHARED}:
            ws.scopes_named(name)  # refuses a misspelt one
        if args.scopes and ws.config["default_scope"] not in args.scopes:
            ws.config.values["default_scope"] = args.scopes[0]
        at_exit.callback(_push, ws.project.start, changes)  # the reply does not wait on the network
        return command.run(ws, args)


def _as_preview(reply: Reply, diff: str) -> Reply:
    text = f"{reply.preview(diff) or 'No file would change.'}\n{styled('Dry run: nothing was written.', 'dim')}"
    return reply._replace(data={**as_json(reply.data), "dry_run": True, "diff": diff}, text=text)


def _push(start: str, changes: list[Change]) -> None:
    if warning := schedule.after_command(start, changes):
        say(styled(f"{PROGRAM}: {warning}", "yellow"), error=True)


def _print(reply: Reply, *, wants_json: bool) -> None:
    if wants_json:
        print(
            json.dumps(as_json(reply.data), indent=2, ensure_ascii=sys.stdout.isatty()), flush=True
        )
    elif reply.text:
        say(reply.text)


def _fail(error: UserError, *, wants_json: bool) -> int:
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
