"""`Workspace`: the scopes that one directory can see, and its config. Opening it changes no topic."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property

from muse_memory import hosts
from muse_memory.config import AGENT, FOLDER, GLOBAL, PERSONAL, SCOPE_NAMES, SHARED, Config
from muse_memory.dry_run import is_dry_run
from muse_memory.errors import UsageError, UserError
from muse_memory.search.index import Index, skip_large_scans
from muse_memory.store import database, files, formats, git, locations, queue
from muse_memory.store.project import Project
from muse_memory.store.project_state import settings_path
from muse_memory.store.scope import Scope, folders_above, notebook_scope, notebooks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from muse_memory.search.entry import Card
    from muse_memory.store.change import Change
    from muse_memory.workspace.staleness import Freshness

BY_USER, BY_AGENT, BY_HOOK, BY_SYNC = "user", "agent", "hook", "sync"
# Which scopes to list.
IN_USE = 0  # those that are searched and told
WRITTEN = 1  # of those, the one for each name that is written to
BROWSED = 2  # also the notebooks: what is checked, exported and browsed
KNOWN = 3  # also those that the settings leave out
ELSEWHERE = 4  # the personal ones of other projects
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
        on_progress: Callable[[str, int, int], object] = lambda label, done, total: None,
    ) -> None:
        self.actor, self.host, self.session = actor, host, session
        self.is_agent, self.is_hook = actor == BY_AGENT, actor == BY_HOOK
        self.wants_pointers = wants_pointers and (not host or hosts.named(host).follows_pointers)
        self.deadline = deadline  # monotonic; bounds indexing, reading transcripts and sweeping
        self.lock_timeout = lock_timeout
        self.is_thorough = True  # in looking for topics that were edited in place
        self.on_progress = on_progress  # of long work: what it is, how much is done, of how much

        self.on_change = on_change  # called with each Change to a topic or the queue


class Workspace:
    """Use as a context manager. `only` names the scopes to use, in place of the configured ones."""

    def __init__(self, start: str, caller: Caller, only: list[str] | None = None) -> None:
        if not os.path.isdir(start):
            raise UserError(f"{start} is not a directory")
        self.caller = caller
        self.newer_format = formats.is_newer(caller.lock_timeout)
        self.project = Project(os.path.realpath(start), read_only=self.is_read_only)
        self.root = self.project.working_root
        self.project_config, self.private_config = _config_files(self.project)
        self.config = Config(locations.user_config(), self.project_config, self.private_config)
        if self.config.off_in and not self.is_read_only:
            from muse_memory.store.off_periods import note_off

            note_off(self.config, self.project.id)
        self._known = [
            Scope(GLOBAL, locations.global_topics(), "global", "personal"),
            *folders_above(self.project.root),
            *project_scopes(self.project),
            *_superprojects_scopes(self.project),
            *notebooks(),
        ]
        # A folder's memory goes with the global one. A notebook is used only when it is named.
        configured = self.config["scopes"]
        wanted = only or ([*configured, FOLDER] if GLOBAL in configured else configured)
        named = [s for name in wanted if name.startswith(AGENT) for s in self._named(name)]
        self._in_use = [s for s in self._known if s.name in wanted or s in named]
        self._lent = [scope for scope in self._from_other_worktrees() if scope.name in wanted]
        self._unnamed = [] if only else self._named(AGENT)
        self._indexes: dict[str, Index] = {}
        self.bookkeeping: list[list[object]] = []  # statements that wait for one commit, at the end

    def _from_other_worktrees(self) -> list[Scope]:
        checkout = self.project.checkout
        if not (checkout and os.path.isdir(os.path.join(checkout.common, "worktrees"))):
            return []
        from muse_memory.store import lent

        return lent.scopes(self.project.id, self.root, read_only=self.is_read_only)

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *_: object) -> None:
        database.write_if_possible(self.bookkeeping)
        for index in self._indexes.values():
            index.close()

    @property
    def keeps_log(self) -> bool:
        return bool(self.config["capture_enabled"] and self.config["session_log_days"])

    @property
    def is_read_only(self) -> bool:
        return self.newer_format or is_dry_run()

    @property
    def can_keep_state(self) -> bool:
        return not self.newer_format and files.can_write(locations.state_path())

    def require_writable(self) -> None:
        if self.newer_format:
            raise UserError(NEWER_FORMAT)

    def scope(self, name: str | None = None) -> Scope:
        """The scope that a write under this name goes to; by default, the configured one."""
        name = name or self.config["default_scope"]
        return self._named(f"{name}:" if name == AGENT else name)[0]

    def scopes(self, which: int | str | None = IN_USE) -> list[Scope]:
        """One of the groups above, or those with a name."""
        if not which:
            return [*self._in_use, *self._lent]
        if isinstance(which, str):
            return [*self._named(which), *(scope for scope in self._lent if scope.name == which)]
        if which == WRITTEN:
            return list({scope.name: scope for scope in reversed(self._in_use)}.values())[::-1]
        if which == BROWSED:
            return [*self._in_use, *self._unnamed]
        return self._known if which == KNOWN else self._elsewhere

    def keep_only(self, scopes: list[Scope]) -> None:
        self._in_use = self._known = scopes
        self._lent = []

    def _named(self, name: str) -> list[Scope]:
        if name == AGENT:
            return [scope for scope in self._known if scope.name.startswith(AGENT)]
        if name.startswith(f"{AGENT}:"):
            notebook = notebook_scope(name.partition(":")[2])
            name = notebook.name
            if all(scope.name != name for scope in self._known):
                self._known.append(notebook)
        if named := [scope for scope in self._known if scope.name == name]:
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

    @cached_property
    def _elsewhere(self) -> list[Scope]:
        from muse_memory.store import registry

        ours = {scope.key for scope in self._known}
        found = (personal_scope(record.id, record.topics) for record in registry.present())
        return [
            scope for scope in found if scope.key not in ours and os.path.isdir(scope.directory)
        ]

    def index(self, scope: Scope) -> Index:
        if scope.key not in self._indexes:
            self._indexes[scope.key] = Index(scope, self.caller.deadline, self.project.is_on)
            self._indexes[scope.key].on_progress = self.caller.on_progress
        return self._indexes[scope.key]

    def hook_indexes(self) -> list[Index]:
        """As a hook reads them. A scope that has no folder yet is not worth an empty index."""
        indexes = [self.index(scope) for scope in self.scopes() if os.path.isdir(scope.directory)]
        waiting = [index for index in indexes if not index.is_refreshed]
        skip_large_scans(waiting, is_thorough=self.caller.is_thorough)
        return indexes

    @cached_property
    def freshness(self) -> Freshness:
        from muse_memory.workspace.staleness import Freshness

        return Freshness(
            self.project, self._known, self.caller.deadline, in_hook=self.caller.is_hook
        )

    def queued(self, *, settled: bool = False) -> list[queue.QueueEntry]:
        found = (e for scope in self.scopes() for e in queue.entries(scope, settled=settled))
        return [entry for entry in found if entry.project in ("", self.project.id)]

    @cached_property
    def _conflicts(self) -> list[queue.Conflict]:
        """Those that are in force. Of two about the same pair, an open one comes last."""
        settled = [entry for entry in self.queued(settled=True) if entry.source == queue.CONFLICT]
        found = [e for e in (*settled, *self.queued()) if isinstance(e, queue.Conflict)]
        standing = (e for e in found if not e.is_dormant and e.winner != queue.BOTH)
        return [conflict for conflict in standing if all(map(self.has, conflict.sides))]

    def conflicts_of(self, ref: str) -> dict[str, str]:
        """Each topic or instruction file that says the opposite, with the side that the user chose."""
        ours = (conflict for conflict in self._conflicts if ref in conflict.sides)
        return {side: each.winner for each in ours for side in each.sides if side != ref}

    def is_overruled(self, ref: str, statement: str = "") -> bool:
        """Whether the user chose against this topic or ./FILE or, if given, this statement of it."""
        return any(
            side == ref and (not statement or mark == queue.id_of(statement))
            for conflict in self._conflicts
            for side, mark in zip(conflict.sides, (conflict.said, conflict.contradicted))
            if conflict.winner not in ("", ref)
        )

    def has(self, ref: str) -> bool:
        """Whether this topic is live, or this instruction file, written ./PATH, is there."""
        if ref.startswith("./"):
            return os.path.exists(os.path.join(self.root, ref))
        return bool(self.place_of(ref, (*self._known, *self._lent)))

    def place_of(self, ref: str, among: Iterable[Scope] = ()) -> tuple[Scope, str] | None:
        """The scope and the path of the topic with this exact REF. By default, among those in use."""
        name, _, path = ref.partition("/")
        scopes = (scope for scope in among or self.scopes() if scope.name == name)
        return next(((scope, path) for scope in scopes if scope.stamp(path)), None)

    def staleness(self, scope: Scope, card: Card) -> str:
        """Why the topic is out of date; empty if nothing says that it is."""
        anchors = card.anchors
        return self.freshness.in_brief(scope, anchors, card.anchored_in) if anchors else ""


def _config_files(project: Project) -> tuple[str, str]:
    """The repository's settings, and the user's for this one project, which lie outside it."""
    private = settings_path(project.id)
    return os.path.join(project.working_root, ".muse", "memory.json"), private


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
            is_main = checkout.root == project.root
            worktree = "" if is_main else f"-{files.fingerprint(checkout.root)}"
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
