"""Guards for a rule whose file is not ours to change, kept in a personal topic that quotes the rule.

Such a topic is never told, and guards only while some rule in force has its very words.
"""

from __future__ import annotations

from muse_memory.guards.sources import in_force
from muse_memory.search.entry import GUARD
from muse_memory.store.files import mark_of
from muse_memory.store.topic import REFLECTION, new_topic
from muse_memory.workspace.scopes import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.store.change import Change
    from muse_memory.store.scope import Scope


def by_wording(ws: Workspace) -> dict[str, list[str]]:
    """The guards, by the mark of the rule that they are for."""
    scopes = (scope for scope in ws.scopes() if not scope.shared)
    cards = ((scope, card) for scope in scopes for card in ws.index(scope).labelled(GUARD))
    topics = filter(None, (in_force(*each) for each in cards))
    return {mark_of(topic.body): topic.items("guard") for topic in topics}


def put(change: Change, scope: Scope, wording: str, guards: list[str]) -> str:
    """Returns its path. With no guards, an earlier answer is taken back."""
    path = f"{GUARD}s/{mark_of(wording)[-8:]}.md"
    if guards:
        title = f"Guard: {guards[0].partition(': ')[2][:60]}"
        fields = {"title": title, "kind": GUARD, "guard": guards, "source": REFLECTION}
        change.put(scope, path, new_topic(path, f"{wording}\n", **fields))
    elif change.exists(scope, path):
        change.remove(scope, path)
    return path
