"""The same index, built in memory for one run: for no FTS5, or a store that cannot be written."""

from __future__ import annotations

import math

from muse_memory.recall.entry import PASSAGE_BREAK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from muse_memory.recall.entry import Card, Entry


class MemoryIndex:
    def __init__(self) -> None:
        self.erase()

    def erase(self) -> None:
        self._entries: dict[str, tuple[Entry, set[str]]] = {}
        self._signature = ""

    def close(self) -> None:
        self.erase()

    def signature(self) -> str:
        return self._signature

    def stamps(self) -> dict[str, int]:
        return {path: entry.card.stamp for path, (entry, _) in self._entries.items()}

    def update(self, entries: list[Entry], gone: Iterable[str], signature: str) -> None:
        for path in gone:
            del self._entries[path]
        for entry in entries:
            self._entries[entry.card.path] = (entry, {*entry.head.split(), *entry.terms.split()})
        self._signature = signature

    def cards(self, *, archived: bool) -> list[Card]:
        return [
            entry.card for entry, _ in self._entries.values() if entry.card.archived == archived
        ]

    def standing(self) -> list[Card]:
        return [card for card in self.cards(archived=False) if card.standing]

    def entry(self, path: str) -> Entry | None:
        return self._entries[path][0] if path in self._entries else None

    def totals(self) -> tuple[int, int, int]:
        entries = [entry for entry, _ in self._entries.values()]
        passages = sum(entry.terms.count(PASSAGE_BREAK) + 1 for entry in entries)
        return len(entries), sum(entry.length for entry in entries), passages

    def frequencies(self, terms: list[str]) -> dict[str, int]:
        counts = {term: sum(term in known for _, known in self._entries.values()) for term in terms}
        return {term: count for term, count in counts.items() if count}

    def candidates(self, terms: list[str], limit: int, archived: bool) -> list[Entry]:
        size = len(self._entries)
        rarity = {term: math.log(1 + size / n) for term, n in self.frequencies(terms).items()}

        def promise(entry: Entry, known: set[str]) -> float:
            shared, head = known.intersection(rarity), set(entry.head.split())
            return sum(rarity[term] * (1 + (term in head)) for term in shared)

        scored = [
            (promise(entry, known), entry)
            for entry, known in self._entries.values()
            if archived or not entry.card.archived
        ]
        scored.sort(key=lambda pair: -pair[0])
        return [entry for score, entry in scored[:limit] if score]
