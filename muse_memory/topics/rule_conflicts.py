"""Finding and deciding opposite rules that came by sync, import, pull or an instruction file.

Each pair waits for review once. While both stand, each is told with a mark: that they conflict, or
which of them the user chose.
"""

from __future__ import annotations

import os
import time

from muse_memory.config import GLOBAL, SHARED
from muse_memory.errors import UserError
from muse_memory.hosts.instructions import Instruction, lines_loaded, project_files
from muse_memory.record import Record
from muse_memory.search.entry import STANDING
from muse_memory.store import queue, records
from muse_memory.store.files import stamp_at
from muse_memory.store.queue import Conflict
from muse_memory.store.scope import ARCHIVE, Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from muse_memory.search.entry import Card
    from muse_memory.store.change import Change
    from muse_memory.workspace.scopes import Workspace

SECONDS = 0.25  # of comparing at a time; the next look carries on
REVIEW_DAYS = 365
MOST_STATEMENTS = 30  # of one topic


class _Progress(Record):
    state: str = ""  # of the topics and instruction files, when comparing began
    files: list[str] = []  # the instruction files, of any host, that were read then
    compared: int = 0  # how many rules, newest first


def find_new(ws: Workspace) -> list[str]:
    """Compare the rules again if any changed, and queue new conflicts. Returns their ids."""
    if ws.is_read_only:
        return []
    try:
        return _find_new(ws)
    except OSError:  # a store that cannot be written to still recalls
        return []


def _find_new(ws: Workspace) -> list[str]:
    indexes, now = ws.hook_indexes(), time.time()
    standing = ((index.scope, card) for index in indexes for card in index.labelled(STANDING))
    rules = [(scope, card) for scope, card in standing if card.is_rule and not card.is_expired(now)]
    cursor = ws.project.id, f"opposites {ws.root}"
    progress = _Progress(**records.CURSORS.get(*cursor))
    if not (rules or progress.compared):
        return []

    def state() -> str:
        return str([*(index.signature for index in indexes), *map(stamp_at, progress.files)])

    # While nothing has changed, no file is read and no other host's code is loaded.
    ours = project_files(ws.caller.host, ws.root, ws.project.start)
    is_as_before = set(ours) <= set(progress.files) and state() == progress.state
    if is_as_before and progress.compared >= len(rules):
        return []
    lines = lines_loaded("", ws.root, ws.project.start)
    progress.files = sorted({*ours, *(line.path for line in lines)})
    if state() != progress.state:
        progress.state, progress.compared = state(), 0
    known, offered = _still_standing(ws, lines), []
    rules.sort(key=lambda rule: (-rule[1].updated, rule[0].key, rule[1].path))
    until = min(time.monotonic() + SECONDS, ws.caller.deadline)
    for scope, card in rules[progress.compared :]:
        for conflict in _conflicts_with(ws, scope, card, lines):
            if _pair(conflict) not in known and frozenset(conflict.sides) not in known:
                known.add(_pair(conflict))
                conflict.save()
                offered.append(conflict.id)
        progress.compared += 1
        if time.monotonic() > until:
            break
    records.CURSORS.put(*cursor, progress.as_json())
    return offered


def _pair(conflict: Conflict) -> frozenset[tuple[str, str]]:
    """Not its id, which keeps the names that the two had at first."""
    return frozenset(zip(conflict.sides, (conflict.said, conflict.contradicted)))


def _still_standing(ws: Workspace, lines: list[Instruction]) -> set[object]:
    """The known pairs, and the sides of those that came up for review in another way.

    The user's choice stays while its own side does, since the other may be on another branch.
    """
    waiting = ws.queued()
    known: set[object] = {
        frozenset((e.scope.ref(e.filed), e.contradicts))
        for e in waiting
        if e.filed and e.source != queue.CONFLICT
    }
    for entry in (*waiting, *ws.queued(settled=True)):
        if isinstance(entry, Conflict) and entry.source == queue.CONFLICT:
            sides = zip(entry.sides, (entry.said, entry.contradicted))
            one, other = (_said(ws, *side, lines) for side in sides)
            if one and (other or entry not in waiting):
                known.add(_pair(entry))
                if entry.is_dormant == bool(other):
                    entry.is_dormant = not other
                    entry.save(is_settled=True)
            elif entry in waiting or not entry.scope.stamp(ARCHIVE + entry.filed):
                entry.remove()  # an undo needs one whose own side was archived
    return known


