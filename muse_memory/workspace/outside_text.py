"""Whether the calling session has read the web, so that such text cannot become a rule unreviewed."""

from __future__ import annotations

from muse_memory.extract.statements import kind_of
from muse_memory.search.entry import RULE_KINDS
from muse_memory.store import conversations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from muse_memory.store.topic import Topic


def is_instruction(fields: Mapping[str, Any]) -> bool:
    """Whether later sessions would be told to follow a topic that is saved with these fields."""
    tags, importance = fields.get("tags") or (), fields.get("importance") or 0
    if not (isinstance(tags, (list, tuple)) and isinstance(importance, int)):
        return True  # sent as text, which the server may read as a rule
    kinds = (fields.get("kind"), kind_of(str(fields.get("text", ""))), *tags)
    is_rule = any(str(kind).strip().lower() in RULE_KINDS for kind in kinds)
    return is_rule or importance == 5 or any(map(fields.get, ("pinned", "key", "guard")))


def instructs(topic: Topic) -> bool:
    marks = {"pinned": topic.pinned, "importance": topic.importance, "guard": topic.items("guard")}
    return is_instruction({"kind": topic.kind, **marks})


def was_read(project_id: str) -> bool:
    return any(each.read_outside for each in conversations.attending(project_id))
