"""What opens a session: facts, pins and rules whole, then the notes that fit, and the rest by title."""

from __future__ import annotations

import time

from muse_memory.config import GLOBAL
from muse_memory.recall.candidates import Candidate, block, fact_stamps, in_force
from muse_memory.recall.host_rules import not_loaded, told_once
from muse_memory.recall.lessons import recurring
from muse_memory.search import render
from muse_memory.search.entry import BANK, HANDOFF, IN_OVERVIEW, STANDING
from muse_memory.store import usage
from muse_memory.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from muse_memory.search.entry import Card
    from muse_memory.search.index import Index
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

LEFT_OUT = "({} more not shown; memory_recall finds them)"
FRAME_CHARS = render.FENCE_CHARS + len(LEFT_OUT) + 6
MOST_NOTES = 100  # of a scope
TITLE_CHARS, LONGEST_RULE = 600, 1400


class Opening:
    def __init__(self, text: str, told: list[Candidate], rules_left_out: int) -> None:
        self.text, self.rules_left_out = text, rules_left_out
        self.refs = [each.ref for each in told]
        self.updated = [each.card.updated for each in told if not _is_page(each)]


def build(ws: Workspace, session: Session, *, compacted: bool = False) -> Opening:
    candidates, earlier = standing(ws), []
    session.facts = fact_stamps(candidates)
    if compacted:
        listed = {each.key for each in candidates}
        before = _before_compaction(ws, session)
        earlier = [each for each in before if not (each.card.is_fact or each.key in listed)]
    notes, unread = _notes(ws, {each.key for each in (*candidates, *earlier)})
    session.shown = {}
    candidates = not_loaded(ws, candidates, session.shown)
    earlier = not_loaded(ws, earlier, {})
    once = set(told_once(ws, [*candidates, *earlier, *notes], session.shown))
    candidates, earlier, notes = (
        [c for c in cs if c in once] for cs in (candidates, earlier, notes)
    )
    told = _within_budget(ws, candidates, earlier)
    left_out = [each for each in (*candidates, *earlier) if each not in told]
    titles = _add_notes(ws, told, notes, left_out)
    for each in told:  # a prompt may still need more of a long topic
        is_whole = "…" not in each.text if _is_page(each) else each.is_short or each.card.whole
        if is_whole or each.passage:
            each.mark(session.shown)
    facts_first = sorted(told, key=lambda each: each.scope.shared or not each.card.is_fact)
    unnamed = unread + sum(each not in told for each in (*notes, *left_out)) - len(titles)
    remarks = [LEFT_OUT.format(unnamed)] if unnamed else []
    text = block({each: told[each] for each in facts_first}, remarks, titles)
    return Opening(text, list(told), sum(each.card.is_rule for each in left_out))


def _notes(ws: Workspace, listed: set[str]) -> tuple[list[Candidate], int]:
    """The mistakes that recur, then the other topics: the user's own, important and new ones first.

    With them, how many more topics the scopes have than are looked at.
    """
    found = {}
    for lesson in recurring(ws):
        lesson.heading = lesson.heading if lesson.scope.shared else render.MISTAKES
        found[lesson.key] = lesson
    rest, unread = [], 0
    for index in ws.hook_indexes():
        notes = [Candidate(index.scope, card) for card in index.labelled(IN_OVERVIEW, MOST_NOTES)]
        rest += notes
        if len(notes) == MOST_NOTES:
            topics, *_, archived, _ = index.totals()
            keys = {*listed, *found, *(note.key for note in notes)}
            unread += topics - archived - sum(key.startswith(f"{index.scope.key}:") for key in keys)
    rest.sort(key=lambda each: (each.scope.shared, -each.card.importance, -each.card.updated))
    for note in rest:
        # A rule that does not stand is for certain files, and a fact may have been overridden.
        if not (note.card.standing or note.card.is_rule or note.card.lapsed or note.card.problem):
            found.setdefault(note.key, note)
    return [note for key, note in found.items() if key not in listed and note.text], max(unread, 0)


def _room(ws: Workspace, candidates: Iterable[Candidate]) -> int:
    """For lines: the budget, less the fence and the headings of these candidates."""
    is_teams = any(each.heading == render.TEAM_RULES for each in candidates)
    budget: int = ws.config["session_start_max_chars"]
    return budget - FRAME_CHARS - (len(render.TEAM_RULES) + 1 if is_teams else 0)


