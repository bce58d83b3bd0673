"""What an index holds about a topic. All of it is redacted, so it can be shown as it is."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PASSAGE_BREAK = "\n"


class Card:
    """A topic's metadata, enough to list, sweep or introduce it without opening the file."""

    path: str
    name: str
    stamp: int
    archived: bool
    title: str
    summary: str  # the description, or else the opening
    whole: bool  # the summary is all that the topic says
    kind: str
    key: str
    tags: list[str]
    importance: int
    source: str
    pinned: bool
    automatic: bool
    standing: bool  # belongs in the opening digest
    updated: float
    expires: float
    statements: int
    chars: int
    problem: str  # why the file cannot be used as it is, if so

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields

    def is_expired(self, now: float) -> bool:
        return 0 < self.expires < now and not self.pinned


class Entry:
    """A card and what can be searched. `terms` and `text` have a line for each passage."""

    def __init__(self, card: Card, head: str, terms: str, text: str) -> None:
        self.card = card
        self.head = head
        self.terms = terms
        self.text = text

    @property
    def length(self) -> int:
        return self.head.count(" ") + self.terms.count(" ") + 2
