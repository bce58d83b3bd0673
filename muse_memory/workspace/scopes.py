"""The workspace: the scopes that one directory can see, and its config. Opening it changes no topic."""

from __future__ import annotations

import os
import time

from muse_memory.config import AGENT, FOLDER, GLOBAL, PERSONAL, SCOPE_NAMES, SHARED, Config
from muse_memory.dry_run import is_dry_run
from muse_memory.errors import UsageError, UserError
from muse_memory.search.index import Index, skip_large_scans
from muse_memory.store import files, git, locations, opposed, queue, wider_scopes
from muse_memory.store.project import Project
from muse_memory.store.scope import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.search.entry import Card
    from muse_memory.workspace.caller import Caller
    from muse_memory.workspace.staleness import Freshness

NEWER_FORMAT = "a newer muse-memory wrote this store, so this one only reads it; upgrade the plugin"


class Workspace:
    """Use as a context manager. `only` names the scopes to use, in place of the configured ones."""

    def __init__(
        self,
        start: str,
        caller: Caller,
        only: list[str] | None = None,
    ) -> None:
        if not os.path.isdir(start):
            raise UserError(f"{start} is not a directory")
        self.caller = caller
        self.newer_format = _note_format() > locations.FORMAT
        self.project = Project(os.path.realpath(start), read_only=self.newer_format or is_dry_run())
        self.config = Config()
        self.config.layer(locations.user_config(), trusted=True)
        self.config.layer(self.project_config, trusted=False)
        self.config.layer(self.private_config, trusted=True)
        if self.config.off_in and not (self.newer_format or is_dry_run()):
            from muse_memory.workspace.off_periods import note_off

            note_off(self)
        self.all_scopes = [
            Scope(GLOBAL, locations.global_topics(), "global", "personal"),
            *wider_scopes.folders_above(self.project.root),
            *project_scopes(self.project),
            *_superprojects_scopes(self.project),
            *wider_scopes.notebooks(),
        ]
        # A folder's memory goes with the global one. A notebook is used only when it is named.
        wanted = only or [*self.config["scopes"], *[FOLDER] * (GLOBAL in self.config["scopes"])]
        named = [s for name in wanted if name.startswith(AGENT) for s in self.scopes_named(name)]
        self.scopes = [s for s in self.all_scopes if s.name in wanted or s in named]
        notebooks = [] if only else self.scopes_named(AGENT)
        self.every_scope = [*self.scopes, *notebooks]  # what is checked, exported and browsed
        self._indexes: dict[str, Index] = {}
        self._disputed: set[str] | None = None
        self._opposed: dict[str, str] | None = None
        self._freshness: Freshness | None = None

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *_: object) -> None:
        for index in self._indexes.values():
            index.close()

    def require_writable(self) -> None:
        if self.newer_format:
            raise UserError(NEWER_FORMAT)

    @property
    def root(self) -> str:
        """The current checkout or, outside git, the start directory."""
        return self.project.checkout.root if self.project.checkout else self.project.root

    @property
    def project_config(self) -> str:
        return os.path.join(self.root, ".muse", "memory.json")

    @property
    def private_config(self) -> str:
        """The user's settings for this one project, kept outside the repository."""
        return locations.state_path("scopes", self.project.id, "config.json")

    @property
    def main_scopes(self) -> list[Scope]:
        """One scope for each name: the one that is written to."""
        return list({scope.name: scope for scope in reversed(self.scopes)}.values())[::-1]

    def scope(self, name: str | None = None) -> Scope:
        """The scope that a write under this name goes to; by default, the configured one."""
        name = name or self.config["default_scope"]
        return self.scopes_named(f"{name}:" if name == AGENT else name)[0]

    def scopes_named(self, name: str | None) -> list[Scope]:
        """Every scope in use, or those with this name."""
        if not name:
            return self.scopes
        if name == AGENT:
            return [scope for scope in self.all_scopes if scope.name.startswith(AGENT)]
        if name.startswith(f"{AGENT}:"):
            notebook = wider_scopes.notebook(name.partition(":")[2])
            name = notebook.name
            if all(scope.name != name for scope in self.all_scopes):
                self.all_scopes.append(notebook)
        if named := [scope for scope in self.all_scopes if scope.name == name]:
            return named
        if name == FOLDER:
            raise UserError(
                "this project is in no named folder; run: muse-memory init --folder DIR"
            )
        if name not in SCOPE_NAMES:
            choices = ", ".join([*SCOPE_NAMES, FOLDER, f"{AGENT}:NAME"])
            raise UsageError(f"{name[:40]!r} is not a scope; choose from {choices}")
        if self.project.checkout:
            raise UserError(f"{SHARED} is unavailable: .agents/memory links out of the checkout")
        raise UserError(f"{SHARED} needs a git repository; run git init, or use {PERSONAL}")

    def index(self, scope: Scope) -> Index:
        if scope.key not in self._indexes:
            self._indexes[scope.key] = Index(scope, self.caller.deadline, self.project.is_on)
        return self._indexes[scope.key]

    def hook_indexes(self) -> list[Index]:
        """As a hook reads them. A scope that has no folder yet is not worth an empty index."""
        indexes = [self.index(scope) for scope in self.scopes if os.path.isdir(scope.directory)]
        skip_large_scans([index for index in indexes if not index.is_refreshed])
        return indexes

    @property
    def freshness(self) -> Freshness:
        if self._freshness is None:
            from muse_memory.workspace.staleness import Freshness

            self._freshness = Freshness(self)
        return self._freshness

    @property
    def disputed(self) -> set[str]:
        """The topics that the user has spoken against, while that waits for review."""
        if self._disputed is None:
            waiting = (
                p
                for scope in self.scopes
                for p in queue.proposals(scope)
                if p.expires > time.time()
            )
            self._disputed = {p.contradicts for p in waiting if p.source == "prompt"}
        return self._disputed

    def opposite_of(self, ref: str) -> str:
        """The topic or instruction file that was found to say the opposite; empty if there is none."""
        if self._opposed is None:
            pairs = opposed.pairs_in(opposed.load(self.project.id, self.root))
            sides = [(pair.one, pair.other) for pair in pairs if not pair.is_allowed]
            waiting = (entry for scope in self.scopes for entry in queue.entries(scope))
            sides += [
                (entry.scope.ref(entry.filed), entry.contradicts)
                for entry in waiting
                if isinstance(entry, queue.SyncConflict)
            ]
            self._opposed = {**dict(sides), **{other: one for one, other in sides}}
        other = self._opposed.get(ref, "")
        return other if other and self.has(other) else ""

    def has(self, ref: str) -> bool:
        """Whether this topic is live, or this instruction file, written ./PATH, is there."""
        name, _, path = ref.partition("/")
        if name == ".":
            return os.path.exists(os.path.join(self.root, path))
        return any(scope.stamp(path) for scope in self.all_scopes if scope.name == name)

    def staleness(self, scope: Scope, card: Card) -> str:
        """Why the topic is out of date; empty if nothing says that it is."""
        return (
            self.freshness.in_brief(scope, card.anchors, card.anchored_in) if card.anchors else ""
        )


