"""A scope: a directory of topics and one of local state. Also listing them, and finding scopes.

A path within a scope uses `/` and may start with a shelf. `.archive/` lies beside the live topics.
`.trash/` lies in the state directory.
"""

from __future__ import annotations

import os
import zlib

from muse_memory.config import AGENT, FOLDER, SHARED
from muse_memory.errors import UsageError, UserError
from muse_memory.store import files, locations
from muse_memory.store.locations import memory_path
from muse_memory.text import NotUtf8Error, is_utf8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.topic import Topic

LIVE, ARCHIVE, TRASH = "", ".archive/", ".trash/"
OVERVIEW = "MEMORY.md"
DEEPEST_FOLDER = 12
LARGEST_TOPIC = 1024 * 1024
SIDECARS = (".memory-meta.json", ".pending.jsonl")


def split_shelf(path: str) -> tuple[str, str]:
    """(shelf, name). A topic keeps its name when it is archived or forgotten."""
    shelf = next((shelf for shelf in (ARCHIVE, TRASH) if path.startswith(shelf)), LIVE)
    return shelf, path[len(shelf) :]


class Scope:
    """`key` names the state directory, and outlasts a move of the project.

    `native` is what Muse's `read_memory` calls this directory, where it would find it.
    """

    def __init__(self, name: str, directory: str, key: str, native: str = "") -> None:
        self.name = name
        self.directory = directory
        self.key = key
        self.native = native
        self.project = ""  # its root, where it is seen from another project
        self.lender = ""  # the other worktree that it is read from, if any
        self.shared = name == SHARED
        self.state = locations.state_path("scopes", *key.split("/"))

    def ref(self, path: str) -> str:
        return f"{self.name}/{split_shelf(path)[1]}"

    def pointer(self, path: str) -> str:
        return f"{self.native}/{path}" if self.native and not path.startswith(".") else ""

    def folder(self, shelf: str) -> str:
        if shelf == TRASH:
            return os.path.join(self.state, shelf.strip("./"))
        return os.path.join(self.directory, shelf.rstrip("/")) if shelf else self.directory

    def _is_linked(self, shelf: str) -> bool:
        """The scope's own directory may be a symbolic link, but nothing in it."""
        return shelf != LIVE and os.path.islink(self.folder(shelf))

    def locate(self, path: str) -> str:
        """The file's place on disk. Refuses any path that could lead out of the scope."""
        shelf, name = split_shelf(path)
        parts = name.split("/")
        unsafe = "\\" in name or "\0" in name or (os.name == "nt" and ":" in name)
        if unsafe or len(parts) > DEEPEST_FOLDER or any(p[:1] in ("", ".") for p in parts):
            raise UserError(f"{name[:80]!r} is not a name inside {self.name}")
        place, is_linked = self.folder(shelf), self._is_linked(shelf)
        for part in parts:
            place = os.path.join(place, part)
            if is_linked or os.path.islink(place):
                raise UserError(f"{self.ref(path)} is behind a symbolic link; use a real file")
        return place

    def stamp(self, path: str) -> int | None:
        try:
            return files.stamp_of(os.stat(self.locate(path)))
        except (OSError, UserError):
            return None

    def data(self, path: str) -> bytes | None:
        place = self.locate(path)
        data = files.read_bytes(place, LARGEST_TOPIC + 1) if os.path.isfile(place) else None
        if len(data or b"") > LARGEST_TOPIC:
            raise UserError(f"{self.ref(path)} is over 1 MiB; split it into smaller topics")
        return data

    def read(self, path: str) -> Topic | None:
        if (data := self.data(path)) is None:
            return None
        return self.topic(path, data, os.path.getmtime(self.locate(path)))

    def topic(self, path: str, data: bytes, modified: float) -> Topic:
        """What these bytes mean at this path. They must be UTF-8, unless we wrote them."""
        from muse_memory.store.topic import Topic, revision

        if not is_utf8(data):
            from muse_memory.store import versions

            known = (version.revision for version in versions.of(self.key, split_shelf(path)[1]))
            if revision(data) not in known:
                raise NotUtf8Error(self.ref(path))
        return Topic(path, data, modified)

    def listing(self, *shelves: str) -> dict[str, int]:
        """The stamp of each topic on these shelves, by path. Symbolic links are passed over."""
        found: dict[str, int] = {}
        for shelf in shelves:
            if not self._is_linked(shelf):
                walk(self.folder(shelf), shelf, found)
        if has_sidecars(self.directory):  # until it is converted, that folder is 1.1.0's archive
            return {path: stamp for path, stamp in found.items() if not path.startswith("archive/")}
        return found


