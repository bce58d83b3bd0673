"""Writing several files as one, under the store's lock.

New and old contents are staged first, so a full disk changes nothing. Writing the journal is the
commit: from then on its steps are carried out, by this writer or, after a crash, by the next.
If someone who takes no lock has touched a topic that is still to write, the others are put back.
"""

from __future__ import annotations

import errno
import os
import shutil
import stat
from contextlib import suppress
from typing import Any, NamedTuple

from muse_memory.errors import BusyError, ConflictError, UserError
from muse_memory.record import parse_json
from muse_memory.store import database, error_log, files, locations
from muse_memory.store.topic import revision

_JOURNAL, _SPARE, _STATEMENTS = "journal.json", "spare.json", "statements.json"
_UNDECIDED = "undecided"  # exists until every topic has been written


class Step(NamedTuple):
    target: str
    data: bytes | None  # None removes the target
    guarded: bool = False  # others write here too, so the target must still hold `before`
    before: bytes | None = None
    private: bool = True


class _Entry(NamedTuple):
    """A Step as the journal holds it, with revisions in place of contents."""

    target: str
    staged: str
    guarded: bool
    before: str
    after: str


def _staging(*parts: str) -> str:
    return locations.state_path("staging", *parts)


def commit(steps: list[Step], statements: list[list[Any]]) -> None:
    """`statements` go to the database once the files are written. Each is safe to repeat."""
    _refuse_file_as_folder({step.target for step in steps})
    # Create, then overwrite, then remove: at any moment, a moved text is in one place or two.
    ordered = sorted(steps, key=lambda step: (step.data is None, step.before is not None))
    several = sum(step.guarded for step in steps) > 1
    try:
        files.create(_staging(_UNDECIDED), b"")
        entries = [_stage(step, str(number), several) for number, step in enumerate(ordered)]
        rows = [entry._asdict() for entry in entries]
        journal = files.to_json({"steps": rows, "checksum": _checksum(rows)})
        files.create(_staging(_STATEMENTS), files.to_json({"rows": statements}), durable=True)
        files.create(_staging(_SPARE), journal)
        files.write(_staging(_JOURNAL), journal, durable=True)
    except BaseException:
        files.remove(_staging(_JOURNAL))
        shutil.rmtree(_staging(), ignore_errors=True)
        raise
    _carry_out(entries)
    try:
        _finish()
    except (OSError, BusyError) as error:  # the change is made; the next writer finishes it
        error_log.log_error("journal", error)


def is_unfinished() -> bool:
    return os.path.exists(_staging(_JOURNAL))


def recover() -> bool:
    """Finish or roll back what a killed writer left. Returns whether it had committed anything."""
    if not is_unfinished():
        if not os.path.isdir(_staging()):
            files.remove(_staging())
        shutil.rmtree(_staging(), ignore_errors=True)
        return False
    entries = next((each for each in map(_read, (_JOURNAL, _SPARE)) if each is not None), None)
    if entries is None:  # the order of the steps has kept every text; so does this folder
        files.set_aside(_staging(_JOURNAL))
        files.set_aside(_staging())
        return True
    try:
        _carry_out(entries)
    except (ConflictError, OSError) as error:
        if os.path.exists(_staging(_JOURNAL)):
            raise
        error_log.log_error("rolled back an interrupted change", error)
    else:
        _finish()
    return True


def _checksum(rows: object) -> str:
    return revision(files.to_json(rows))


def _read(name: str) -> list[_Entry] | None:
    journal = parse_json(files.read_bytes(_staging(name)) or b"", steps=list, checksum=str)
    is_whole = journal and journal["checksum"] == _checksum(journal["steps"])
    return [_Entry(**row) for row in journal["steps"]] if is_whole else None


def _refuse_file_as_folder(targets: set[str]) -> None:
    for path in targets:
        while (folder := os.path.dirname(path)) != path:
            if folder in targets:
                raise UserError(f"{folder} cannot be both a topic and a folder; rename one")
            path = folder


