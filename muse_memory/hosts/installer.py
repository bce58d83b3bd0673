"""What it takes to put the plugin into a host."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from muse_memory.hosts import Host
from muse_memory.hosts.event import Json, text_at
from muse_memory.record import parsed
from muse_memory.store import files

PLUGIN = "muse-memory"  # also the name of its marketplace
SELECTOR = f"{PLUGIN}@{PLUGIN}"
IsOurs = Callable[[str], bool]  # whether a session that started in this directory is the project's


class Step(NamedTuple):
    """Arguments for the host's program. An optional step may find nothing to do, and fail."""

    args: tuple[str, ...]
    optional: bool = False


class Installation(NamedTuple):
    installed: bool
    version: str = ""
    enabled: bool = True  # False only where the host is known to have switched it off


class Installer:
    """The half of a host's contract that no hook loads. Nothing here starts a program or writes."""

    last_steps: tuple[str, ...] = ("Start a new session.",)
    tips: tuple[str, ...] = ()  # worth telling the user after an install
    memory_form = "markdown"  # how `import` reads its own notes
    variables: Mapping[str, str] = {}  # for its plugin commands

    def manifests(self) -> Json:
        """Its files in the plugin, by path: text, or a value for JSON. See `manifests.py`."""
        return {}

    def repository_files(self) -> Json:
        """Likewise for those that the clean copy leaves out, such as examples of wiring it by hand."""
        return {}

    def installation(self) -> Installation:
        raise NotImplementedError

    def install_steps(self, folder: str) -> list[Step]:
        """To install or upgrade from the plugin in `folder`."""
        return []

    def uninstall_steps(self) -> list[Step]:
        """Empty if there is nothing to remove."""
        return []

    def placed_files(self, folder: str) -> dict[str, str]:
        """For a host with no plugin command: text by path, that install writes and uninstall removes."""
        return {}

    def to_start_hooks(self) -> list[str]:
        """What only the user can do to switch the plugin on."""
        enable = f"The plugin is switched off. {self.to_enable()}"
        return [*([] if self.installation().enabled else [enable]), *self.last_steps]

    def to_enable(self) -> str:
        """What to tell a user whose host has the plugin switched off."""
        return ""

    def memory_folders(self, root: str, is_ours: IsOurs) -> Iterable[tuple[str, str]]:
        """(folder or file, label) of the host's own notes on a project."""
        return ()


def installer_of(host: Host) -> Installer:
    installer: Installer = import_module(f"{host.__module__}.install").INSTALLER
    return installer


def read_json(path: Path) -> Any:
    """Unlike our own state, a host's file that does not parse is left where it is."""
    return parsed(files.text_of(path))


def newest_version(manifests: Iterable[Path]) -> str:
    newest = max(filter(Path.is_file, manifests), key=os.path.getmtime, default=None)
    return text_at(read_json(newest), "version") if newest else ""
