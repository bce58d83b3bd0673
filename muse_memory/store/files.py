"""File primitives: owner-only, atomic, and careful with state that does not parse."""

from __future__ import annotations

import errno
import json
import os
import time

from muse_memory.dry_run import is_dry_run
from muse_memory.places import fingerprint as fingerprint
from muse_memory.places import stamp_at as stamp_at
from muse_memory.places import stamp_of as stamp_of
from muse_memory.record import has_shape, parsed
from muse_memory.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BINARY = getattr(os, "O_BINARY", 0)
CORRUPT = ".corrupt-"
UNFINISHED = ".writing-"


def _refuse_in_dry_run(path: str) -> None:
    if is_dry_run():
        raise OSError(errno.EROFS, "a dry run writes nothing", path)


def can_write(path: str) -> bool:
    return not is_dry_run() and os.access(path, os.W_OK)


def mark_of(text: str) -> str:
    """The same for the very same words, whatever their case, spacing and full stop."""
    return fingerprint(" ".join(text.lower().split()).rstrip(".!"))


def make_directory(path: str, *, private: bool = True) -> None:
    """Like `os.makedirs`, which would leave the parents that it creates open to others."""
    if os.path.isdir(path):
        return
    _refuse_in_dry_run(path)
    if os.path.dirname(path) != path:
        make_directory(os.path.dirname(path), private=private)
    try:
        os.mkdir(path, 0o700 if private else 0o777)
    except FileExistsError:
        if not os.path.isdir(path):
            raise


def names_in(directory: str) -> list[str]:
    try:
        return sorted(os.listdir(directory))
    except (FileNotFoundError, NotADirectoryError):
        return []


def read_bytes(path: str, limit: int = -1) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read(limit)
    except (FileNotFoundError, NotADirectoryError):
        return None


def opening_of(path: str, length: int = 65_536) -> bytes:
    """Empty unless it is an ordinary file: reading a pipe might never end."""
    return (read_bytes(path, length) or b"") if os.path.isfile(path) else b""


def text_of(path: str | os.PathLike[str], length: int = 2**20) -> str:
    """The start of a file that is not ours. One that cannot be read says nothing."""
    try:
        return decode(opening_of(os.fspath(path), length))
    except OSError:
        return ""


def open_for_writing(path: str, flags: int, *, private: bool = True) -> int:
    _refuse_in_dry_run(path)
    flags |= os.O_WRONLY | os.O_CREAT | BINARY
    mode = 0o600 if private else 0o666
    try:
        return os.open(path, flags, mode)
    except FileNotFoundError:
        make_directory(os.path.dirname(path), private=private)
        return os.open(path, flags, mode)


def create(path: str, data: bytes, *, private: bool = True, durable: bool = False) -> None:
    with open(open_for_writing(path, os.O_EXCL, private=private), "wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def append(path: str, data: bytes) -> None:
    with open(open_for_writing(path, os.O_APPEND), "wb") as file:
        file.write(data)


def write(path: str, data: bytes, *, private: bool = True, durable: bool = False) -> None:
    """Replace the file in one step: a reader, or a crash, sees the old bytes or the new."""
    temporary = os.path.join(os.path.dirname(path), f"{UNFINISHED}{os.urandom(6).hex()}.tmp")
    try:
        create(temporary, data, private=private, durable=durable)
        replace(temporary, path)
    except BaseException:
        remove(temporary)
        raise


def replace(source: str, target: str) -> None:
    _refuse_in_dry_run(target)
    # Windows refuses while a reader or a virus scanner has the target open.
    for _ in range(20 if os.name == "nt" else 0):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(0.025)
    return os.replace(source, target)


def remove(path: str) -> bool:
    _refuse_in_dry_run(path)
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def remove_older_than(directory: str, seconds: float) -> None:
    for name in names_in(directory):
        path = os.path.join(directory, name)
        if age(path) > seconds:
            remove(path)


def remove_unfinished(directory: str) -> None:
    """What a kill left of writes. Histories are written by the journal, which clears its own."""
    for folder, folders, names in os.walk(directory):
        folders[:] = [name for name in folders if name not in ("history", "changes", "git")]
        for path in (os.path.join(folder, name) for name in names if name.startswith(UNFINISHED)):
            if age(path) > 3600:
                remove(path)


def age(path: str) -> float:
    try:
        return time.time() - os.stat(path).st_mtime
    except OSError:
        return float("inf")


def to_json(document: object) -> bytes:
    return json.dumps(document).encode() + b"\n"


def write_json(path: str, document: object) -> None:
    write(path, to_json(document))


def read_json(path: str, **shape: type | tuple[type, ...]) -> dict[str, Any]:
    """An object with keys of these types, or {} if there is none. A corrupt file is set aside."""
    data = read_bytes(path)
    if has_shape(document := parsed(data or ""), shape):
        return dict(document)
    if data is not None:
        set_aside(path)
    return {}


def set_aside(path: str) -> None:
    try:
        _refuse_in_dry_run(path)
        os.rename(path, f"{path}{CORRUPT}{time.time_ns()}")
    except OSError:
        pass  # gone already, or a read-only store, where nothing can overwrite it either
