"""Lessons about errors: injected when the error occurs, and in the opening if it recurs."""

from __future__ import annotations

from muse_memory.recall.candidates import Candidate, inject
from muse_memory.search import render
from muse_memory.store import known_errors
from muse_memory.text import printable
from muse_memory.topics.error_lessons import lessons_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.extract.failures import Failure
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Shown

MOST_BESIDE_AN_ERROR = 2
MOST_RECURRING = 30


def for_error(ws: Workspace, failure: Failure) -> list[Candidate]:
    return [Candidate(*each) for each in lessons_for(ws, failure.signatures, failure.quoted)]


def beside_error(ws: Workspace, lessons: list[Candidate], shown: Shown) -> str:
    """Once a context, even if the opening had them."""
    for lesson in lessons:
        lesson.key = f"solved:{lesson.key}"
    new = (lesson for lesson in lessons[:MOST_BESIDE_AN_ERROR] if not lesson.is_in(shown))
    return inject(ws, {lesson: lesson.framed(ws, lesson.text) for lesson in new}, shown)


def as_history(what_worked: str) -> str:
    line = printable(
        render.escaped(f"After this error, an earlier session went on: {what_worked}.")
    )
    return render.fenced({render.HISTORY: [line]}) if what_worked else ""


def recurring(ws: Workspace) -> list[Candidate]:
    """Lessons whose error has recurred, the commonest first."""
    errors = known_errors.of_project(ws.project.id)
    signatures = [signature for signature in errors if errors[signature].sessions > 1]
    found = lessons_for(ws, signatures[: 2 * MOST_RECURRING]) if signatures else []

    def sessions(lesson: Candidate) -> int:
        return max(errors[tag].sessions for tag in lesson.card.tags if tag in errors)

    return sorted((Candidate(*each) for each in found), key=sessions, reverse=True)[:MOST_RECURRING]
