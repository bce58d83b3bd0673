"""`state.db`: the one SQLite file of local state, read by `rows` and changed by `write`.

Its faults surface as those of files do: as OSError, or BusyError. A damaged one is set aside.
It keeps a rollback journal, not a WAL: that works on a network disk, and leaves no deleted text.
"""

from __future__ import annotations

import _thread
import errno
import os
import sqlite3

from muse_memory.dry_run import is_dry_run
from muse_memory.errors import BusyError
from muse_memory.store import files, locations
from muse_memory.text import encodable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    from muse_memory.record import Record

    Row = TypeVar("Row", bound=Record)


NAME = "state.db"
VERSION = 2  # how many migrations there are
WAIT_SECONDS = 3
VACUUM = "VACUUM"

_lock = _thread.RLock()  # threads share the one connection
_opened: dict[tuple[str, int], sqlite3.Connection] = {}  # by path and inode
_deferring: dict[int, list[list[Any]]] = {}  # by thread


def path() -> str:
    return locations.state_path(NAME)


def set_aside() -> list[str]:
    """The earlier databases that were found damaged."""
    names = files.names_in(locations.state_path())
    return [locations.state_path(name) for name in names if name.startswith(NAME + files.CORRUPT)]


def rows(query: str, *values: object) -> list[Any]:
    """Nothing if there is no database to read, so that a read-only store still recalls."""
    try:
        return _run(query, values)[0]
    except OSError:
        return []


def select(kind: type[Row], table: str, condition: str, *values: object) -> list[Row]:
    """Whole rows, as a Record that lists the table's columns in order."""
    found = rows(f"SELECT * FROM {table} WHERE {condition}", *values)
    return [kind(**dict(zip(kind._defaults, row))) for row in found]


def value(query: str, *values: object) -> Any:
    """The first column of the first row, or None."""
    return next((row[0] for row in rows(query, *values)), None)


def write(statement: str, *values: object) -> int:
    """Returns how many rows it changed. A dry run changes none."""
    if (later := _deferring.get(_thread.get_ident())) is not None:
        later.append([statement, *values])
        return 0
    return 0 if is_dry_run() else _run(statement, values)[1]


def write_if_possible(statements: list[list[Any]]) -> None:
    """For counts and other bookkeeping, which must not stop a recall on a read-only or busy store."""
    try:
        if statements:
            with Transaction():
                for statement in statements:
                    write(*statement)
    except (OSError, BusyError):
        pass
    statements.clear()


def insert(table: str, **fields: object) -> None:
    """It takes the place of a row with the same key."""
    marks = ", ".join("?" * len(fields))
    write(f"REPLACE INTO {table} ({', '.join(fields)}) VALUES ({marks})", *fields.values())


class Deferred:
    """Writes inside the block are added to `statements` instead, for a journal to carry out."""

    def __init__(self, statements: list[list[Any]]) -> None:
        self._statements = statements

    def __enter__(self) -> None:
        _deferring[_thread.get_ident()] = self._statements

    def __exit__(self, *_: object) -> None:
        del _deferring[_thread.get_ident()]


class Transaction:
    """What is read and written inside the block is one step. Blocks may nest."""

    def __enter__(self) -> None:
        _lock.acquire()
        try:
            is_deferred = _thread.get_ident() in _deferring
            self._is_outermost = not (is_dry_run() or is_deferred or _is_in_transaction())
            if self._is_outermost:
                write("BEGIN IMMEDIATE")
        except BaseException:
            _lock.release()
            raise

    def __exit__(self, error: object, *_: object) -> None:
        try:
            if self._is_outermost and not error and _is_in_transaction():
                write("COMMIT")
        finally:
            for db in _opened.values() if self._is_outermost else ():
                db.rollback()
            _lock.release()


def _is_in_transaction() -> bool:
    return any(db.in_transaction for db in _opened.values())


def _run(
    statement: str, values: tuple[object, ...], *, again: bool = True
) -> tuple[list[Any], int]:
    with _lock:
        # A transaction keeps to its file, and looking for that costs more than most statements.
        held = [(number, db) for (_, number), db in _opened.items() if db.in_transaction]
        place = "" if held else path()
        inode = held[0][0] if held else _inode(place)
        try:
            cursor = (held[0][1] if held else _connection(place, inode)).execute(statement, values)
            return cursor.fetchall(), cursor.rowcount
        except UnicodeEncodeError:  # half a surrogate pair, or a path that is not UTF-8
            values = tuple(encodable(each) if isinstance(each, str) else each for each in values)
            return _run(statement, values, again=again)
        except sqlite3.OperationalError as error:
            if "locked" in str(error):
                raise BusyError("another process is writing to memory; try again") from None
            if not str(error).startswith(("no such", "unsupported file", "Could not decode")):
                raise OSError(errno.EIO, str(error), path()) from None
            problem: Exception = error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise  # a fault of ours
            problem = error
        close()
        # Another process may have replaced it already. A newer format's is never ours to judge.
        if _inode(path()) == inode and locations.stored_format()[0] <= locations.FORMAT:
            files.set_aside(path())
        if not again:
            raise OSError(errno.EIO, str(problem), path())
        return _run(statement, values, again=False)


def _inode(place: str) -> int:
    try:
        return os.stat(place).st_ino
    except FileNotFoundError:
        return 0


def _connection(place: str, inode: int) -> sqlite3.Connection:
    if not inode:
        os.close(files.open_for_writing(place, 0))  # SQLite would make it readable by all
    key = place, inode or _inode(place)
    if key not in _opened:
        close()
        db = sqlite3.connect(place, 0, isolation_level=None, check_same_thread=False)
        try:
            _require_locks(db)
            db.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000:.0f}")
            db.executescript(
                "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL; PRAGMA journal_mode = TRUNCATE"
            )
            _bring_up_to_date(db)
        except BaseException:
            db.close()
            raise
        _opened[key] = db
    return _opened[key]


def _require_locks(db: sqlite3.Connection) -> None:
    """To SQLite a disk without locks is for ever busy, so each statement would wait in vain."""
    try:
        db.execute("PRAGMA user_version").fetchall()
    except sqlite3.OperationalError:
        from muse_memory.store import lock

        if not lock.is_supported(locations.state_path()):
            problem = f"this disk has no file locks; {lock.REMEDY}"
            raise OSError(errno.ENOLCK, problem, path()) from None


def _bring_up_to_date(db: sqlite3.Connection) -> None:
    [version] = db.execute("PRAGMA user_version").fetchone()
    if version > VERSION:  # a newer muse-memory's
        db.execute("PRAGMA query_only = ON")
    elif version < VERSION:
        if is_dry_run() or locations.stored_format()[0] > locations.FORMAT:
            raise OSError(errno.EROFS, "it may only be read", path())
        from muse_memory.store.migrations import migrate

        migrate(db, _note_lost)


def _note_lost() -> None:
    """It was deleted or emptied, which must count as damage: it knew which sessions were private."""
    if locations.stored_format()[0] == locations.FORMAT and not set_aside():
        files.write(f"{path()}{files.CORRUPT}0", b"")


def close() -> None:
    with _lock:
        while _opened:
            _opened.popitem()[1].close()
