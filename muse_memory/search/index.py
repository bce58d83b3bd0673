"""A scope's index: disposable, in step with the files, and in memory when SQLite cannot serve."""

from __future__ import annotations

import os
import time

from muse_memory.search.entry import Card, Entry
from muse_memory.store import files
from muse_memory.store.listing import are_unchanged, folder_stamps, signature_of
from muse_memory.store.scope import ARCHIVE, LIVE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    from muse_memory.search.memory_index import MemoryIndex
    from muse_memory.search.sqlite_index import SqliteIndex
    from muse_memory.store.scope import Scope

    Result = TypeVar("Result")
    Backend = SqliteIndex | MemoryIndex

BATCH = 500
ALWAYS_LISTED = 2000


class Index:
    """Follows the files when first asked, for as long as `deadline` (monotonic) allows."""

    def __init__(self, scope: Scope, deadline: float, is_on: Callable[[str], bool]) -> None:
        self.scope = scope
        self._is_on = is_on
        self.deadline = deadline
        self._has_followed = False
        self.stale = 0  # how many files the index has yet to take in
        self.fallback = ""  # why SQLite is not in use, if it is not
        self._backend: Backend | None = None
        self._is_on_disk = False
        self._rebuilt = False
        self._skips_scan = False

    def skip_scan(self) -> Index:
        """For a hook that the user waits on: in a large scope, check only the files it serves."""
        self._skips_scan |= not self._has_followed
        return self

    def shows(self, card: Card) -> bool:
        """Whether it may be told here. Another branch's work note may not."""
        return not card.branch or self._is_on(card.branch)

    def cards(self, *, archived: bool = False) -> list[Card]:
        return self._ask(lambda backend: backend.cards(archived=archived))

    @property
    def signature(self) -> int:
        """Of the files that it has taken in."""
        return self._ask(lambda backend: backend.totals())[-1]

    def counts(self) -> tuple[int, int]:
        """How many topics are live, and how many are archived."""
        archived = self._ask(lambda backend: backend.archive_size())
        return self.totals()[0] - archived, archived

    def heaviest(self, limit: int) -> list[Card]:
        return self._ask(lambda backend: backend.heaviest(limit, time.time()))

    def sweepable(self) -> list[Card]:
        return self._ask(lambda backend: backend.sweepable())

    def keyed(self) -> list[Card]:
        return self._ask(lambda backend: backend.keyed())

    def standing(self) -> list[Card]:
        return self._current(lambda backend: backend.standing(), lambda card: card)

    def facts(self) -> list[Card]:
        return self._current(lambda backend: backend.facts(), lambda card: card)

    def latest_lessons(self, limit: int) -> list[Card]:
        return self._current(lambda backend: backend.latest_lessons(limit), lambda card: card)

    def about(self, names: list[str]) -> list[Entry]:
        """Live topics that have globs, or that mention a path ending in one of these names."""
        return self._current(lambda backend: backend.about(names), _card)

    def entry(self, path: str) -> Entry | None:
        return next(iter(self._current(lambda backend: backend.at(path), _card)), None)

    def totals(self) -> list[int]:
        """How many topics, heads and passages there are, archived ones included."""
        return self.sizes()[:3]

    def sizes(self) -> list[int]:
        """The totals, then how many terms there are in all the topics, heads and passages."""
        return self._ask(lambda backend: backend.totals())[:-1]

    def frequencies(self, terms: list[str]) -> dict[str, list[int]]:
        """For each term that occurs: in how many topics, heads and passages."""
        return self._ask(lambda backend: backend.frequencies(terms))

    def candidates(self, terms: list[str], limit: int, *, archived: bool = False) -> list[Entry]:
        """The entries most likely to match, for `rank` to score."""
        if not (terms := list(dict.fromkeys(terms))):
            return []
        return self._current(lambda backend: backend.candidates(terms, limit, archived), _card)

    def _current(
        self, question: Callable[[Backend], list[Result]], card_of: Callable[[Result], Card]
    ) -> list[Result]:
        """Never an answer from a file that has changed."""
        found = self._ask(question)
        if not (self._skips_scan or self.stale):
            return found
        cards = map(card_of, found)
        fresh = [f for f, card in zip(found, cards) if self.scope.stamp(card.path) == card.stamp]
        if len(fresh) == len(found) or not self._skips_scan:
            return fresh
        self.refresh()
        return self._current(question, card_of)

    def refresh(self) -> None:
        """Take in whatever has changed on disk."""
        self._has_followed = self._skips_scan = False
        self._ask(lambda _: None)

    def spot_check(self) -> None:
        """After a turn. Looking at every file of a large scope would be most of what Stop costs.

        Its folders' times show a file that was added, removed or replaced. One that was rewritten
        in place is found when it is a hit, or else within a few turns, as a share is checked in each.
        """
        if self.skip_scan().totals()[0] <= ALWAYS_LISTED or not self._skips_scan:
            return
        marker, top = os.path.join(self.scope.state, "checked.json"), self.scope.directory
        last = files.read_json(marker, folders=dict, next=int)
        folders, start = last.get("folders", {}), last.get("next", 0) % self.totals()[0]
        share = self._ask(lambda backend: backend.stamps(start, ALWAYS_LISTED))
        if not (folders and are_unchanged(top, {**folders, **share})):
            folders = folder_stamps(top)
            self.refresh()
        files.write_json(
            marker, {"folders": folders, "next": (start + len(share)) % max(1, self.totals()[0])}
        )

    def catch_up(self) -> None:
        """Before a write. Other writers keep the index on disk current, so one listing will do."""
        if self._skips_scan or self.stale or not self._is_on_disk:
            self.refresh()

    def take_in(self, paths: list[str]) -> None:
        """After a write, which knows the files that it changed."""
        if len(paths) > BATCH or self.stale or not (self._has_followed and self._is_on_disk):
            self.refresh()
            return
        stamps = {path: stamp for path in paths if (stamp := self.scope.stamp(path)) is not None}
        entries = self._read(list(stamps), stamps)
        gone = set(paths) - set(stamps)
        self._ask(lambda backend: backend.update(entries, gone, backend.is_complete()))
        self.stale = len(stamps) - len(entries)

    def rebuild(self) -> None:
        """Start afresh, leaving no trace of text that has been deleted."""
        from muse_memory.search.sqlite_index import delete

        self._ask(lambda backend: backend.erase())
        self.close()
        delete(self.scope)
        self.refresh()

    def close(self) -> None:
        if self._backend:
            self._backend.close()
        self._backend, self._has_followed = None, False

    def _ask(self, question: Callable[[Backend], Result]) -> Result:
        while True:
            try:
                if self._backend is None:
                    self._backend = self._open()
                if not self._has_followed:
                    self._refresh(self._backend)
                return question(self._backend)
            except Exception as error:
                if self.fallback:
                    raise
                self._recover(error)

    def _open(self) -> Backend:
        self._is_on_disk = not self.fallback and os.path.isdir(self.scope.directory)
        if not self._is_on_disk:
            from muse_memory.search.memory_index import MemoryIndex

            return MemoryIndex()
        from muse_memory.search.sqlite_index import SqliteIndex

        return SqliteIndex(self.scope)

    def _recover(self, error: Exception) -> None:
        """A damaged index is rebuilt, once. Whatever else goes wrong, memory takes over."""
        self.close()
        unavailable = isinstance(error, (OSError, ImportError))
        if self._rebuilt or unavailable or any(why in str(error) for why in ("locked", "fts5")):
            self.fallback = str(error) or type(error).__name__
            return
        from muse_memory.search.sqlite_index import delete

        self._rebuilt = True
        delete(self.scope)

    def _refresh(self, backend: Backend) -> None:
        is_complete = backend.is_complete()
        if not (self._skips_scan and is_complete and backend.totals()[0] > ALWAYS_LISTED):
            self._skips_scan, self.stale = False, 0
            listing = self.scope.listing(LIVE, ARCHIVE)
            if not is_complete or signature_of(listing) != backend.totals()[-1]:
                self._follow(backend, listing)
        self._has_followed = True

    def _follow(self, backend: Backend, listing: dict[str, int]) -> None:
        known = backend.stamps()
        changed = [path for path, stamp in listing.items() if known.get(path) != stamp]
        gone: Iterable[str] = known.keys() - listing.keys()
        if len(changed) > BATCH and self.deadline < float("inf"):  # time may not allow them all
            from muse_memory.search.topic_entry import may_stand

            changed.sort(key=lambda path: not may_stand(self.scope, path))
        while True:
            entries = self._read(changed[:BATCH], listing)
            changed = changed[len(entries) :]
            backend.update(entries, gone, not changed)
            gone = ()
            if not changed or time.monotonic() > self.deadline:
                break
        self.stale = len(changed)

    def _read(self, paths: list[str], listing: dict[str, int]) -> list[Entry]:
        entries = []
        for path in paths:
            from muse_memory.search.topic_entry import read_entry

            entries.append(read_entry(self.scope, path, listing[path]))
            if time.monotonic() > self.deadline:
                break
        return entries


def _card(entry: Entry) -> Card:
    return entry.card
