"""What a command is: a function with its help and flags, that returns a Reply."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NamedTuple

from muse_memory.errors import UsageError, UserError
from muse_memory.text import decode, is_utf8

GROUPS = (
    "Everyday",
    "Review",
    "Organise",
    "History",
    "Move",
    "Set up",
    "Maintain",
    "For hosts and scripts",
)
LARGEST_INPUT = 256 * 1024 * 1024


class Reply(NamedTuple):
    """`data` is printed for --json, and `text` otherwise."""

    data: object
    text: str
    status: int = 0
    preview: Callable[[str], str] = str  # what a dry run shows of its diff


Flag = tuple[tuple[str, ...], dict[str, Any]]
Handler = Callable[..., "Reply | None"]


class Command(NamedTuple):
    name: str
    group: str
    run: Handler
    flags: tuple[Flag, ...]
    examples: tuple[str, ...]
    needs_workspace: bool

    @property
    def summary(self) -> str:
        return (self.run.__doc__ or "").partition("\n")[0]


COMMANDS: dict[str, Command] = {}


def command(
    name: str,
    group: str,
    *flags: Flag,
    examples: tuple[str, ...] = (),
    needs_workspace: bool = True,
) -> Callable[[Handler], Handler]:
    """Register `run(ws, args)`, or `run(args)` if it needs no workspace. Its docstring is its help."""

    def register(run: Handler) -> Handler:
        COMMANDS[name] = Command(name, group, run, flags, examples, needs_workspace)
        return run

    return register


def flag(*names: str, **options: Any) -> Flag:
    return names, options


def switch(name: str, about: str) -> Flag:
    return flag(name, action="store_true", help=about)


def repeated(name: str, about: str, **options: Any) -> Flag:
    return flag(name, action="append", default=[], help=about, **options)


def between(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (re.fullmatch("[0-9]{1,9}", text) and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"must be a whole number from {lowest} to {highest}")
        return int(text)

    return parse


def read_input(path: str) -> bytes:
    """A file that the user names; `-` is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data = file.read(LARGEST_INPUT + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}; check the path") from None
    if len(data) > LARGEST_INPUT:
        raise UserError(f"{path} is over 256 MiB; split it")
    return data


def read_text(path: str) -> str:
    data = read_input(path)
    if b"\0" in data or not is_utf8(data):
        name = "standard input" if path == "-" else path
        raise UsageError(f"{name} is not text, or not UTF-8; save it as UTF-8")
    return decode(data)


REF = flag("ref", metavar="REF", help="file.md, or SCOPE/file.md")
SCOPE = flag(
    "--scope",
    metavar="SCOPE",
    help="global, project-personal, project-shared, folder or agent:NAME",
)
DRY_RUN = switch("--dry-run", "print the diff and write nothing")
IF_REVISION = flag(
    "--if-revision", default="", metavar="REV", help="refuse unless the topic is at this revision"
)
GUARD = repeated("--guard", "a call to stop, such as 'run: npm' or 'edit: dist/'")
ON_A_TOPIC = (REF, SCOPE, DRY_RUN, IF_REVISION)
Args = argparse.Namespace
