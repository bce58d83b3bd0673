"""The argument parser, built from the registered commands."""

from __future__ import annotations

import argparse
import difflib
import functools
import importlib
import inspect
import re
import textwrap
from argparse import SUPPRESS
from typing import Any, NoReturn

from muse_memory import __version__
from muse_memory.cli import commands
from muse_memory.cli.command import COMMANDS, GROUPS, Command
from muse_memory.errors import UsageError

PROGRAM = "muse-memory"
_FIRST = ("save", "recall", "list", "show", "edit", "forget")
_MODULE_OF = {name: module for module, names in commands.MODULES.items() for name in names}
# The slash commands' names, and other words that people try.
_OTHER_WORDS = {
    **dict.fromkeys(("remember", "add"), "save"),
    **dict.fromkeys(("memories", "ls"), "list"),
    **dict.fromkeys(("delete", "remove", "rm"), "forget"),
    "search": "recall",
    "status": "doctor",
    "upgrade": "install",
}
_EXAMPLES = (
    "demo",
    'save "Always run ruff before pushing"',
    'recall "what runs before a push"',
    "save --help",
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **options: Any) -> None:
        # No abbreviations: `--scope` before the command would be taken for `--scopes`.
        options.update(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter)
        super().__init__(*args, **options)

    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"argument COMMAND: invalid choice: '?([^' ]*)", message):
            message = _not_a_command(unknown[1])
        raise UsageError(f"{message}; see: {self.prog} --help")


def _not_a_command(name: str) -> str:
    near = difflib.get_close_matches(name[:40], _MODULE_OF, 1)
    near = [_OTHER_WORDS[name]] if name in _OTHER_WORDS else near
    return f"{name[:40]!r} is not a command" + (f" (did you mean {near[0]}?)" if near else "")


def _load(name: str) -> Command:
    importlib.import_module(f"{commands.__name__}.{_MODULE_OF[name]}")
    return COMMANDS[name]


def all_commands() -> list[Command]:
    known = map(_load, dict.fromkeys([*_FIRST, *_MODULE_OF]))
    return sorted(known, key=lambda command: GROUPS.index(command.group))


def _examples(lines: tuple[str, ...]) -> str:
    return "examples:\n" + "\n".join(f"  {PROGRAM} {line}" for line in lines) if lines else ""


def _overview(known: list[Command], *, in_full: bool) -> str:
    """Unless in full, only the everyday commands are explained, so that it fits one screen."""
    lines = ["Memory for terminal coding agents."]
    for group in GROUPS:
        members = [command for command in known if command.group == group]
        if in_full or group == GROUPS[0]:
            lines += ["", f"{group}:", *(f"  {c.name:<13}{c.summary}" for c in members)]
        else:
            names = ", ".join(command.name for command in members)
            lines += [""] if group == GROUPS[1] else []
            lines += textwrap.wrap(f"{group + ':':<14} {names}", 80, subsequent_indent=" " * 15)
    more = [] if in_full else ["", f"To see what each one does: {PROGRAM} help"]
    return "\n".join(lines + more)


def _add_common(parser: argparse.ArgumentParser) -> None:
    # SUPPRESS lets these stand before or after the command without one undoing the other.
    parser.add_argument("--cwd", metavar="PATH", default=SUPPRESS, help="act as if started there")
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")


@functools.cache
def build_parser(only: str = "", *, in_full: bool = False) -> argparse.ArgumentParser:
    known = [_load(only)] if only else all_commands()
    usage = "%(prog)s [--cwd PATH] [--scopes SCOPE...] COMMAND ..."
    parser = _Parser(PROGRAM, usage, _overview(known, in_full=in_full), _examples(_EXAMPLES))
    _add_common(parser)
    parser.add_argument("--scopes", metavar="SCOPE", action="append", help="use only these scopes")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    choices = parser.add_subparsers(metavar="COMMAND", help=SUPPRESS, prog=PROGRAM)
    for command in known:
        _describe(choices.add_parser(command.name), command)
    return parser


def _describe(parser: argparse.ArgumentParser, command: Command) -> argparse.ArgumentParser:
    parser.description, parser.epilog = inspect.getdoc(command.run), _examples(command.examples)
    for names, options in command.flags:
        parser.add_argument(*names, **options)
    _add_common(parser)
    parser.set_defaults(command=command)
    return parser


def help_text(name: str) -> str:
    """This command's `--help` or, with no name, what each command does."""
    if not name:
        return build_parser(in_full=True).format_help()
    if name in _MODULE_OF:
        return _describe(_Parser(f"{PROGRAM} {name}"), _load(name)).format_help()
    raise UsageError(f"{_not_a_command(name)}; see: {PROGRAM} --help")


def parse(argv: list[str]) -> argparse.Namespace:
    before, rest = _split_at_command(argv)
    wants_overview = not rest or "--help" in before or "-h" in before
    parser = build_parser("" if wants_overview else rest[0])
    args, extra = parser.parse_known_args(before + rest)
    if extra:
        name = f" {args.command.name}" if "command" in args else ""
        is_whole = extra[0].startswith("-") or " " in extra[0]
        quote = "" if is_whole else " (put quotes around text with spaces)"
        raise UsageError(f"unexpected {extra[0][:40]!r}{quote}; see: {PROGRAM}{name} --help")
    if argv and "command" not in args:
        raise UsageError(f"name a command; see: {PROGRAM} --help")
    return args


def _split_at_command(argv: list[str]) -> tuple[list[str], list[str]]:
    """`--scopes A B` becomes `--scopes A --scopes B`, or argparse would take the command for a scope."""
    spread: list[str] = []
    for position, word in enumerate(argv):
        if word in _MODULE_OF and spread[-1:] != ["--cwd"]:
            return spread, argv[position:]
        if word == "--scope":
            raise UsageError(f"--scope goes after the command; see: {PROGRAM} --help")
        if spread[-2:-1] == ["--scopes"] and not word.startswith("-"):
            spread.append("--scopes")
        spread.append(word)
    return spread, []