def _note_format() -> int:
    """The store's format, marking a new store with ours."""
    try:
        found = locations.stored_format()
        if found <= locations.FORMAT and not is_dry_run():
            if not found:
                locations.mark_format()
            locations.note_config_location()
    except OSError:
        return locations.FORMAT  # reading works on a read-only store
    return found


def personal_scope(project_id: str, directory: str, native: str = "") -> Scope:
    return Scope(PERSONAL, directory, f"{project_id}/personal", native)


def project_scopes(project: Project) -> list[Scope]:
    # Muse's read_memory knows only the directories of the place where Muse was started.
    at_root = project.start == project.root
    native = "personal_project" if at_root else ""
    scopes = []
    if link := project.record.get("link"):
        scopes.append(personal_scope(link["id"], link["topics"]))
    if not link or os.path.isdir(project.topics):  # Muse goes on writing there after a link
        scopes.append(personal_scope(project.id, project.topics, native))
    if not at_root and os.path.isdir(own := locations.project_topics(project.start)):
        key = f"{project.id}/personal-{files.fingerprint(project.start)}"
        scopes.append(Scope(PERSONAL, own, key, "personal_project"))
    if checkout := project.checkout:
        shared = os.path.realpath(os.path.join(checkout.root, ".agents", "memory"))
        inside = shared.startswith(os.path.join(checkout.root, ""))
        if inside and ".git" not in shared[len(checkout.root) :].split(os.sep):
            worktree = (
                "" if checkout.root == project.root else f"-{files.fingerprint(checkout.root)}"
            )
            native = "project" if project.start == checkout.root else ""
            scopes.append(Scope(SHARED, shared, f"{project.id}/shared{worktree}", native))
    return scopes


def _superprojects_scopes(project: Project) -> list[Scope]:
    """A submodule has a memory of its own, and sees that of the repositories around it."""
    checkout = project.checkout and git.superproject(project.checkout)
    if not checkout:
        return []
    outer = Project(checkout.root, read_only=True)
    config = Config()
    config.layer(os.path.join(checkout.root, ".muse", "memory.json"), trusted=False)
    config.layer(locations.state_path("scopes", outer.id, "config.json"), trusted=True)
    scopes = project_scopes(outer) if config["enabled"] else []
    # Without pointers: Muse was not started there.
    return [*(Scope(s.name, s.directory, s.key) for s in scopes), *_superprojects_scopes(outer)]
