"""`Workspace`: the scopes that one directory can see, and its config. Opening it changes no topic."""

from __future__ import annotations

import os
from functools import cached_property

from muse_memory import hosts
from muse_memory.config import AGENT, FOLDER, GLOBAL, PERSONAL, SCOPE_NAMES, SHARED, Config
from muse_memory.dry_run import is_dry_run
from muse_memory.errors import UsageError, UserError
from muse_memory.search.index import Index, skip_large_scans
from muse_memory.store import files, git, locations, queue
from muse_memory.store.project import Project
from muse_memory.store.project_state import OppositeRules, path_in
from muse_memory.store.scope import Scope, folders_above, notebook_scope, notebooks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from muse_memory.search.entry import Card
    from muse_memory.store.change import Change
    from muse_memory.workspace.staleness import Freshness

BY_USER, BY_AGENT, BY_HOOK, BY_SYNC = "user", "agent", "hook", "sync"
NEWER_FORMAT = "a newer muse-memory wrote this store, so this one only reads it; upgrade the plugin"


class Caller:
    def __init__(
        self,
        actor: str,
        host: str = "",
        *,
        session: str = "",
        wants_pointers: bool = True,
        deadline: float = float("inf"),
        lock_timeout: float = 30,
        on_change: Callable[[Change], object] = lambda change: None,
    ) -> None:
        self.actor, self.host, self.session = actor, host, session
        self.is_agent, self.is_hook = actor == BY_AGENT, actor == BY_HOOK
        self.wants_pointers = wants_pointers and (not host or hosts.named(host).follows_pointers)
        self.deadline = deadline  # monotonic; bounds indexing, reading transcripts and sweeping
        self.lock_timeout = lock_timeout
        self.on_change = on_change  # called with each Change that wrote something


class Workspace:
    """Use as a context manager. `only` names the scopes to use, in place of the configured ones."""

    def __init__(self, start: str, caller: Caller, only: list[str] | None = None) -> None:
        if not os.path.isdir(start):
            raise UserError(f"{start} is not a directory")
        self.caller = caller
        self.newer_format = _note_format() > locations.FORMAT
        self.project = Project(os.path.realpath(start), read_only=self.is_read_only)
        self.root = self.project.working_root
        self.project_config, self.private_config = _config_files(self.project)
        self.config = Config(locations.user_config(), self.project_config, self.private_config)
        if self.config.off_in and not self.is_read_only:
            from muse_memory.workspace.off_periods import note_off

            note_off(self)
        self.all_scopes = [
            Scope(GLOBAL, locations.global_topics(), "global", "personal"),
            *folders_above(self.project.root),
            *project_scopes(self.project),
            *_superprojects_scopes(self.project),
            *notebooks(),
        ]
        # A folder's memory goes with the global one. A notebook is used only when it is named.
        configured = self.config["scopes"]
        wanted = only or ([*configured, FOLDER] if GLOBAL in configured else configured)
        named = [s for name in wanted if name.startswith(AGENT) for s in self.scopes_named(name)]
        self.scopes = [s for s in self.all_scopes if s.name in wanted or s in named]
        unnamed = [] if only else self.scopes_named(AGENT)
        self.every_scope = [*self.scopes, *unnamed]  # what is checked, exported and browsed
        self._indexes: dict[str, Index] = {}

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *_: object) -> None:
        for index in self._indexes.values():
            index.close()

    @property
    def keeps_log(self) -> bool:
        return bool(self.config["capture_enabled"] and self.config["session_log_days"])

    @property
    def is_read_only(self) -> bool:
        return self.newer_format or is_dry_run()

    def require_writable(self) -> None:
        if self.newer_format:
            raise UserError(NEWER_FORMAT)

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
            notebook = notebook_scope(name.partition(":")[2])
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

    @cached_property
    def freshness(self) -> Freshness:
        from muse_memory.workspace.staleness import Freshness

        return Freshness(self)

    @cached_property
    def _queued(self) -> list[queue.QueueEntry]:
        return [entry for scope in self.scopes for entry in queue.entries(scope)]

    @cached_property
    def _opposites(self) -> dict[str, str]:
        pairs = OppositeRules(self.project.id, self.root).pairs
        sides = [(pair.one, pair.other) for pair in pairs if not pair.is_allowed]
        conflicts = (entry for entry in self._queued if isinstance(entry, queue.SyncConflict))
        sides += [(entry.scope.ref(entry.filed), entry.contradicts) for entry in conflicts]
        return {**dict(sides), **{other: one for one, other in sides}}

    def opposite_of(self, ref: str) -> str:
        """The topic or instruction file that was found to say the opposite; empty if there is none."""
        other = self._opposites.get(ref, "")
        return other if other and self.has(other) else ""

    def has(self, ref: str) -> bool:
        """Whether this topic is live, or this instruction file, written ./PATH, is there."""
        name, _, path = ref.partition("/")
        if name == ".":
            return os.path.exists(os.path.join(self.root, path))
        return any(scope.stamp(path) for scope in self.all_scopes if scope.name == name)

    def staleness(self, scope: Scope, card: Card) -> str:
        """Why the topic is out of date; empty if nothing says that it is."""
        anchors = card.anchors
        return self.freshness.in_brief(scope, anchors, card.anchored_in) if anchors else ""


def _config_files(project: Project) -> tuple[str, str]:
    """The repository's settings, and the user's for this one project, which lie outside it."""
    private = path_in(project.id, "config.json")
    return os.path.join(project.working_root, ".muse", "memory.json"), private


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
    if link := project.record.link:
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
    scopes = project_scopes(outer) if Config("", *_config_files(outer))["enabled"] else []
    # Without pointers: Muse was not started there.
    return [*(Scope(s.name, s.directory, s.key) for s in scopes), *_superprojects_scopes(outer)]
