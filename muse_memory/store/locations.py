"""Where things live. Topics lie in Muse's own directories, whether or not Muse is installed."""

from __future__ import annotations

import os

from muse_memory.places import absolute_in
from muse_memory.places import data_directory as data_directory
from muse_memory.places import home as home
from muse_memory.places import state_path as state_path
from muse_memory.store import files

FORMAT = 2


def record_path(root: str) -> str:
    """Where the project at `root` is described."""
    return state_path("projects", files.fingerprint(root) + ".json")


def host_home(variable: str, default: str) -> str:
    """A host's own folder, which `variable` may have moved."""
    return os.environ.get(variable) or os.path.join(home(), default)


def memory_path(*parts: str) -> str:
    return os.path.join(data_directory(), "memory", *parts)


def config_directory() -> str:
    """Muse hides XDG_CONFIG_HOME from plugins, so under Muse this is where it was last seen."""
    if "MUSE_PLUGIN_ID" in os.environ or "MUSE_SESSION_ID" in os.environ:
        seen = files.read_json(state_path("config-location.json"), directory=str)
        if seen and not absolute_in("XDG_CONFIG_HOME"):
            return str(seen["directory"])
    return os.path.join(absolute_in("XDG_CONFIG_HOME") or os.path.join(home(), ".config"), "muse")


def user_config() -> str:
    return os.path.join(config_directory(), "memory", "config.json")


def note_config_location() -> None:
    record = {"directory": config_directory()}
    path = state_path("config-location.json")
    if os.path.exists(user_config()) and files.read_json(path) != record:
        files.write_json(path, record)


def global_topics() -> str:
    return memory_path("personal")


def muse_hash(workspace: str) -> str:
    if os.name == "nt" and not workspace.startswith("\\\\"):
        workspace = "\\\\?\\" + workspace
    return files.fingerprint(workspace)


def project_topics(workspace: str) -> str:
    """Muse's directory for a resolved path: one that ends in its hash, else the exact name."""
    suffix = "-" + muse_hash(workspace)
    slug = "".join(c if c.isascii() and c.isalnum() else "-" for c in workspace).strip("-")[:96]
    parent = memory_path("projects")
    exact = os.path.join(parent, slug + suffix)
    if os.path.isdir(exact):
        return exact
    found = (os.path.join(parent, name) for name in files.names_in(parent) if name.endswith(suffix))
    return next(found, exact)


def stored_format() -> tuple[int, list[str]]:
    """The format on disk, or 0 in a new store; and the files that an upgrade has yet to remove."""
    mark = files.read_json(state_path("format.json"), format=int)
    spent = mark["spent"] if isinstance(mark.get("spent"), list) else []
    return mark.get("format", 0), [name for name in spent if name and isinstance(name, str)]


def mark_format(spent: list[str]) -> None:
    mark = {"format": FORMAT, "spent": spent} if spent else {"format": FORMAT}
    files.write(state_path("format.json"), files.to_json(mark), durable=True)


def plugin_files() -> str:
    """The folder that holds the manifests, hooks and commands: a wheel's copy, or the checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    bundled = os.path.join(package, "_plugin")
    return bundled if os.path.isdir(bundled) else os.path.dirname(package)
