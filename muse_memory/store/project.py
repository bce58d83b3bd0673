"""Which project a directory belongs to. The usual answer costs a few `stat` calls."""

from __future__ import annotations

import os
from functools import cached_property

from muse_memory.errors import BusyError
from muse_memory.store import files, git, locations
from muse_memory.store.locations import record_path
from muse_memory.store.project_record import read_record


class Project:
    """`root` is the main working tree or, outside git, the start directory.

    `working_root` differs from it in another worktree.
    """

    def __init__(self, start: str, *, read_only: bool) -> None:
        self.start = start
        self.checkout = git.find_checkout(start)
        self.root = self.checkout.main_root if self.checkout else start
        self.working_root = self.checkout.root if self.checkout else start
        self.record = read_record(record_path(self.root))
        self.topics = ""
        # Outside git there is nothing to recognise a directory by but its path.
        if self.record.stamp != self.record.stamp_now(self.checkout):
            from muse_memory.store import registry

            try:
                if not read_only:
                    self.record = registry.register(self.root, self.checkout)
            except (OSError, BusyError):
                read_only = True
            if read_only:
                self.record, self.topics = registry.look_up(self.root, self.checkout)
        self.topics = self.topics or locations.project_topics(self.root)
        self.id = self.record.id or files.fingerprint(self.root)

    def includes(self, directory: str) -> bool:
        """Whether a session that started there is one of this project's."""
        directory = os.path.realpath(directory)
        checkout = git.find_checkout(directory) if self.checkout else None
        return (checkout.main_root if checkout else directory) == self.root

    def is_on(self, branch: str) -> bool:
        """Whether that is the current branch, under this name or an earlier one."""
        return branch == self.branch or branch in self._earlier_names

    @cached_property
    def branch(self) -> str:
        """Empty outside git."""
        return self.checkout.branch() if self.checkout else ""

    @cached_property
    def _earlier_names(self) -> set[str]:
        return self.checkout.earlier_names(self.branch) if self.checkout else set()