def _stage(step: Step, name: str, keep_old: bool) -> _Entry:
    folder = os.path.dirname(step.target)
    if step.data is not None:
        files.make_directory(folder, private=step.private)
        files.create(_staging(name), step.data, private=step.private, durable=step.guarded)
    elif step.guarded:
        files.create(_staging(name), b"")  # as for a write: while this is here, the step is to do
    if keep_old and step.before is not None:
        files.create(_staging(f"{name}.old"), step.before)
    if step.before is not None and os.path.exists(step.target):
        for staged in filter(os.path.exists, (_staging(name), _staging(f"{name}.old"))):
            os.chmod(staged, stat.S_IMODE(os.stat(step.target).st_mode))
    if os.path.isdir(folder) and not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, "Permission denied", folder)
    return _Entry(step.target, name, step.guarded, revision(step.before), revision(step.data))


def _carry_out(entries: list[_Entry]) -> None:
    if os.path.exists(_staging(_UNDECIDED)):
        topics = [entry for entry in entries if entry.guarded]
        try:
            for entry in [entry for entry in topics if _is_to_do(entry)]:
                if _is_to_do(entry):  # again, to leave an editor the least time
                    _do(entry)
        except (ConflictError, OSError):
            _roll_back(topics)
            _close()
            raise
        files.remove(_staging(_UNDECIDED))
    for entry in entries:
        if not entry.guarded and (not entry.after or _is_staged(entry.staged, entry.after)):
            try:
                _do(entry)
            except OSError as error:  # the topics are written; this must not block every writer
                error_log.log_error("journal", error)


def _finish() -> None:
    """While the database is busy or full, the journal stays."""
    rows = parse_json(files.read_bytes(_staging(_STATEMENTS)) or b"", rows=list).get("rows", ())
    with database.Transaction():
        for statement in (row for row in rows if row != [database.VACUUM]):
            database.write(*statement)
    if [database.VACUUM] in rows:  # no transaction can hold it
        database.write(database.VACUUM)
    _close()


def _is_to_do(entry: _Entry) -> bool:
    found = _revision_at(entry.target)
    if found == entry.after or (found != entry.before and _was_begun(entry)):
        return False  # done, and perhaps edited since
    if found != entry.before or (entry.after and not _is_staged(entry.staged, entry.after)):
        raise ConflictError(f"{os.path.basename(entry.target)} was changed meanwhile; try again")
    return True


def _roll_back(topics: list[_Entry]) -> None:
    # A file that we created may hold the only copy of a text that cannot be put back.
    all_back = True
    for entry in reversed(topics):
        target, old = entry.target, f"{entry.staged}.old"
        found = _revision_at(target)
        if found == entry.before:
            continue
        if not entry.before:
            if found == entry.after and all_back:
                files.remove(target)
        elif (
            found == entry.after
            and _is_staged(old, entry.before)
            and os.path.isdir(os.path.dirname(target))
        ):
            _put(old, target)
        elif _was_begun(entry):
            all_back = False  # we replaced or removed it before the editor came


def _was_begun(entry: _Entry) -> bool:
    return not os.path.exists(_staging(entry.staged))


def _revision_at(path: str) -> str:
    try:
        return revision(files.read_bytes(path))
    except OSError:
        return "unreadable"


def _is_staged(name: str, wanted: str) -> bool:
    return _revision_at(_staging(name)) == wanted


def _do(entry: _Entry) -> None:
    if entry.after:
        _put(entry.staged, entry.target)
    else:
        files.remove(_staging(entry.staged))
        files.remove(entry.target)


def _put(name: str, target: str) -> None:
    staged = _staging(name)
    files.make_directory(os.path.dirname(target))
    try:
        files.replace(staged, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        files.write(target, files.read_bytes(staged) or b"", durable=True)
        with suppress(OSError):  # not every file system has modes
            os.chmod(target, stat.S_IMODE(os.stat(staged).st_mode))
        files.remove(staged)


def _close() -> None:
    files.remove(_staging(_JOURNAL))
    shutil.rmtree(_staging())
