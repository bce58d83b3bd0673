"""Lessons about errors: injected when the error occurs, and in the digest if it recurs."""

from __future__ import annotations

import time

from muse_memory.recall.candidates import Candidate, inject
from muse_memory.search.entry import LESSONS
from muse_memory.store.project_state import Recurrence
from muse_memory.topics.error_lessons import lessons_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.extract.failures import Failure
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Shown

MOST_BESIDE_AN_ERROR = 2
MOST_RECURRING, LATEST_FIXES = 10, 15
NEW_SECONDS = 14 * 86_400


def _candidates(ws: Workspace, signatures: list[str], quoted: str = "") -> list[Candidate]:
    return [Candidate(scope, card) for scope, card in lessons_for(ws, signatures, quoted)]


def beside_error(ws: Workspace, failure: Failure, shown: Shown) -> str:
    """The error's lessons, once a context, even if the digest had them."""
    lessons = _candidates(ws, failure.signatures, failure.quoted)[:MOST_BESIDE_AN_ERROR]
    for lesson in lessons:
        lesson.key = f"solved:{lesson.key}"
    new = (lesson for lesson in lessons if not lesson.is_in(shown))
    return inject(ws, {lesson: lesson.framed(ws, lesson.text) for lesson in new}, shown)


def likely_mistakes(ws: Workspace, recurrence: Recurrence) -> list[Candidate]:
    """Lessons whose error has recurred, the commonest first, then recent lessons."""
    errors = recurrence.errors
    recurring = sorted((s for s in errors if errors[s].sessions > 1), key=lambda s: -errors[s].seen)
    found = {lesson.key: lesson for lesson in _candidates(ws, recurring[: 3 * MOST_RECURRING])}
    for index in ws.hook_indexes():
        for card in () if index.scope.shared else index.labelled(LESSONS, LATEST_FIXES):
            if card.updated > time.time() - NEW_SECONDS:
                candidate = Candidate(index.scope, card)
                found.setdefault(candidate.key, candidate)

    def rank(candidate: Candidate) -> tuple[int, float]:
        sessions = [errors[tag].sessions for tag in candidate.card.tags if tag in errors]
        return max(sessions, default=1), candidate.card.updated

    return sorted(found.values(), key=rank, reverse=True)
