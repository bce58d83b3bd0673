"""A scope's search index: a cache of its files, in SQLite or, failing that, in RAM."""

from __future__ import annotations

import os
import time
from itertools import islice

from muse_memory.places import stamp_at
from muse_memory.search.entry import ARCHIVED, LIVE_TOPICS, Card, IndexEntry
from muse_memory.store.scope import ARCHIVE, LIVE, are_unchanged, folder_stamps, signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    from muse_memory.search.in_memory_index import InMemoryIndex
    from muse_memory.search.sqlite_index import SqliteIndex
    from muse_memory.store.scope import Scope

    Result = TypeVar("Result")
    Backend = SqliteIndex | InMemoryIndex

BATCH = 250
ALWAYS_LISTED = 2000  # up to this many topics in view, a prompt looks at every file
SMALL_SCOPE = 200  # and up to this many in a scope, any hook does


def skip_large_scans(indexes: list[Index], *, is_thorough: bool) -> None:
    """For a hook. Looking at every file of a large store would be most of what it costs.

    The times of a scope's folders show a file that was added, removed or replaced. One that was
    rewritten in place is noticed when it is about to be served, or else by the thorough hook of a
    turn: its prompt's or, in a very large store, its end's.
    """
    sizes = {index: index.size_before_refresh() for index in indexes}
    is_very_large = sum(sizes.values()) > ALWAYS_LISTED
    for index, size in sizes.items():
        index.skips_scan |= size > SMALL_SCOPE and (is_very_large or not is_thorough)
        index.owes_scan |= is_very_large


