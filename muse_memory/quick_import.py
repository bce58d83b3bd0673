"""Shortcuts for a hook's process, which spends more time importing than working.

Where one does not apply, Python's own import takes over.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_SOURCES = os.path.dirname(__file__) + os.sep
_CACHES, _, _CACHE_SUFFIX = (__spec__.cached or "").rpartition("quick_import")
_MAGIC = sys.modules["_frozen_importlib_external"].MAGIC_NUMBER


class CachedModule:
    """Loads a module of ours from the bytecode that Python cached, without searching for it."""

    def __init__(self, bytecode: bytes) -> None:
        self._bytecode = bytecode

    @classmethod
    def find_spec(cls, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, inner = name.partition(".")
        if package != "muse_memory":
            return None
        inner = inner.replace(".", os.sep)
        for stem in (inner, f"{inner}{os.sep}__init__"):
            source, cached = f"{_SOURCES}{stem}.py", _CACHES + stem + _CACHE_SUFFIX
            try:
                status = os.stat(source)
                with open(cached, "rb", buffering=0) as file:
                    data = file.read()
            except OSError:
                continue
            # The header of PEP 552: no flags, then the source's time and size.
            fields = int(status.st_mtime) << 32 | status.st_size << 64
            if data[:16] == _MAGIC + fields.to_bytes(12, "little", signed=True):
                loader: Any = cls(data[16:])
                spec = type(__spec__)(name, loader, origin=source)
                spec.has_location, spec.cached = True, cached
                spec.submodule_search_locations = None if stem == inner else [_SOURCES + inner]
                return spec
        return None

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(self._bytecode), vars(module))


def install() -> None:
    if _CACHES:
        sys.meta_path.insert(0, CachedModule)


def sqlite_driver() -> Any:
    """`sqlite3` loads `datetime` for adapters that we never use, so take the C module under it.

    That one imports `functools`, and so `collections`, only to cache prepared statements.
    """
    if "functools" in sys.modules:
        return sys.modules.get("sqlite3") or __import__("_sqlite3")
    stand_in = sys.modules["functools"] = type(sys)("functools")
    vars(stand_in)["lru_cache"] = lambda _size: _remembering
    try:
        return __import__("_sqlite3")
    except AttributeError:  # it wants more than that
        pass
    finally:
        del sys.modules["functools"]
    return __import__("_sqlite3")


def _remembering(prepare: Callable[[str], object]) -> Callable[[str], object]:
    prepared: dict[str, object] = {}
    return lambda sql: prepared.get(sql) or prepared.setdefault(sql, prepare(sql))
