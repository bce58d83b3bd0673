"""Starts a hook. Bytecode goes to a private cache or nowhere, never into the plugin."""

import gc
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOOKS = os.path.dirname(os.path.abspath(__file__))
KEPT_SECONDS = 30 * 86_400  # of other Pythons' bundles, and of what a kill left
_PRIME = 2**61 - 1


def private_cache() -> str:
    """Muse disables a plugin that gains a __pycache__. Empty if the folder cannot be written."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    cache = (base if os.path.isabs(base) else os.path.expanduser("~/.cache")) + "/muse-memory"
    try:
        if os.path.isabs(cache) and not os.path.isdir(cache):
            os.makedirs(cache, 0o700, exist_ok=True)
    except OSError:
        return ""
    return cache if os.path.isabs(cache) and os.access(cache, os.W_OK) else ""


class Bundle:
    """Imports from one file, which has the bytecode of all that this plugin's hooks have loaded.

    Finding and opening a hundred modules would cost a hook a tenth of its time. The file is the
    length of a table, the table, and then for each module its source, that file's stamp and its code.
    """

    def __init__(self, cache: str) -> None:
        # Each copy of the plugin has a folder in the cache, and each Python a file in that.
        python = int.from_bytes(os.fsencode(f"{sys.version} {sys.base_prefix}"), "big") % _PRIME
        self._path = f"{cache}{os.path.splitdrive(HOOKS)[1]}/{python}.bundle"
        self._table: dict[str, tuple[int, int]] = {}  # each module's offset and size
        self._new: dict[str, bytes] = {}
        try:
            self._file = open(self._path, "rb", 0)  # noqa: SIM115
            self._start = 3 + int.from_bytes(self._file.read(3), "big")
            self._table = dict(marshal.loads(self._file.read(self._start - 3)))
        except (OSError, ValueError, EOFError, TypeError):
            pass

    def _stored(self, name: str) -> bytes:
        offset, size = self._table[name]
        self._file.seek(self._start + offset)
        return self._file.read(size)

    def find_spec(self, name: str, path: object, target: object = None) -> "Any":
        try:
            source, stamp, code = marshal.loads(self._stored(name))
            is_current = _stamp(source) == stamp
        except (KeyError, OSError, ValueError, EOFError, TypeError):
            is_current = False
        if not is_current:
            return self._find_as_usual(name, path)
        new_spec: Any = type(sys.__spec__)  # which spares importing `importlib`
        spec = new_spec(name, self, origin=source, loader_state=code)
        spec.has_location = True
        if source.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def _find_as_usual(self, name: str, path: "Any") -> "Any":
        specs = (finder.find_spec(name, path) for finder in sys.meta_path[1:])
        spec: Any = next(filter(None, specs), None)
        if spec and str(spec.origin).endswith(".py"):
            stamp, code = _stamp(spec.origin), spec.loader.get_code(name)
            self._new[name] = marshal.dumps((spec.origin, stamp, code))
            spec.loader, spec.loader_state = self, code
        return spec

    def create_module(self, spec: object) -> None:
        """The usual kind."""

    def exec_module(self, module: "Any") -> None:
        exec(module.__spec__.loader_state, vars(module))

    def save(self) -> None:
        if not self._new:
            return
        from muse_memory.store import files

        modules = {**{name: self._stored(name) for name in self._table}, **self._new}
        table, offset = {}, 0
        for name, data in modules.items():
            table[name], offset = (offset, len(data)), offset + len(data)
        head = marshal.dumps(table)
        whole = b"".join([len(head).to_bytes(3, "big"), head, *modules.values()])
        if hasattr(self, "_file"):
            self._file.close()  # Windows replaces no open file
        files.write(self._path, whole, durable=True)  # garbled code would fail every hook
        files.remove_older_than(os.path.dirname(self._path), KEPT_SECONDS)


def _stamp(path: str) -> "tuple[int, int]":
    status = os.stat(path)
    return status.st_mtime_ns, status.st_size


def import_the_package() -> None:
    sys.path[0] = os.path.dirname(HOOKS)
    __import__("muse_memory")
    del sys.path[0]  # or every standard module would be looked for in the plugin first


def run(event: str) -> None:
    try:
        gc.disable()  # the process is over before cycles could matter
        sys.pycache_prefix, sys.dont_write_bytecode, bundle = None, True, None
        if cache := private_cache():
            bundle = Bundle(cache)
            sys.meta_path.insert(0, bundle)
        import_the_package()
        from muse_memory import shortcut

        host, data = "".join(sys.argv[1:2]), shortcut.read_payload()  # a manifest names its host
        outcome = shortcut.answer(event, host, data)
        if outcome != shortcut.DONE:
            from muse_memory.lifecycle.hook import main

            main(event, host, data, renews_cues=outcome == shortcut.STALE)
        if bundle:
            bundle.save()
    finally:
        os._exit(0)  # whatever happened; it also skips the interpreter's slow teardown
