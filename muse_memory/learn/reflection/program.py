"""A program that answers a brief: a host's own headless command, or any other. And what it has cost."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from muse_memory import hosts, processes, programs, shortcut
from muse_memory.errors import UsageError, UserError
from muse_memory.redaction import redact
from muse_memory.store import database, records
from muse_memory.store.times import as_date

SECONDS = 600
FOLDER = "muse-memory-reflection"  # a session that was started there is never learned from
LARGEST_ANSWER = 1024 * 1024
MOST_PRINTED = 32 * LARGEST_ANSWER


class Spent(NamedTuple):
    """In one day, on this machine."""

    requests: int = 0
    in_background: int = 0
    sent: int = 0  # characters
    received: int = 0
    problem: str = ""  # with the last run


def spent_today() -> Spent:
    return Spent(**records.SPENT.get("", as_date(time.time()), requests=int))


def note_spent(problem: str = "", **more: int) -> None:
    with database.Transaction():
        spent = spent_today()._asdict()
        total = {key: spent[key] + number for key, number in more.items()}
        records.SPENT.put("", as_date(time.time()), {**spent, **total, "problem": problem})


class Program:
    """`given` is a host's name or a command line. With none, the first host that is installed."""

    def __init__(self, given: str, preferred: str = "") -> None:
        able = sorted((h for h in hosts.every() if h.headless), key=lambda h: h.name != preferred)
        named = (host for host in able if given in (host.name, host.program))
        host = next(named if given else (h for h in able if programs.find(h.program)), None)
        if not host and given in hosts.NAMES:
            label = hosts.named(given).label
            raise UserError(f"{label} cannot answer without tools", "name another with --with")
        try:
            self.words = [host.program] if host else shlex.split(given, posix=os.name != "nt")
        except ValueError as error:
            raise UsageError(f"cannot read the command {given[:80]!r}: {error}") from None
        if not self.words:
            choices = ", ".join(each.program for each in able)
            raise UserError(f"none of {choices} is on PATH", "name a program with --with")
        self.host, self._host = host.name if host else "", host or hosts.Host()
        self.name = host.label if host else os.path.basename(self.words[0])
        self._path = programs.find(os.path.expanduser(self.words[0]))
        if not self._path:
            raise UserError(f"{self.words[0][:80]} is not a program on PATH")

    @cached_property
    def _arguments(self) -> list[str]:
        if not self.host:  # a file that the user has named from their own folder is still found
            return [os.path.abspath(w) if os.path.isfile(w) else w for w in self.words[1:]]
        try:
            return self._host.headless_arguments(self._path)
        except subprocess.TimeoutExpired:
            raise UserError(f"{self.name} does not start") from None

    def changes_for(self, text: str, *, in_background: bool) -> list[Any]:
        note_spent(requests=1, in_background=in_background, sent=len(text))
        output = self._run(text)
        note_spent(received=len(output))
        if (found := changes_in(output)) is None:
            raise UserError(f'{self.name} gave no JSON with "changes"; it said: {_gist(output)}')
        return found

    def _run(self, text: str) -> str:
        """In an empty folder, so that a host neither loads the project nor files the run under it."""
        variables = {**os.environ, **dict(self._host.headless_variables), shortcut.REFLECTING: "1"}
        with processes.interrupted_by_signals(), tempfile.TemporaryDirectory() as scratch:
            folder, out, errors = (
                os.path.join(scratch, name) for name in (FOLDER, "out", "errors")
            )
            os.mkdir(folder)
            for name, content in self._host.headless_files:
                Path(folder, name).write_text(content)
            with open(out, "wb") as stdout, open(errors, "wb") as stderr, _piped(text) as stdin:
                process = subprocess.Popen(
                    [self._path, *self._arguments],
                    cwd=folder,
                    env={**variables, "PWD": folder},
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
            try:
                self._wait_for(process, out, errors)
            finally:
                processes.end(process)
            output, complaint = _end_of(out), _end_of(errors)
        if process.returncode:
            said = _gist(complaint or output)
            raise UserError(f"{self.name} ended with status {process.returncode}: {said}")
        return output

    def _wait_for(self, process: subprocess.Popen[bytes], *outputs: str) -> None:
        give_up = time.monotonic() + SECONDS
        while process.poll() is None:
            if time.monotonic() > give_up:
                raise UserError(f"{self.name} gave no answer in {SECONDS:g} seconds")
            if sum(map(os.path.getsize, outputs)) > MOST_PRINTED:  # it would fill the disk
                raise UserError(f"{self.name} printed more than {MOST_PRINTED >> 20} MB")
            time.sleep(0.02)


def _piped(text: str) -> BinaryIO:
    """Written from a thread, since a program may never read it."""
    reading, writing = os.pipe()

    def write() -> None:
        with suppress(OSError), open(writing, "wb") as pipe:
            pipe.write(text.encode("utf-8", "replace"))

    threading.Thread(target=write, daemon=True).start()
    return open(reading, "rb")


def _end_of(path: str) -> str:
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - LARGEST_ANSWER))
        return file.read().decode("utf-8", "replace")


def _gist(output: str) -> str:
    return " ".join(redact(output[-2000:]).split())[-200:] or "nothing"


def changes_in(output: str) -> list[Any] | None:
    """The last answer in it, whatever prose, reasoning or fences lie around that."""
    starts = [found.start() for found in re.finditer(r'\{\s*"(?:changes|batch)"', output)]
    bare = re.match(r"\s*(?:```\w*\s*)?(\[)", output)
    for start in (*reversed(starts[-20:]), *([bare.start(1)] if bare else ())):
        try:
            answer = json.JSONDecoder(strict=False).raw_decode(output, start)[0]
        except (ValueError, RecursionError):
            continue
        if isinstance(found := answer.get("changes") if isinstance(answer, dict) else answer, list):
            return found
    return None
