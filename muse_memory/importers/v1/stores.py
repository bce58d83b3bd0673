"""Where 1.1.0 kept its stores, and which of them have been adopted.

Every hook calls `unseen`, so with nothing to adopt it costs two listings and a few `stat` calls.
"""

from __future__ import annotations

import os

from muse_memory.store import adopted, files, locations, records
from muse_memory.store.project import Project
from muse_memory.store.scope import OVERVIEW, SIDECARS, Scope, has_sidecars

META, PENDING = SIDECARS
ACCESS = ".access.jsonl"
LONGEST_STEM = 80


def may_be_store(folder: str) -> bool:
    return has_sidecars(folder) or os.path.isfile(os.path.join(folder, OVERVIEW))


def stem(path: str) -> str:
    """What a store's name keeps of a path, whether 1.1.0 or Muse named it."""
    return _collapsed("".join(c if c.isascii() and c.isalnum() else "-" for c in path))


def stem_of_store(store: str) -> str:
    return _collapsed(os.path.basename(store).rpartition("-")[0])


def was_named_by_plugin(store: str) -> bool:
    """1.1.0 ended a name in 12 digits of SHA-256. Any other name is one that Muse gave."""
    return len(store.rpartition("-")[2]) == 12


def _collapsed(name: str) -> str:
    return "-".join(filter(None, name.lower().split("-")))[:LONGEST_STEM].rstrip("-")


def global_stores() -> list[str]:
    # 1.1.0 moved all of DATA/memory to CONFIG/memories, Muse's own `personal` included.
    newer, older = _homes()
    places = ((newer, "global"), (newer, "personal"), (older, "global"))
    return [path for place in places if os.path.isdir(path := os.path.join(*place))]


def _homes() -> tuple[str, str]:
    return os.path.join(locations.config_directory(), "memories"), locations.memory_path()


def project_stores(project: Project) -> list[str]:
    """The stores whose names could stand for this project or a folder in it."""
    roots = {project.root, project.checkout.root if project.checkout else project.root}
    prefixes = tuple(f"{stem(root)}-" for root in roots)
    found = []
    newer, older = _homes()
    for home in (newer, older):
        for name in files.names_in(os.path.join(home, "projects")):
            if not f"{stem_of_store(name)}-".startswith(prefixes):
                continue
            path = os.path.join(home, "projects", name)
            # Beside the older stores lie Muse's directories, which are today's scopes.
            if home == newer or was_named_by_plugin(name) or has_sidecars(path):
                found.append(path)
    return found


def unseen(project: Project, scopes: list[Scope]) -> list[str]:
    """The folders that may hold something to adopt here, and have not been looked at."""
    own = {scope.directory: scope for scope in scopes}
    found = [
        store for store in own if has_sidecars(store) and not adopted.is_done(store, own[store])
    ]
    elsewhere = [
        store
        for store in (*global_stores(), *project_stores(project))
        if store not in own and not adopted.is_recorded(store)
    ]
    passed = passed_over(project) if elsewhere else []
    return found + [store for store in elsewhere if store not in passed]


def passed_over(project: Project) -> list[str]:
    """Stores with a name like this project's that could not be shown to be its own."""
    return list(records.IMPORTS.get(project.id, "passed-over", stores=list).get("stores", []))


def pass_over(project: Project, store: str) -> None:
    records.IMPORTS.put(project.id, "passed-over", {"stores": [*passed_over(project), store]})