def _conflicts_with(
    ws: Workspace, scope: Scope, card: Card, lines: list[Instruction]
) -> Iterator[Conflict]:
    from muse_memory.redaction import redact
    from muse_memory.topics.compare import Comparison

    ref = scope.ref(card.path)
    for said in _statements(ws, ref)[:MOST_STATEMENTS]:
        known = Comparison(ws, scope, said[:1000])
        found = [(c.ref, c.said) for c in known.opposites() if c.ref != ref]
        found += [(_file_of(ws, line), line.text) for line in known.opposite_lines(lines)]
        for other in found:
            # The side to decide on is one that the user can put away.
            sides = sorted([(ref, said), other], key=lambda side: (_rank(side[0]), side))
            (one, ours), (two, theirs) = sides
            marks = queue.id_of(ours), queue.id_of(theirs)
            name, _, path = one.partition("/")
            home = next(each for each in ws.scopes(name) if each.stamp(path))
            conflict = Conflict.new(
                home, REVIEW_DAYS, text=redact(ours)[:400], kind="rule", importance=4
            )
            conflict.project = ws.project.id if name == GLOBAL and _rank(two) > 1 else ""
            conflict.id = queue.id_of(f"{one} {two} {marks}{conflict.project}")
            conflict.source, conflict.filed, conflict.contradicts = queue.CONFLICT, path, two
            conflict.said, conflict.contradicted = marks
            yield conflict


def _file_of(ws: Workspace, line: Instruction) -> str:
    return "./" + os.path.relpath(line.path, ws.root).replace(os.sep, "/")


def _rank(ref: str) -> int:
    """The more others rely on it, the higher. An instruction file is named ./PATH."""
    return {GLOBAL: 1, SHARED: 2, ".": 3}.get(ref.partition("/")[0], 0)


def _statements(ws: Workspace, ref: str) -> list[str]:
    from muse_memory.topics.compare import claims

    try:
        place = ws.place_of(ref)
        return claims(topic) if place and (topic := place[0].read(place[1])) else []
    except UserError:  # it cannot be read, so it is not recalled either
        return []


def _said(ws: Workspace, ref: str, mark: str, lines: list[Instruction]) -> str:
    """The statement with this id, if it still stands there."""
    texts = _statements(ws, ref) or [line.text for line in lines if _file_of(ws, line) == ref]
    return next((text for text in texts if queue.id_of(text) == mark), "")


def other_side(ws: Workspace, conflict: Conflict) -> str:
    from muse_memory.redaction import redact

    lines = lines_loaded("", ws.root, ws.project.start)
    return redact(_said(ws, conflict.contradicts, conflict.contradicted, lines))[:400]


def note_chosen(ws: Workspace, one: str, other: str, *, both: bool) -> None:
    """The user has just seen these two side by side, so they are not put up for review again."""
    for entry in [queue.find(ws.scopes(), offered) for offered in find_new(ws)]:
        if isinstance(entry, Conflict) and set(entry.sides) == {one, other}:
            entry.winner = queue.BOTH if both else one
            entry.save(is_settled=True)


def decide(ws: Workspace, change: Change, conflict: Conflict, winner: str) -> None:
    """Archive the side that lost. What others rely on, and a topic that says more, only lose here."""
    own, other = conflict.sides
    loser = other if winner == own else own
    name = loser.partition("/")[0]
    may_go = winner != queue.BOTH and name != SHARED and _rank(loser) == _rank(own)
    may_go = may_go and not conflict.project and len(_statements(ws, loser)) == 1
    if may_go and (place := ws.place_of(loser)) and change.exists(*place):
        change.shelve(*place, ARCHIVE, superseded_by=winner.removeprefix(f"{name}/"))
    conflict.winner = winner
