"""Sweeping a personal scope: archiving what is expired, stale, repeated or one too many.

A sweep only ever moves text to the archive. Apart from expiry, which a topic asks for itself,
it touches nothing but automatic, unpinned captures.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from muse_memory.extract.prose import is_payload
from muse_memory.extract.similarity import Statement, is_alike
from muse_memory.search.entry import SWEEPABLE, Card
from muse_memory.store import database, files, locations, records, sync_state, usage
from muse_memory.store.change import Change
from muse_memory.store.scope import ARCHIVE, Scope
from muse_memory.store.times import DAY
from muse_memory.store.topic import Topic, blocks, is_heading, new_topic, plain
from muse_memory.workspace.scopes import Workspace
from muse_memory.workspace.write import changing, refresh

TRIVIAL = 2  # the importance up to which an unused capture goes stale
MOST_COMPARISONS = 200_000
MOST_JUDGED = 10_000


class Swept(NamedTuple):
    scope: str
    fragments_retired: int
    bullets_removed: int
    topics_merged: int
    expired: int
    archived: int
    files_trimmed: int
    retired_for_cap: int
    comparisons_capped: bool

    @property
    def work(self) -> dict[str, int]:
        """Only what happened: most sweeps count nothing but zeros."""
        return {key: count for key, count in self._asdict().items() if count and key != "scope"}


def sweep(
    ws: Workspace, scope: Scope, most_moves: float, when_done: Callable[[], None], *, thorough: bool
) -> Swept:
    """Move at most `most_moves` topics, and stop at the caller's deadline.

    A `thorough` sweep also removes the temporary files of writes that never finished.
    """
    with changing(ws, "sweep") as change:
        plan, later = _Plan(ws, change, scope, most_moves), change.afterwards.append
        if not scope.shared and os.path.isdir(scope.directory):
            index = ws.index(scope)
            index.catch_up()
            plan.make(index.labelled(SWEEPABLE))
            later(partial(refresh, ws, scope, [write.path for write in change.writes]))
            for folder in (scope.directory, locations.state_path()) if thorough else ():
                later(partial(files.remove_unfinished, folder))
            if plan.finished:
                later(when_done)
    return Swept(scope.name, **plan.counts, comparisons_capped=plan.comparisons_capped)


class _Plan:
    def __init__(self, ws: Workspace, change: Change, scope: Scope, most_moves: float) -> None:
        self.counts = dict.fromkeys(Swept._fields[1:-1], 0)
        self.finished = True
        self.comparisons_capped = False
        self._change, self._scope, self._config = change, scope, ws.config
        self._deadline, self._moves_left = ws.caller.deadline, most_moves
        self._uses = usage.load(scope)
        self._live: dict[str, Card] = {}
        self._judged = records.CURSORS.get(scope.key, "judged").get("lines", [])[-MOST_JUDGED:]
        self._judged_before = frozenset(self._judged)

    def make(self, cards: list[Card]) -> None:
        """`cards` are those of the scope's live topics that a sweep may touch."""
        now = time.time()
        self._live = {card.path: card for card in cards}
        reported = sync_state.last_uses(self._scope)
        for card in cards if reported else ():
            if day := reported.get(sync_state.key_of(card.name)):
                count, last_use = self._uses.get(card.name, usage.UNUSED)
                latest = (day + sync_state.REPORT_USE_EVERY) * DAY  # until the next report is due
                self._uses[card.name] = [max(count, 1), max(last_use, latest)]
        for card in self._in_time([card for card in cards if card.is_expired(now)]):
            self._archive(card, "expired")
        for card in self._in_time(self._captures()):
            last_needed = max(card.updated, self._uses.get(card.name, usage.UNUSED)[1])
            if card.importance <= TRIVIAL and now - last_needed > self._config["stale_days"] * DAY:
                self._archive(card, "archived")
            elif card.statements > 1 or is_payload(card.summary):
                self._tidy(card)
        self._merge()
        # Only what may go for room counts against the room.
        spare = [c for c in self._captures() if not (c.is_rule and c.source == "prompt")]
        for card in self._in_time(spare[: -self._config["max_files_per_scope"]]):
            self._archive(card, "retired_for_cap")
        if self.counts["fragments_retired"] or self.counts["topics_merged"]:
            with database.Deferred(self._change.statements):
                records.CURSORS.put(self._scope.key, "judged", {"lines": self._judged})

    def _was_restored(self, card: Card) -> bool:
        """Whether a sweep archived it before. If it is live again, someone wants it kept."""
        return _mark(card) in self._judged_before

    def _captures(self) -> list[Card]:
        """The live topics that a sweep may touch, least valuable first."""

        def value(card: Card) -> tuple[float, ...]:
            count, last_use = self._uses.get(card.name, usage.UNUSED)
            return card.importance, card.standing, count, max(last_use, card.updated)

        return sorted((c for c in self._live.values() if c.automatic and not c.pinned), key=value)

    def _in_time(self, cards: list[Card]) -> Iterator[Card]:
        for card in cards:
            if self._moves_left <= 0 or time.monotonic() > self._deadline:
                self.finished = False
                return
            yield card

    def _count(self, what: str, number: int = 1) -> None:
        self.counts[what] += number
        self._moves_left -= bool(number)

    def _archive(self, card: Card, why: str, **fields: object) -> None:
        self._change.shelve(self._scope, card.path, ARCHIVE, **fields)
        del self._live[card.path]
        self._count(why)

    def _tidy(self, card: Card) -> None:
        """Archive a topic that is only a fragment of output, or else its repeats and oldest excess."""
        topic = self._change.read(self._scope, card.path)
        if topic is None:
            return
        # What the user typed is no fragment, however odd it looks: "/remember 10.0.4.17:8443".
        if card.source != "prompt" and all(map(is_payload, topic.statements())):
            if not self._was_restored(card):
                self._judged.append(_mark(card))
                self._archive(card, "fragments_retired")
            return
        parts = blocks(topic.body)
        said = [number for number, block in enumerate(parts) if not is_heading(block)]
        kept: list[Statement] = []
        shed, threshold = set(), self._config["dedupe_threshold"]
        for number in said:
            statement = Statement(plain(parts[number]))
            if any(is_alike(statement, earlier, threshold) for earlier in kept[-200:]):
                shed.add(number)
            else:
                kept.append(statement)
        self._count("bullets_removed", len(shed))
        excess = sum(len(block) + 2 for n, block in enumerate(parts) if n not in shed)
        excess -= self._config["max_chars_per_file"]
        oldest = [number for number in said if number not in shed][:-1]
        self._count("files_trimmed", int(excess > 0 and bool(oldest)))
        for number in oldest:
            if excess > 0:
                shed.add(number)
                excess -= len(parts[number]) + 2
        if shed:
            self._shed(topic, parts, shed)

    def _shed(self, topic: Topic, parts: list[str], shed: set[int]) -> None:
        kept, earlier = (
            "\n\n".join(block for n, block in enumerate(parts) if (n in shed) == wanted) + "\n"
            for wanted in (False, True)
        )
        path = self._change.free_path(self._scope, f"{ARCHIVE}{topic.path[:-3]}-earlier.md")
        fields = {"title": f"{topic.title} (earlier)", "kind": topic.kind, "source": topic.source}
        self._change.put(self._scope, path, new_topic(path, earlier, **fields))
        self._change.put(self._scope, topic.path, topic.with_body(kept).sealed())

    def _merge(self) -> None:
        """Fold each capture into a more valuable one that says nearly the same."""
        threshold = self._config["merge_threshold"]
        holders: dict[str, list[tuple[Card, Statement]]] = {}
        comparisons = 0
        for card in self._in_time([card for card in reversed(self._captures()) if card.whole]):
            statement = Statement(card.summary)
            # A near duplicate lacks few of these terms, so it must hold one of the rarest.
            rarest = sorted(statement.terms, key=lambda term: len(holders.get(term, ())))
            probes = rarest[: int(len(rarest) * (1 - threshold)) + 1]
            others = [other for term in probes for other in holders.get(term, ())]
            comparisons += len(others)
            if comparisons > MOST_COMPARISONS:
                self.comparisons_capped = True
                return
            alike = (other for other, said in others if is_alike(statement, said, threshold))
            duplicate = next(alike, None)
            if not (duplicate and self._fold(card, statement, duplicate)):
                for term in statement.terms:
                    holders.setdefault(term, []).append((card, statement))

    def _fold(self, card: Card, statement: Statement, duplicate: Card) -> bool:
        if self._was_restored(card) or self._was_restored(duplicate):
            return False
        if any(tag.startswith("error-") and tag not in duplicate.tags for tag in card.tags):
            return False  # a solved error is found by its tag
        topic = self._change.read(self._scope, duplicate.path)
        if topic and not statement.terms <= Statement(" ".join(topic.statements())).terms:
            if card.source != duplicate.source:  # its words would pass for someone else's
                return False
            self._change.put(self._scope, topic.path, topic.with_statement(card.summary).sealed())
        self._judged.append(_mark(card))
        self._archive(card, "topics_merged", superseded_by=duplicate.name)
        return True


def _mark(card: Card) -> str:
    return files.fingerprint(f"{card.name} {card.summary}")
