"""A throwaway user and repository, so that `demo` and `eval` cannot reach the real store."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from muse_memory.store import files

# An allow-list: any other variable might name the real store, a host or a repository.
_KEPT = ("PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT", "WINDIR", "TEMP", "TMP", "TMPDIR", "LANG")
_LOADER_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")  # some Pythons cannot start without


@contextmanager
def scratch_project() -> Iterator[str]:
    """An empty repository. Until the block ends, this process has an empty home beside it."""
    outer = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="muse-memory-") as folder:
        home, project = (os.path.join(os.path.realpath(folder), n) for n in ("home", "project"))
        # The least that git accepts, so git need not be installed.
        for path in (home, f"{project}/.git/objects", f"{project}/.git/refs"):
            files.make_directory(path)
        files.write(f"{project}/.git/HEAD", b"ref: refs/heads/main\n")
        kept = {name: outer[name] for name in (*_KEPT, *_LOADER_PATHS) if name in outer}
        try:
            _set_environment({**kept, "HOME": home, "USERPROFILE": home})
            yield project
        finally:
            _set_environment(outer)


def _set_environment(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)
