"""Which project a directory belongs to. The usual answer costs a few `stat` calls."""

from __future__ import annotations

from muse_memory.errors import BusyError
from muse_memory.store import files, git, locations
from muse_memory.store.project_record import read_record, record_path, stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass


class Project:
    """`root` is the main working tree or, outside git, the start directory."""

    def __init__(self, start: str, *, read_only: bool) -> None:
        self.start = start
        self.checkout = git.find_checkout(start)
        self.root = self.checkout.main_root if self.checkout else start
        self.record = read_record(record_path(self.root))
        self.topics = ""
        # Outside git there is nothing to recognise a directory by but its path.
        if self.record.get("stamp") != stamp(self.checkout, self.record):
            from muse_memory.store import registry

            try:
                if not read_only:
                    self.record = registry.register(self.root, self.checkout)
            except (OSError, BusyError):
                read_only = True
            if read_only:
                self.record, self.topics = registry.look_up(self.root, self.checkout)
        self.topics = self.topics or locations.project_topics(self.root)
        self.id: str = self.record.get("id") or files.fingerprint(self.root)
        self._branch: str | None = None
        self._earlier_names: set[str] | None = None

    def branch(self) -> str:
        """Read when first asked for. Empty outside git."""
        if self._branch is None:
            self._branch = self.checkout.branch() if self.checkout else ""
        return self._branch

    def is_on(self, branch: str) -> bool:
        """Whether that is the current branch, under this name or an earlier one."""
        if branch == self.branch() or not self.checkout:
            return branch == self.branch()
        if self._earlier_names is None:
            self._earlier_names = self.checkout.earlier_names(self.branch())
        return branch in self._earlier_names