class Index:
    """Reads what has changed when first asked, for as long as `deadline` (monotonic) allows."""

    def __init__(self, scope: Scope, deadline: float, is_on: Callable[[str], bool]) -> None:
        self.scope, self.deadline, self._is_on = scope, deadline, is_on
        self.stale = 0  # how many files the index has yet to take in
        self.fallback = ""  # why SQLite is not in use, if it is not
        self.is_refreshed = self.skips_scan = self.owes_scan = False
        self._backend: Backend | None = None
        self._is_on_disk = self._was_rebuilt = False
        self._in_hand: dict[str, IndexEntry] = {}
        self.on_progress: Callable[[str, int, int], object] = lambda label, done, total: None

    def shows(self, card: Card, *, shelved: bool = False) -> bool:
        """Not another branch's work note, nor unless `shelved` an archived or expired topic."""
        is_live = not (card.archived or card.is_expired(time.time()))
        return (is_live or shelved) and (not card.branch or self._is_on(card.branch))

    def cards(self, *, archived: bool = False) -> list[Card]:
        label = ARCHIVED if archived else LIVE_TOPICS
        return self._query(lambda backend: list(backend.cards(label)))

    def cards_where(self, is_wanted: Callable[[Card], bool]) -> list[Card]:
        """Of the live topics. The others are never all in memory at once."""
        return self._query(lambda backend: list(filter(is_wanted, backend.cards(LIVE_TOPICS))))

    def labelled(self, label: str, limit: int | None = None) -> list[Card]:
        """The topics with one of `Card.labels`. With a limit: the highest that have not expired."""

        def question(backend: Backend) -> list[Card]:
            cards = (c for c in backend.cards(label) if not (limit and c.is_expired(time.time())))
            return list(islice(cards, limit))

        return self._query_fresh(question, lambda card: card)

    def entry(self, path: str) -> IndexEntry | None:
        return next(iter(self._query_fresh(lambda backend: backend.at(path), _card)), None)

    def candidates(
        self, terms: list[str], limit: int, *, archived: bool = False
    ) -> list[IndexEntry]:
        """The entries most likely to match, for `rank` to score."""
        if not (terms := list(dict.fromkeys(terms))):
            return []
        return self._query_fresh(lambda backend: backend.candidates(terms, limit, archived), _card)

    def frequencies(self, terms: list[str]) -> dict[str, list[int]]:
        """For each term that occurs: in how many topics, heads and passages."""
        return self._query(lambda backend: backend.frequencies(terms))

    def totals(self) -> list[int]:
        """As `Tally.totals`: first how many topics there are, archived ones included."""
        return self._query(lambda backend: backend.state()[1])

    @property
    def signature(self) -> int:
        """A checksum of the indexed files' paths and stamps."""
        return self.totals()[-1]

    def size_before_refresh(self) -> int:
        return self._query(lambda backend: backend.state()[1][0], refresh=False)

    def _query_fresh(
        self, question: Callable[[Backend], list[Result]], card_of: Callable[[Result], Card]
    ) -> list[Result]:
        """Like `_query`, but without results whose file has changed."""
        found = self._query(question)
        if not (self.skips_scan or self.stale):
            return found
        top = self.scope.directory
        fresh = [f for f in found if stamp_at(f"{top}/{card_of(f).path}") == card_of(f).stamp]
        if len(fresh) == len(found) or not self.skips_scan:
            return fresh
        self.refresh()
        return self._query_fresh(question, card_of)

    def refresh(self) -> None:
        """Take in whatever has changed on disk."""
        self.is_refreshed = self.skips_scan = False
        self._query(lambda _: None)

    def scan_if_skipped(self) -> None:
        """After a turn: find what was rewritten in place."""
        # The first question settles whether it is skipped.
        if self.totals() and self.skips_scan and self.owes_scan:
            self.refresh()

    def catch_up(self) -> None:
        """Before a write. Other writers keep the index on disk current, so one listing will do."""
        if self.skips_scan or self.stale or not self._is_on_disk:
            self.refresh()

    def take_in(self, paths: list[str]) -> None:
        """After a write, which knows the files that it changed."""
        if len(paths) > BATCH or self.stale or not (self.is_refreshed and self._is_on_disk):
            self.refresh()
            return
        stamps = {path: stamp for path in paths if (stamp := self.scope.stamp(path)) is not None}
        entries, gone = self._read(list(stamps), stamps), set(paths) - set(stamps)
        self._query(lambda backend: backend.update(entries, gone, backend.state()[0]))
        self.stale = len(stamps) - len(entries)

    def rebuild(self) -> None:
        """Start afresh, leaving no trace of text that has been deleted."""
        self._query(lambda backend: backend.erase(), refresh=False)
        self._delete()
        self.refresh()

    def hold_entries(self) -> None:
        """Before its file is deleted, so that the next one need not read the unchanged topics."""

        def every(backend: Backend) -> list[IndexEntry]:
            return [entry for path in backend.stamps() for entry in backend.at(path)]

        self._in_hand = {entry.card.path: entry for entry in self._query(every, refresh=False)}

    def close(self) -> None:
        if self._backend:
            self._backend.close()
        self._backend, self.is_refreshed = None, False

    def _delete(self) -> None:
        from muse_memory.search.sqlite_index import delete

        self.close()
        delete(self.scope)

    def _query(self, question: Callable[[Backend], Result], *, refresh: bool = True) -> Result:
        """Rebuild a damaged index once. On any other error, fall back to an in-memory index."""
        while True:
            try:
                self._backend = self._backend or self._open()
                if refresh and not self.is_refreshed:
                    self._refresh(self._backend)
                return question(self._backend)
            except Exception as error:
                if self.fallback:
                    raise
                is_damaged = not isinstance(error, (OSError, ImportError)) and not any(
                    why in str(error) for why in ("locked", "fts5")
                )
                if is_damaged and not self._was_rebuilt:
                    self._was_rebuilt = True
                    self._delete()
                else:
                    self.fallback = str(error) or type(error).__name__
                    self.close()

    def _open(self) -> Backend:
        # What another worktree lends is little, and a purge there could not reach a copy here.
        self._is_on_disk = not (self.fallback or self.scope.lender) and os.path.isdir(
            self.scope.directory
        )
        if not self._is_on_disk:
            from muse_memory.search.in_memory_index import InMemoryIndex

            return InMemoryIndex()
        from muse_memory.search.sqlite_index import SqliteIndex

        return SqliteIndex(self.scope)

    def _refresh(self, backend: Backend) -> None:
        is_complete, totals, folders = backend.state()
        top, may_skip = self.scope.directory, self.skips_scan
        self.skips_scan = may_skip and is_complete and bool(folders) and are_unchanged(top, folders)
        if not self.skips_scan:
            folders = folder_stamps(top) if may_skip else {}  # first, so that nothing is missed
            listing, self.stale = self.scope.listing(LIVE, ARCHIVE), 0
            if not is_complete or signature_of(listing) != totals[-1]:
                self._take_in_all(backend, listing)
            if folders and not self.stale:
                backend.note_folders(folders)
        self.is_refreshed = True

    def _take_in_all(self, backend: Backend, listing: dict[str, int]) -> None:
        known = backend.stamps()
        changed = [path for path, stamp in listing.items() if known.get(path) != stamp]
        gone: Iterable[str] = known.keys() - listing.keys()
        if len(changed) > BATCH and self.deadline < float("inf"):  # time may not allow them all
            from muse_memory.search.topic_entry import may_be_in_digest

            changed.sort(key=lambda path: not may_be_in_digest(self.scope, path))
        total = len(changed)
        while True:
            entries = self._read(changed[:BATCH], listing)
            changed = changed[len(entries) :]
            backend.update(entries, gone, not changed)
            gone = ()
            if total > BATCH:
                self.on_progress("Indexing", total - len(changed), total)
            if not changed or time.monotonic() > self.deadline:
                break
        self.stale = len(changed)

    def _read(self, paths: list[str], listing: dict[str, int]) -> list[IndexEntry]:
        entries = []
        for path in paths:
            from muse_memory.search.topic_entry import read_entry

            held = self._in_hand.pop(path, None)
            is_current = held and held.card.stamp == listing[path]
            entries.append(
                held if held and is_current else read_entry(self.scope, path, listing[path])
            )
            if time.monotonic() > self.deadline:
                break
        return entries


def _card(entry: IndexEntry) -> Card:
    return entry.card