def has_sidecars(directory: str) -> bool:
    """Whether 1.1.0 kept a store there."""
    return any(os.path.isfile(os.path.join(directory, name)) for name in SIDECARS)


def signature_of(stamps: dict[str, int]) -> int:
    """A sum over the files, so that one can be added or taken out without listing the rest."""
    return sum(stamps.values()) + (sum(map(zlib.crc32, map(str.encode, stamps))) << 96)


def is_topic_name(name: str) -> bool:
    return name.endswith(".md") and name.lower() != OVERVIEW.lower()


def walk(directory: str, prefix: str, found: dict[str, int]) -> None:
    """Add the stamp of each topic to `found`. This loop is most of what a large store costs."""
    try:
        # Through a descriptor, the system does not resolve the whole path again for each file.
        place = os.open(directory, os.O_DIRECTORY) if os.scandir in os.supports_fd else directory
    except OSError:
        return
    try:
        for entry in os.scandir(place):
            name = entry.name
            if name[0] == "." or not name.isprintable():
                continue
            if name[-3:] == ".md" and entry.is_file(follow_symlinks=False):
                if prefix or name.lower() != "memory.md":
                    try:
                        found[prefix + name] = files.stamp_of(entry.stat())
                    except OSError:
                        continue  # removed while we were looking
            elif entry.is_dir(follow_symlinks=False) and _depth(prefix) < DEEPEST_FOLDER - 1:
                walk(os.path.join(directory, name), f"{prefix}{name}/", found)
    except OSError:
        pass  # absent or unreadable
    finally:
        if isinstance(place, int):
            os.close(place)


def folder_stamps(directory: str) -> dict[str, int]:
    stamps = {".": files.stamp_at(directory)}
    for parent, folders, _ in os.walk(directory):  # each is stamped before it is listed
        folders[:] = [name for name in folders if name[0] != "." or name == ".archive"]
        paths = (os.path.join(parent, name) for name in folders)
        stamps.update({os.path.relpath(path, directory): files.stamp_at(path) for path in paths})
    return stamps


def are_unchanged(directory: str, stamps: dict[str, int]) -> bool:
    return all(files.stamp_at(f"{directory}/{path}") == stamp for path, stamp in stamps.items())


def _depth(prefix: str) -> int:
    return prefix.count("/") - prefix.startswith(".")  # a shelf does not count


def folder_scope(directory: str) -> Scope:
    """The scope of all projects under this resolved path. Its directory is the only record of it."""
    mark = files.fingerprint(directory)
    name = f"{_file_name(os.path.basename(directory))}-{mark}"
    return Scope(FOLDER, memory_path("folders", name), f"folder-{mark}")


def folders_above(root: str) -> list[Scope]:
    """Those that the user has named, nearest first."""
    named, found = files.names_in(memory_path("folders")), []
    while named:
        if os.path.basename((scope := folder_scope(root)).directory) in named:
            found.append(scope)
        if root == os.path.dirname(root):
            break
        root = os.path.dirname(root)
    return found


def notebook_scope(agent: str) -> Scope:
    name = _file_name(agent)
    if not name:
        raise UsageError(f"name the subagent, as in {AGENT}:reviewer")
    # The suffix keeps a name such as `con` usable on Windows.
    return Scope(f"{AGENT}:{name}", memory_path("agents", f"{name}-notes"), f"agent-{name}")


def notebooks() -> list[Scope]:
    names = (name[:-6] for name in files.names_in(memory_path("agents")) if name.endswith("-notes"))
    return [notebook_scope(name) for name in sorted(names) if name and name == _file_name(name)]


def _file_name(name: str) -> str:
    return "-".join("".join(c if c.isalnum() else " " for c in name.lower()[:50]).split())
