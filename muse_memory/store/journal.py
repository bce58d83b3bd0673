"""Writing several files as one, under the store's lock.

New contents are staged first, so a full disk changes nothing. Writing the journal is the commit:
from then on its steps are carried out, by this writer or, after a crash, by the next.
"""

from __future__ import annotations

import errno
import os
import shutil
import stat
from typing import Any, NamedTuple

from muse_memory.errors import UserError
from muse_memory.store import files, locations
from muse_memory.store.topic import revision


class Step(NamedTuple):
    target: str
    data: bytes | None  # None removes the target
    expected: str | None = None  # a topic's revision before the step; None for our own state
    private: bool = True


def _staging(*parts: str) -> str:
    return locations.state_path("staging", *parts)


def commit(steps: list[Step]) -> None:
    _refuse_file_as_folder({step.target for step in steps})
    try:
        # Removals come last: a reader in between sees a moved topic twice, not never.
        ordered = sorted(steps, key=lambda step: step.data is None)
        journal = [_stage(step, str(number)) for number, step in enumerate(ordered)]
        files.write(_staging("journal.json"), files.to_json({"steps": journal}), durable=True)
    except BaseException:
        shutil.rmtree(_staging(), ignore_errors=True)
        raise
    finish()


def _refuse_file_as_folder(targets: set[str]) -> None:
    """A journal that cannot be carried out would block every later write."""
    for path in targets:
        while (folder := os.path.dirname(path)) != path:
            if folder in targets:
                raise UserError(f"{folder} cannot be both a topic and a folder; rename one")
            path = folder


def _stage(step: Step, name: str) -> dict[str, Any]:
    folder = os.path.dirname(step.target)
    if step.data is not None:
        files.make_directory(folder, private=step.private)
        files.make_directory(_staging())
        is_topic = step.expected is not None
        files.create(_staging(name), step.data, private=step.private, durable=is_topic)
        if is_topic and os.path.exists(step.target):
            os.chmod(_staging(name), stat.S_IMODE(os.stat(step.target).st_mode))
    if os.path.isdir(folder) and not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, "Permission denied", folder)
    staged = "" if step.data is None else name
    return {"target": step.target, "staged": staged, "expected": step.expected}


def finish() -> None:
    """Carry out a committed journal, or discard what was staged for one that never was."""
    if not os.path.isdir(_staging()):
        return
    for step in files.read_json(_staging("journal.json"), steps=list).get("steps", []):
        target, expected = step["target"], step["expected"]
        if step["staged"] and not os.path.exists(_staging(step["staged"])):
            continue  # done before the crash
        if expected is not None and revision(files.read_bytes(target)) != expected:
            continue  # done, or edited since by someone who does not take our lock
        if step["staged"]:
            _move(_staging(step["staged"]), target)
        else:
            files.remove(target)
    files.remove(_staging("journal.json"))
    shutil.rmtree(_staging())


def _move(staged: str, target: str) -> None:
    files.make_directory(os.path.dirname(target))
    try:
        files.replace(staged, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        files.write(target, files.read_bytes(staged) or b"", durable=True)
        os.chmod(target, stat.S_IMODE(os.stat(staged).st_mode))
        files.remove(staged)
