"""Writing the cues by which `shortcut` tells the calls that no guard and no topic can be about.

A cue that is too wide costs a hook's time. One that is too narrow loses a guard.
"""

from __future__ import annotations

import marshal
import os
import re
from collections.abc import Iterator
from contextlib import suppress

from muse_memory import hosts, shortcut
from muse_memory.guards import guard as parts
from muse_memory.guards.commands import ANY, RESPELLING, named, programs_that_respell
from muse_memory.guards.compiled import CompiledGuards
from muse_memory.guards.guard import FAILS, FIRST, OFF, RUN, WRITE, WRITE_MARKS, Guard
from muse_memory.hosts.event import EDIT, FETCHERS, PRINTERS, READ, SHELL
from muse_memory.search.entry import Card
from muse_memory.sessions.record import ERROR_WORDS, HIDING_MARKS, MISUSE_WORDS
from muse_memory.store import files
from muse_memory.store.project_state import forget_files_told

Cue = tuple[str, ...]  # words that are all in a call, in lower case
_ALWAYS: Cue = ()
_HOSTS_FOLDERS = (".claude", ".github", ".gemini", ".opencode")


class Files:
    """Those that topics are about."""

    def __init__(self) -> None:
        self.forms: set[str] = set()
        self.globs: set[str] = set()

    def add(self, card: Card) -> None:
        self.forms.update(card.file_forms())
        self.globs.update(card.globs)


def _plain_run(text: str) -> Cue:
    """Its longest run of letters that is no pattern, and that JSON writes as it is."""
    runs = re.findall("[a-z0-9_]+", re.sub(r"\{.*\}|\[.*\]", "*", text.lower()))
    return (max(runs, key=len),) if runs else _ALWAYS


def _of_commands(text: str) -> Iterator[Cue]:
    for command in (named(each)[0] for each in parts.choices(text)):
        first = _plain_run("".join(command.operands[:1]))
        if command.program != ANY:
            is_fixed = command.program not in RESPELLING and "/" not in "".join(
                command.operands[:1]
            )
            yield _plain_run(command.program.rstrip("0123456789.")) + (first if is_fixed else ())
        elif command.operands or not command.flags:
            yield first
            yield from map(_plain_run, programs_that_respell(set(command.operands[:1])))
        else:
            yield _plain_run(max(command.flags, key=len))
            yield from map(_plain_run, programs_that_respell(command.flags))


def _of_paths(text: str) -> Iterator[Cue]:
    """Any part of a path may be in the call: the rest may be its folder, or lie below."""
    for glob in parts.paths(text):
        runs = [run for part in glob.split("/") if (run := _plain_run(part))]
        yield from runs[-1:] or [_ALWAYS]
        yield from ((*run, remover) for run in runs[:-1] for remover in ("rm", "mv", "trash"))


def _before(guard: Guard) -> Iterator[tuple[str, Cue]]:
    if guard.kind in (RUN, FAILS, FIRST):
        commands = guard.clause("before") if guard.kind == FIRST else guard.subject
        yield from ((SHELL, cue) for cue in _of_commands(commands))
        return
    if guard.messages:  # the text may be in a file
        yield from ((SHELL, (word,)) for word in ("commit", "gh ", "glab "))
    for cue in [_plain_run(guard.subject)] if guard.kind == WRITE else _of_paths(guard.subject):
        yield EDIT, cue
        yield from ((SHELL, (*cue, writer)) for writer in WRITE_MARKS)


def _after(guard: Guard) -> Iterator[tuple[str, Cue]]:
    if guard.kind == FIRST or guard.error:
        yield from ((SHELL, cue) for cue in _of_commands(guard.subject))
    if guard.kind == FIRST:
        yield EDIT, _ALWAYS
        yield from ((SHELL, (writer,)) for writer in WRITE_MARKS)


def _each_of(*words: str) -> list[Cue]:
    return [(word,) for word in words]


def _folders(host: hosts.Host, found: CompiledGuards) -> list[tuple[str, int]]:
    """In which a new instruction file could appear."""
    inner = (f"{folder}/{name}" for folder in found.folders for name in _HOSTS_FOLDERS)
    there = [*filter(os.path.isdir, inner), host.home()]
    below = (f"{folder}/{name}" for folder in there for name in ("rules", "instructions"))
    users = (f"{host.home()}/{name}" for name in host.instruction_names)
    return [(path, files.stamp_at(path)) for path in (*found.folders, *there[:-1], *below, *users)]


def write(host_name: str, start: str, found: CompiledGuards, about: Files, *, logs: bool) -> None:
    host = hosts.named(host_name)
    guards = [guard for guard in found.guards() if guard.mode != OFF]
    before = {(SHELL, ("memory",)), *(cue for guard in guards for cue in _before(guard))}
    after: set[tuple[str, Cue]] = {(SHELL, cue) for cue in (*FETCHERS, ("<private",))}
    after |= {cue for guard in guards for cue in _after(guard)}
    after |= set() if host.success_cues else {(EDIT, _ALWAYS)}
    kinds = {SHELL: host.shell_tools, READ: host.read_tools, EDIT: host.edit_tools}
    cues = {
        "until": found.until,
        "stamps": list(found.stamps.items()),
        "folders": _folders(host, found),
        "logs": logs,
        "root": found.root,
        "known": {*found.folders, *found.inner},
        "marks": [".git", *(host.instruction_names if host.loads_inner_instructions else ())],
        "tools": {
            name: (kind, "command" if kind == SHELL else host.path_keys[0])
            for kind, names in kinds.items()
            for name in names
        },
        "idle": [*host.idle_tools, *host.internal_tools],
        **{kind: [cue for each, cue in before if each == kind] for kind in (SHELL, EDIT)},
        **{f"after {kind}": [cue for each, cue in after if each == kind] for kind in (SHELL, EDIT)},
        "failed": _each_of(*MISUSE_WORDS, *host.failure_cues),
        "hides": _each_of(*HIDING_MARKS),
        "errors": _each_of(*ERROR_WORDS),
        "succeeded": _each_of(*host.success_cues),
        "refused": _each_of("user", "permission", "refusal", 'interrupt":true', 'interrupt": true'),
        "prints": _each_of(*PRINTERS),
        "files": "".join(f"{form}\n" for form in about.forms),
        "globs": list({_ALWAYS if glob[:1] == "!" else _plain_run(glob) for glob in about.globs}),
    }
    forget_files_told()
    files.write(shortcut.cues_path(host_name, start), marshal.dumps(cues))


def renew(host: str, start: str, found: CompiledGuards) -> bool:
    """After a change that left the guards as they were. False if the cues have to be made again."""
    path = shortcut.cues_path(host, start)
    try:
        cues = marshal.loads(files.read_bytes(path) or b"")
        if cues["until"] != found.until:
            return False
    except (ValueError, TypeError, KeyError, EOFError):
        return False
    with suppress(OSError):  # a read-only store
        files.write(path, marshal.dumps({**cues, "folders": _folders(hosts.named(host), found)}))
    return True
