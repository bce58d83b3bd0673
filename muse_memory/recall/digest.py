"""The digest that opens a session: facts, pins, rules, lessons, and what a compaction dropped."""

from __future__ import annotations

import time

from muse_memory.config import GLOBAL
from muse_memory.recall.candidates import Candidate, block, fact_stamps, in_force
from muse_memory.recall.host_rules import not_loaded
from muse_memory.recall.lessons import likely_mistakes
from muse_memory.search import render
from muse_memory.search.entry import BANK, HANDOFF, STANDING
from muse_memory.store import usage
from muse_memory.store.project_state import Recurrence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

LEFT_OUT = "({} more not shown; memory_recall finds them)"
FRAME_CHARS = render.FENCE_CHARS + len(LEFT_OUT) + 6
# A session pays for its digest once, so where sessions run longer there is room for more lessons.
LESSON_CHARS_A_PROMPT, LEAST_LESSON_CHARS, MOST_LESSON_CHARS = 500, 1200, 2600


def build(ws: Workspace, session: Session, *, compacted: bool = False) -> tuple[str, int]:
    """The digest, and how many rules it had no room for."""
    candidates, earlier = standing(ws), []
    session.facts = fact_stamps(candidates)
    lessons = _lessons(ws, {each.key for each in candidates})
    if compacted:
        listed = {each.key for each in (*candidates, *lessons)}
        before = _before_compaction(ws, session)
        earlier = [each for each in before if not (each.card.is_fact or each.key in listed)]
    session.shown = {}
    candidates = not_loaded(ws, candidates, session.shown)
    earlier = not_loaded(ws, earlier, {})
    told = _within_budget(ws, candidates, earlier, lessons)
    for each in told:  # a prompt may still need more of a long topic
        is_whole = "…" not in each.text if _is_page(each) else each.card.whole or each.passage
        if is_whole:
            each.mark(session.shown)
    facts_first = sorted(told, key=lambda each: each.scope.shared or not each.card.is_fact)
    left_out = [each for each in (*candidates, *earlier) if each not in told]
    remarks = [LEFT_OUT.format(len(left_out))] if left_out else []
    text = block({each: told[each] for each in facts_first}, remarks)
    return text, sum(each.card.is_rule for each in left_out)


def standing(ws: Workspace) -> list[Candidate]:
    """The digest's topics, most useful first. The user's own come before a repository's pins."""
    ranks = {}
    for index in ws.hook_indexes():
        scope, cards = index.scope, list(filter(index.shows, index.labelled(STANDING)))
        uses = usage.load(scope) if cards else {}
        for card in cards:
            rank = not scope.shared, card.is_fact, card.pinned, not card.automatic, card.importance
            ties = uses.get(card.name, usage.UNUSED)[0], scope.name != GLOBAL, card.updated
            ranks[Candidate(scope, card)] = *rank, *ties, card.path
    return in_force(ws, sorted(ranks, key=ranks.__getitem__, reverse=True))


def note_context(session: Session) -> None:
    """Remember what the model had been told, before a compaction drops it."""
    session.before_compaction = {**session.before_compaction, **session.shown}
    session.shown, session.facts = {}, {}


def _lessons(ws: Workspace, listed: set[str]) -> list[Candidate]:
    recurrence = Recurrence(ws.project.id)
    room = int(LESSON_CHARS_A_PROMPT * recurrence.prompts_in_a_session)
    room = min(max(room, LEAST_LESSON_CHARS), MOST_LESSON_CHARS)
    lessons = [each for each in likely_mistakes(ws, recurrence) if each.key not in listed]
    for lesson in lessons:
        lesson.heading = render.MISTAKES if lesson.card.kind == "fix" else render.NOTES
    return list(fit(ws, lessons, room, LEAST_LESSON_CHARS // 2))


def _is_page(candidate: Candidate) -> bool:
    return candidate.card.kind in (HANDOFF, BANK)


def _within_budget(
    ws: Workspace, candidates: list[Candidate], earlier: list[Candidate], mistakes: list[Candidate]
) -> dict[Candidate, str]:
    """Pins and rules get half of the budget; the rest of them, and mistakes, may exceed it."""
    room = ws.config["session_start_max_chars"] - FRAME_CHARS
    rules = [
        each
        for each in candidates
        if (each.card.pinned or each.card.is_rule) and not _is_page(each)
    ]
    if not may_exceed_budget(ws):
        candidates, rules, mistakes = candidates + mistakes, [], []
    drop_pointers(ws, rules)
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
    for rest in (more, mistakes):
        told.update(fit(ws, rest, render.MOST_BYTES, room, beside=told.values()))
    return told


def drop_pointers(ws: Workspace, candidates: list[Candidate]) -> None:
    """With many rules, save room by leaving out the file pointer of those shown whole."""
    most = render.MOST_BYTES
    if ws.caller.wants_pointers and len(fit(ws, candidates, most // 2, most)) < len(candidates):
        for candidate in candidates:
            candidate.has_pointer = not (candidate.card.is_rule and candidate.card.whole)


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
