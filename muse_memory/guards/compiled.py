"""The cache that the hook reads: a project's guards, and the stamps of their sources."""

from __future__ import annotations

import os
import time

from muse_memory import __version__, hosts
from muse_memory.guards.guard import Guard
from muse_memory.record import Record, parse_json
from muse_memory.store import files, locations
from muse_memory.store.files import stamp_at
from muse_memory.store.project_state import compiled_guards_folder


class CompiledGuards(Record):
    project: str = ""
    root: str = ""
    rows: list[list[str]] = []
    faults: list[list[str]] = []  # of lines that do not parse: the line, its source, what is wrong
    stamps: dict[str, int] = {}  # by path; 0 for what does not exist
    folders: list[str] = []  # in which a host looks for instruction files
    inner: list[str] = []  # folders below those that have such a file of their own
    instruction_files: list[str] = []
    until: float = 0.0  # when the first of its topics expires

    def guards(self) -> list[Guard]:
        return [Guard(*row) for row in self.rows]

    def is_current(self, host: str) -> bool:
        return (
            time.time() < self.until
            and all(stamp_at(path) == known for path, known in self.stamps.items())
            and instruction_files(host, self.folders) == self.instruction_files
        )


def instruction_files(host_name: str, folders: list[str]) -> list[str]:
    if host_name not in hosts.NAMES:
        return [path for host in hosts.every() for path in host.project_instructions(folders)]
    host = hosts.named(host_name)
    return [*host.project_instructions(folders), *host.user_instructions(folders)]


def inner_folders(host_name: str, root: str, folders: set[str]) -> set[str]:
    """Those with an instruction file, on the way from the root to any of `folders`."""
    host, found = hosts.named(host_name), set()
    for folder in folders if host.loads_inner_instructions else ():
        while folder.startswith(os.path.join(root, "")):
            found |= {folder} if host.project_instructions([folder]) else set()
            folder = os.path.dirname(folder)
    return found


def path_for(host: str, start: str) -> str:
    name = files.fingerprint(f"{__version__} {host} {start} {locations.user_config()}")
    return f"{compiled_guards_folder()}{name}.json"


def load(host: str, start: str) -> CompiledGuards:
    """One that is missing or damaged has no guards, and is not current."""
    found = CompiledGuards(**parse_json(files.read_bytes(path_for(host, start)) or b""))
    is_whole = all(
        isinstance(row, list) and list(map(type, row)) == [str] * 6 for row in found.rows
    )
    return found if is_whole else CompiledGuards()
