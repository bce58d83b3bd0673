"""Finding and deciding opposite rules that came by sync, import, pull or an instruction file.

Each pair waits for review once. Both are marked whenever they are recalled, for as long as both stand.
"""

from __future__ import annotations

import os
import time

from muse_memory.config import GLOBAL, SHARED
from muse_memory.errors import UserError
from muse_memory.hosts.instructions import Instruction, lines_loaded, project_files
from muse_memory.search.entry import STANDING
from muse_memory.store import queue
from muse_memory.store.files import stamp_of
from muse_memory.store.project_state import OppositeRules, RulePair
from muse_memory.store.scope import ARCHIVE, Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from muse_memory.search.entry import Card
    from muse_memory.store.change import Change
    from muse_memory.workspace.scopes import Workspace

SECONDS = 0.25  # of comparing at a time; the next look carries on
MOST_STATEMENTS = 30  # of one topic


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
    record = OppositeRules(ws.project.id, ws.root)
    if not (rules or record.pairs):
        return []

    def state() -> str:
        stamps = [stamp_of(os.stat(path)) for path in record.files if os.path.exists(path)]
        return str([*(index.signature for index in indexes), *stamps])

    # While nothing has changed, no file is read and no other host's code is loaded.
    ours = project_files(ws.caller.host, ws.root, ws.project.start)
    if set(ours) <= set(record.files) and state() == record.state and record.compared >= len(rules):
        return []
    lines = lines_loaded("", ws.root, ws.project.start)
    record.files = sorted({*ours, *(line.path for line in lines)})
    if state() != record.state:
        record.state, record.compared = state(), 0
    pairs = {}
    for pair in record.pairs:
        if all(_said(ws, ref, mark, lines) for ref, mark in zip((pair.one, pair.other), pair.said)):
            pairs[pair.id] = pair
        elif entry := queue.find(ws.scopes, pair.id):  # one of the two no longer stands
            entry.remove()
    rules.sort(key=lambda rule: (-rule[1].updated, rule[0].key, rule[1].path))
    until, offered = min(time.monotonic() + SECONDS, ws.caller.deadline), []
    for scope, card in rules[record.compared :]:
        for pair in _pairs_with(ws, scope, card, lines):
            if pair.id not in pairs and not _is_waiting(ws, pair):
                pairs[pair.id] = pair
                _enqueue(ws, pair)
                offered.append(pair.id)
        record.compared += 1
        if time.monotonic() > until:
            break
    record.pairs = list(pairs.values())
    record.save()
    return offered


def _pairs_with(
    ws: Workspace, scope: Scope, card: Card, lines: list[Instruction]
) -> Iterator[RulePair]:
    from muse_memory.topics.compare import Comparison

    ref = scope.ref(card.path)
    for said in _statements(ws, ref)[:MOST_STATEMENTS]:
        known = Comparison(ws, scope, said[:1000])
        found = [(c.ref, c.said) for c in known.opposites() if c.ref != ref]
        found += [(_file_of(ws, line), line.text) for line in known.opposite_lines(lines)]
        for other in found:
            # The side to decide on is one that the user can put away.
            (one, ours), (two, theirs) = sorted(
                [(ref, said), other], key=lambda s: (_rank(s[0]), s)
            )
            marks = queue.id_of(ours), queue.id_of(theirs)
            name = queue.id_of(f"{one} {two} {marks}")
            yield RulePair(id=name, one=one, other=two, said=list(marks))


def _file_of(ws: Workspace, line: Instruction) -> str:
    return "./" + os.path.relpath(line.path, ws.root).replace(os.sep, "/")


def _rank(ref: str) -> int:
    """The more others rely on it, the higher. An instruction file is named ./PATH."""
    return {GLOBAL: 1, SHARED: 2, ".": 3}.get(ref.partition("/")[0], 0)


def _statements(ws: Workspace, ref: str) -> list[str]:
    from muse_memory.topics.compare import claims

    name, _, path = ref.partition("/")
    for scope in ws.scopes:
        try:
            if scope.name == name and (topic := scope.read(path)):
                return claims(topic)
        except UserError:  # it cannot be read, so it is not recalled either
            pass
    return []


def _said(ws: Workspace, ref: str, mark: str, lines: list[Instruction]) -> str:
    """The statement with this id, if it still stands there."""
    texts = _statements(ws, ref) or [line.text for line in lines if _file_of(ws, line) == ref]
    return next((text for text in texts if queue.id_of(text) == mark), "")


def _sides(entry: queue.QueueEntry) -> set[str]:
    return {entry.scope.ref(entry.filed), entry.contradicts}


def _is_waiting(ws: Workspace, pair: RulePair) -> bool:
    """Whether a capture or a sync has already put these two up for review."""
    entries = (entry for scope in ws.scopes for entry in queue.entries(scope) if entry.filed)
    return any(entry.id != pair.id and _sides(entry) == {pair.one, pair.other} for entry in entries)


def review_period() -> dict[str, float]:
    """A conflict waits in the queue for a year. After that, both sides simply stay."""
    return {"queued_at": time.time(), "expires": time.time() + 365 * 86_400}


def _enqueue(ws: Workspace, pair: RulePair) -> None:
    from muse_memory.redaction import redact

    name, _, path = pair.one.partition("/")
    scope = next(scope for scope in ws.scopes if scope.name == name and scope.stamp(path))
    text = redact(_said(ws, pair.one, pair.said[0], []))[:400]
    about = {"id": pair.id, "text": text, "kind": "rule", "importance": 4, "source": queue.CONFLICT}
    sides = {"filed": path, "contradicts": pair.other, "contradicted": pair.said[1]}
    conflict = queue.RuleConflict(scope, {**about, **sides, **review_period()})
    queue.add(conflict, ws.config["max_pending"])


def note_chosen(ws: Workspace, one: str, other: str, *, both: bool) -> None:
    """The user has just seen these two side by side, so they are not put up for review again."""
    for entry in filter(None, [queue.find(ws.scopes, offered) for offered in find_new(ws)]):
        if _sides(entry) == {one, other}:
            entry.remove()
            if both:
                OppositeRules(ws.project.id, ws.root).allow(entry.id)


def other_side(ws: Workspace, conflict: queue.RuleConflict) -> str:
    from muse_memory.redaction import redact

    lines = lines_loaded("", ws.root, ws.project.start)
    return redact(_said(ws, conflict.contradicts, conflict.contradicted, lines))[:400]


def decide(ws: Workspace, change: Change, conflict: queue.RuleConflict, winner: str) -> None:
    """Archive the side that lost, or keep both if `winner` is empty.

    What others rely on, and a topic that says other things too, stay, and stay marked.
    """
    own = conflict.scope.ref(conflict.filed)
    loser = conflict.contradicts if winner == own else own
    name, _, path = loser.partition("/")
    may_go = winner and name != SHARED and _rank(loser) == _rank(own)
    may_go = may_go and len(_statements(ws, loser)) == 1
    for scope in ws.scopes:
        if may_go and scope.name == name and change.exists(scope, path):
            change.shelve(scope, path, ARCHIVE, superseded_by=winner.removeprefix(f"{name}/"))
            break
    if not winner:
        change.afterwards.append(lambda: OppositeRules(ws.project.id, ws.root).allow(conflict.id))