def _add_notes(
    ws: Workspace, told: dict[Candidate, str], notes: list[Candidate], left_out: list[Candidate]
) -> list[str]:
    """Add the short notes that fit. Returns the titles of as many of the others as fit."""
    room = _room(ws, told) - len("\n".join(told.values()))
    room -= len(render.MISTAKES) + len(render.TITLES) + 2
    headings = {each.heading for each in (*told, *notes)}
    if len(headings) > 1 and any(each.heading == render.NOTES for each in told):
        room -= len(render.OTHER_NOTES) + 1
        for note in notes:  # or they would join the facts, ahead of the rules and the mistakes
            note.heading = render.OTHER_NOTES if note.heading == render.NOTES else note.heading
    # A note about certain files comes with those anyway, so it has the last claim to room.
    short = sorted(
        (note for note in notes if note.card.whole), key=lambda note: bool(note.card.globs)
    )
    for note in short:
        note.is_short = True
    lines = (render.short_line(note.scope, note.card, note.text, ()) for note in short)
    fit_all = len(short) == len(notes) and sum(len(line) + 1 for line in lines) <= room
    added = fit(ws, short, room if fit_all else room - TITLE_CHARS, room, told.values())
    told.update(added)
    rest = (each for each in (*left_out, *notes) if each not in told and not each.card.is_rule)
    titles = (
        render.escaped(printable(f"- {render.clipped(each.card.title, 60)}")) for each in rest
    )
    room = min(room - sum(len(line) + 1 for line in added.values()), 2 * TITLE_CHARS)
    return render.lines_that_fit(titles, room, told.values())


def standing(ws: Workspace) -> list[Candidate]:
    """The topics that every session is told, most useful first. The user's own come before a repository's pins."""
    ranks = {}
    for index in ws.hook_indexes():
        scope, cards = index.scope, list(filter(index.shows, index.labelled(STANDING)))
        uses = usage.load(scope) if cards else {}
        for card in cards:
            rank = not scope.shared, card.is_fact, card.pinned, not card.automatic, card.importance
            ties = uses.get(card.name, usage.UNUSED)[0], scope.name != GLOBAL, card.updated
            ranks[_whole(index, card)] = *rank, *ties, card.path
    return in_force(ws, sorted(ranks, key=ranks.__getitem__, reverse=True))


def _whole(index: Index, card: Card) -> Candidate:
    """By its text, never by its description. Only a very long one is cut, and then it is named."""
    candidate = Candidate(index.scope, card)
    if not (card.whole or card.outline) and (entry := index.entry(card.path)):
        text = " ".join(entry.text.split())
        candidate.text = render.clipped(text, LONGEST_RULE if card.is_rule else 400)
        candidate.is_short = candidate.text == text
    else:
        candidate.is_short = not _is_page(candidate)
    return candidate


def note_context(session: Session) -> None:
    """Remember what the model had been told, before a compaction drops it."""
    session.before_compaction = {**session.before_compaction, **session.shown}
    session.shown, session.facts = {}, {}


def _is_page(candidate: Candidate) -> bool:
    return candidate.card.kind in (HANDOFF, BANK)


def _within_budget(
    ws: Workspace, candidates: list[Candidate], earlier: list[Candidate]
) -> dict[Candidate, str]:
    """Pins and rules get half of the budget; the rest of them may exceed it."""
    room = _room(ws, [*candidates, *earlier])
    rules = [each for each in candidates if each.card.pinned or each.card.is_rule]
    rules = [each for each in rules if not _is_page(each)] if may_exceed_budget(ws) else []
    beyond = set(rules[len(fit(ws, rules, room // 2, room)) :])
    candidates = [candidate for candidate in candidates if candidate not in beyond]
    if any(map(_is_page, candidates)):
        from muse_memory.recall.long_pages import fit_pages

        candidates = fit_pages(ws, candidates, earlier, room)
    else:
        candidates += earlier
    told = fit(ws, candidates, room, room)
    more = sorted(
        (each for each in rules if each not in told), key=lambda each: not each.card.is_fact
    )
    told.update(fit(ws, more, render.MOST_BYTES, room, beside=told.values()))
    return told


def may_exceed_budget(ws: Workspace) -> bool:
    """Whether pins and rules may exceed the budget: only if it is the default one."""
    return "session_start_max_chars" not in ws.config.chosen


def fit(
    ws: Workspace, candidates: list[Candidate], room: int, longest: int, beside: Iterable[str] = ()
) -> dict[Candidate, str]:
    """The leading candidates that fit the room, each with its line."""
    wanted = (each.line(ws, longest) for each in candidates)
    return dict(zip(candidates, render.lines_that_fit(wanted, room, beside)))


def _before_compaction(ws: Workspace, session: Session) -> Iterator[Candidate]:
    """What was in context before the compaction, latest first."""
    scopes = {scope.key: scope for scope in ws.scopes()}
    before = {**session.before_compaction, **session.shown}
    session.before_compaction = {}
    for key, (stamp, passage) in reversed(before.items()):
        scope_key, _, path = key.partition(":")
        entry = ws.index(scopes[scope_key]).entry(path) if scope_key in scopes else None
        # The work note, if it is still this branch's, is among what stands.
        if entry and not (entry.card.branch or entry.card.is_expired(time.time())):
            passage = passage if stamp == entry.card.stamp else 0
            yield Candidate(scopes[scope_key], entry.card, entry.passage(passage), passage)
