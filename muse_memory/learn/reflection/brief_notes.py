"""What a brief says of memory: the notes that its turns may touch, the others, and the watch list."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from muse_memory.config import PERSONAL
from muse_memory.extract import prose
from muse_memory.extract.similarity import subject_words
from muse_memory.hosts.instructions import lines_loaded
from muse_memory.learn import proposals, review
from muse_memory.learn.reflection.trust import LONGEST_REWRITTEN, is_agents_own, is_like_any
from muse_memory.redaction import redact
from muse_memory.search.entry import BANK, HANDOFF, IN_OVERVIEW, STANDING, Card
from muse_memory.search.matches import Search
from muse_memory.search.render import clipped, lines_that_fit
from muse_memory.search.word_lists import TASK
from muse_memory.store import reflections
from muse_memory.store.scope import Scope
from muse_memory.topics.error_lessons import lessons_for
from muse_memory.workspace.scopes import ELSEWHERE, Workspace

if TYPE_CHECKING:
    from muse_memory.learn.reflection.brief_turns import TurnLines

WHOLE_CHARS, TITLE_CHARS, INSTRUCTION_CHARS = 1300, 750, 650
NOTES_FOR_A_TURN = 3
MOST_PROJECTS = 50


def sections(ws: Workspace, log: TurnLines) -> dict[str, list[str]]:
    said = [" ".join(prose.own_lines(turn.prompt.split("\n")))[:600] for turn in log.turns]
    said += [call.said for calls in log.calls.values() for call in calls if call.said]
    failed = [f"{call.text[:100]} {call.error}" for call in log.errors.values()]
    touched = {
        scope.ref(card.path): (scope, card) for scope, card in _touched(ws, log, said + failed)
    }
    lines = (whole(ws, *each, log.rules_elsewhere) for each in touched.values())
    shown = lines_that_fit(lines, WHOLE_CHARS)
    watched = reflections.watched(ws.project.id)
    return {
        "notes": [*shown, *_others(ws, set(list(touched)[: len(shown)]))],
        "instruction-files": _instruction_lines(ws, said + failed),
        "waiting-for-the-user": _held(ws),
        "watch-list": [f"watch/{number}: {text}" for number, text in watched.items()],
    }


def _held(ws: Workspace) -> list[str]:
    """So that they are not sent again."""
    held = [p for p in review.waiting(ws) if p.source == proposals.REFLECTION]
    return [clipped(" ".join(proposal.text.split()), 90) for proposal in held[-4:]]


def _touched(ws: Workspace, log: TurnLines, texts: list[str]) -> Iterator[tuple[Scope, Card]]:
    """Those that errors came back to, then the best for each text, then the next best."""
    yield from lessons_for(ws, list(log.errors)) if log.errors else ()
    indexes, found, any_task = ws.hook_indexes(), [], subject_words(" ".join(TASK))
    for text in dict.fromkeys(texts):
        subject = subject_words(text) - any_task
        least = 1 if len(subject) <= 8 else 3 if len(subject) > 20 else 2
        hits = (
            hit for hit in Search(indexes, text, 10).hits if len(hit.matched & subject) >= least
        )
        found.append(
            [hit for hit in hits if hit.card.kind not in (HANDOFF, BANK)][:NOTES_FOR_A_TURN]
        )
    for same_place in zip_longest(*found):
        ranked = sorted(filter(None, same_place), key=lambda hit: -hit.final)
        yield from ((hit.scope, hit.card) for hit in ranked)


def name_of(scope: Scope, card: Card) -> str:
    return scope.ref(card.path).removeprefix(f"{PERSONAL}/").removesuffix(".md")


def whole(ws: Workspace, scope: Scope, card: Card, elsewhere: list[str] | None = None) -> str:
    topic = None if card.problem else scope.read(card.path)
    text = " ".join(redact(" ".join(topic.statements())).split()) if topic else card.summary
    marks = [
        "team, read-only" if scope.shared else "" if topic and is_agents_own(topic) else "user"
    ]
    if topic and (guards := topic.items("guard")):
        marks.append(f"guard {redact(', '.join(guards))[:150]}")
    conflicts = ws.conflicts_of(scope.ref(card.path))
    marks += [f"conflicts with {other}" for other, winner in conflicts.items() if not winner][:1]
    if card.is_rule and scope.name == PERSONAL and is_like_any(text, elsewhere or []):
        marks.append("another project has a rule like it")
    about = "".join(f" ({mark})" for mark in marks if mark)
    return f"{name_of(scope, card)}{about}: {clipped(text, LONGEST_REWRITTEN)}"


def _listed(ws: Workspace) -> list[tuple[Scope, Card]]:
    return [(i.scope, card) for i in ws.hook_indexes() for card in i.labelled(IN_OVERVIEW, 100)]


def _others(ws: Workspace, shown: set[str]) -> list[str]:
    """A name that was made from its title is all that is needed."""
    rest = [(scope, card) for scope, card in _listed(ws) if scope.ref(card.path) not in shown]
    rest.sort(key=lambda each: -each[1].updated)
    names = []
    for scope, card in rest:
        name = name_of(scope, card)
        says_it = len(subject_words(card.title) & subject_words(name)) >= min(
            2, len(card.title.split())
        )
        names.append(name if says_it else f"{name} ({clipped(card.title, 50)})")
    kept = lines_that_fit(names, TITLE_CHARS)
    more = ", and more" if len(kept) < len(names) else ""
    return [f"Other notes, which memory_get shows: {', '.join(kept)}{more}"] if kept else []


def _instruction_lines(ws: Workspace, texts: list[str]) -> list[str]:
    subjects = list(map(subject_words, texts))
    scores = {}
    for line in lines_loaded(ws.caller.host, ws.root, ws.project.start):
        ours = subject_words(line.text[:400])
        shared = max((len(ours & subject) for subject in subjects), default=0)
        if shared >= min(2, len(ours)) > 0:
            heading = f" ({clipped(line.heading, 40)})" if line.heading else ""
            said = f"{os.path.basename(line.path)}{heading}: {line.text[:1000]}"
            scores[said] = shared * shared / len(ours)
    ranked = sorted(scores, key=lambda said: -scores[said])[:20]
    return lines_that_fit((clipped(redact(said), 220) for said in ranked), INSTRUCTION_CHARS)


def room_left(ws: Workspace) -> list[str]:
    used = sum(len(card.summary) + 3 for _, card in _listed(ws) if card.whole)
    room = ws.config["session_start_max_chars"] - 600 - used
    if room > 500:
        return [f"A session's opening has room for {room // 100 * 100:,} more characters of notes."]
    return [
        "A session's opening is full, and a note that does not fit is told only by its title. "
        "Merge or shorten your own notes if you can, but lose no lesson that is still true."
    ]


def rules_elsewhere(ws: Workspace) -> list[str]:
    """The user's rules in their other projects. They are compared, and never shown."""
    indexes = map(ws.index, ws.scopes(ELSEWHERE)[:MOST_PROJECTS])
    return [
        card.summary for index in indexes for card in index.labelled(STANDING, 100) if card.is_rule
    ]
