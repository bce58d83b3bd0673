"""Who is using the memory. Only the user may approve what came from outside."""

from __future__ import annotations

from muse_memory import hosts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from muse_memory.store.change import Change

BY_USER, BY_AGENT, BY_HOOK, BY_SYNC = "user", "agent", "hook", "sync"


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
        self.wants_pointers = wants_pointers and (not host or hosts.named(host).follows_pointers)
        self.deadline = deadline  # monotonic; bounds indexing, reading transcripts and sweeping
        self.lock_timeout = lock_timeout
        self.on_change = on_change  # called with each Change that wrote something
