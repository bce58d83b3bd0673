"""What a context opens with: the topics that always stand, and what a compaction dropped."""

from __future__ import annotations

import time

from muse_memory.config import GLOBAL
from muse_memory.recall.candidates import Candidate, block, fact_stamps, in_force
from muse_memory.recall.host_rules import not_loaded
from muse_memory.recall.lessons import likely_mistakes
from muse_memory.search import lines
from muse_memory.search.entry import BANK, HANDOFF, STANDING
from muse_memory.store import usage
from muse_memory.store.project_state import Recurrence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

LEFT_OUT = "({} more not shown; memory_recall finds them)"
FRAME_CHARS = lines.FENCE_CHARS + len(LEFT_OUT) + 6
# A session pays for its digest once, so where sessions run longer there is room for more lessons.
LESSON_CHARS_A_PROMPT, LEAST_LESSON_CHARS, MOST_LESSON_CHARS = 500, 1200, 2600


def opening(ws: Workspace, session: Session, *, compacted: bool = False) -> tuple[str, int]:
    """The digest, and how many rules it had no room for."""
    candidates, noted = standing(ws), []
    session.facts = fact_stamps(candidates)
    lessons = _lessons(ws, {each.key for each in candidates})
    if compacted:
        listed = {each.key for each in (*candidates, *lessons)}
        noted = [
            each for each in _noted(ws, session) if not (each.card.is_fact or each.key in listed)
        ]
    session.shown = {}
    candidates, noted = not_loaded(ws, candidates, session.shown), not_loaded(ws, noted, {})
    told = _fitted(ws, candidates, noted, lessons)
    for each in told:  # a prompt may still need more of a long topic
        is_whole = "…" not in each.text if _is_page(each) else each.card.whole or each.passage
        if is_whole:
            each.mark(session.shown)
    facts_first = sorted(told, key=lambda each: each.scope.shared or not each.card.is_fact)
    left_out = [each for each in (*candidates, *noted) if each not in told]
    remarks = [LEFT_OUT.format(len(left_out))] if left_out else []
    text = block({each: told[each] for each in facts_first}, remarks)
    return text, sum(each.card.is_rule for each in left_out)


def _lessons(ws: Workspace, listed: set[str]) -> list[Candidate]:
    recurrence = Recurrence(ws.project.id)
    room = int(LESSON_CHARS_A_PROMPT * recurrence.prompts_in_a_session)
    room = min(max(room, LEAST_LESSON_CHARS), MOST_LESSON_CHARS)
    lessons = [each for each in likely_mistakes(ws, recurrence) if each.key not in listed]
    for lesson in lessons:
        lesson.heading = lines.MISTAKES if lesson.card.kind == "fix" else lines.NOTES
    return list(fit(ws, lessons, room, LEAST_LESSON_CHARS // 2))


def _is_page(candidate: Candidate) -> bool:
    return candidate.card.kind in (HANDOFF, BANK)


def _fitted(
    ws: Workspace, candidates: list[Candidate], noted: list[Candidate], mistakes: list[Candidate]
) -> dict[Candidate, str]:
    """Pins and rules take half of the room at most, and then go on beyond it, as mistakes do."""
    room = ws.config["session_start_max_chars"] - FRAME_CHARS
    elastic = [
        each
        for each in candidates
        if (each.card.pinned or each.card.is_rule) and not _is_page(each)
    ]
    if not is_elastic(ws):
        candidates, elastic, mistakes = candidates + mistakes, [], []
    make_room(ws, elastic)
    beyond = set(elastic[len(fit(ws, elastic, room // 2, room)) :])
    candidates = [candidate for candidate in candidates if candidate not in beyond]
    if any(map(_is_page, candidates)):
        from muse_memory.recall.long_pages import fitted

        candidates = fitted(ws, candidates, noted, room)
    else:
        candidates += noted
    told = fit(ws, candidates, room, room)
    more = sorted(
        (each for each in elastic if each not in told), key=lambda each: not each.card.is_fact
    )
    for rest in (more, mistakes):
        told.update(fit(ws, rest, lines.MOST_BYTES, room, beside=told.values()))
    return told


def make_room(ws: Workspace, candidates: list[Candidate]) -> None:
    """Where rules are many, one that is told whole does without the pointer to its file."""
    most = lines.MOST_BYTES
    if ws.caller.wants_pointers and len(fit(ws, candidates, most // 2, most)) < len(candidates):
        for candidate in candidates:
            candidate.has_pointer = not (candidate.card.is_rule and candidate.card.whole)


def is_elastic(ws: Workspace) -> bool:
    """Whether pins and rules may go beyond the budget. One that someone has chosen is kept."""
    return "session_start_max_chars" not in ws.config.chosen


def fit(
    ws: Workspace, candidates: list[Candidate], room: int, longest: int, beside: Iterable[str] = ()
) -> dict[Candidate, str]:
    """The leading candidates that fit the room, each with its line."""
    wanted = (each.line(ws, longest) for each in candidates)
    return dict(zip(candidates, lines.fitting(wanted, room, beside)))


def standing(ws: Workspace) -> list[Candidate]:
    """Most useful first. A repository cannot crowd out the user's own rules by pinning its topics."""
    ranks = {}
    for index in ws.hook_indexes():
        scope, cards = index.scope, list(filter(index.shows, index.labelled(STANDING)))
        uses = usage.load(scope) if cards else {}
        for card in cards:
            rank = not scope.shared, card.is_fact, card.pinned, not card.automatic, card.importance
            ties = uses.get(card.name, usage.UNUSED)[0], scope.name != GLOBAL, card.updated
            ranks[Candidate(scope, card)] = *rank, *ties, card.path
    return in_force(ws, sorted(ranks, key=ranks.__getitem__, reverse=True))


def _noted(ws: Workspace, session: Session) -> Iterator[Candidate]:
    """What was in context before the compaction, latest first."""
    scopes = {scope.key: scope for scope in ws.scopes}
    before = {**session.before_compaction, **session.shown}
    session.before_compaction = {}
    for key, (stamp, passage) in reversed(before.items()):
        scope_key, _, path = key.partition(":")
        entry = ws.index(scopes[scope_key]).entry(path) if scope_key in scopes else None
        # The work note, if it is still this branch's, is among what stands.
        if entry and not (entry.card.branch or entry.card.is_expired(time.time())):
            passage = passage if stamp == entry.card.stamp else 0
            yield Candidate(scopes[scope_key], entry.card, entry.passage(passage), passage)


def note_context(session: Session) -> None:
    """Remember what the model had been told, before a compaction drops it."""
    session.before_compaction = {**session.before_compaction, **session.shown}
    session.shown, session.facts = {}, {}
