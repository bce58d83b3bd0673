"""Leaving out what the host loads itself: an imported rule's original, and its own memory."""

from __future__ import annotations

import os

from muse_memory import hosts
from muse_memory.errors import UserError
from muse_memory.search.entry import HOSTS_OWN
from muse_memory.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.recall.candidates import Candidate
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Shown


def not_loaded(ws: Workspace, candidates: list[Candidate], shown: Shown) -> list[Candidate]:
    """Without the rules that the host loads, which are marked as shown. An edited copy stays."""
    imported = [c for c in candidates if c.card.is_rule and c.card.source == "markdown"]
    originals = _originals(ws) if imported and ws.caller.host in hosts.NAMES else []
    loaded = set()
    for candidate in imported:
        if originals and _gist(candidate.scope.locate(candidate.card.path)) in originals:
            candidate.mark(shown)
            loaded.add(candidate)
    return [candidate for candidate in candidates if candidate not in loaded]


def told_once(ws: Workspace, candidates: list[Candidate], shown: Shown) -> list[Candidate]:
    """Without those that the host's own memory or another of them tells. They are marked as shown."""
    path = hosts.named(ws.caller.host).own_memory(ws.project.root) if candidates else ""
    is_followed = any(each.card.source == HOSTS_OWN for each in candidates)
    if not (is_followed or os.path.isfile(path)):
        return candidates
    from muse_memory.recall.twins import said_elsewhere

    again = said_elsewhere(candidates, files.text_of(path))
    for candidate in again:
        candidate.mark(shown)
    return [candidate for candidate in candidates if candidate not in again]


def _originals(ws: Workspace) -> list[list[list[str]]]:
    from muse_memory.hosts.instructions import MOST_FILES, folders_down_to

    host = hosts.named(ws.caller.host)
    folders = folders_down_to(ws.root, ws.project.start)
    paths = [*host.project_instructions(folders), *host.user_instructions(folders)][:MOST_FILES]
    return [gist for path in paths if os.path.isfile(path) and (gist := _gist(path))]


def _gist(path: str) -> list[list[str]]:
    """What a file says, and of which files. Empty if it cannot be read."""
    from muse_memory.store.scope import LARGEST_TOPIC
    from muse_memory.store.topic import Topic

    try:
        topic = Topic("", files.read_bytes(path, LARGEST_TOPIC) or b"")
        return [topic.statements(), topic.items("paths")]
    except (OSError, UserError):
        return []
