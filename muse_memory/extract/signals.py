"""What one message teaches. A pure function of its role and text.

Every tool call imports this module, so the judge is imported only once there is text to judge.
"""

from __future__ import annotations

from muse_memory.extract.cues import EVERYWHERE, HINTS, LONGEST_CAPTURE
from muse_memory.hosts.event import ASSISTANT, TOOL, USER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.extract.judge import Verdict

MOST_CAPTURES = {USER: 5, ASSISTANT: 2, TOOL: 2}


class Capture:
    """`importance` is also how sure we are: 4 files without review, 3 is likely, 2 is possible."""

    def __init__(self, text: str, kind: str, importance: int, reason: str) -> None:
        self.text = text
        self.kind = kind
        self.importance = importance
        self.reason = reason
        lowered = f" {text.lower()}"
        self.everywhere = any(f" {phrase}" in lowered for phrase in EVERYWHERE)


def might_teach(role: str, text: str) -> bool:
    """A first look that costs a hook next to nothing."""
    if role != TOOL:
        return text.count(" ") > 1
    return any(map(text.lower().__contains__, HINTS))


def extract(role: str, text: str) -> list[Capture]:
    """The surest captures first."""
    if not might_teach(role, text):
        return []
    verdicts = _verdicts(role, text)
    if not any(verdict.importance for verdict in verdicts):
        return []
    # Only the whole text shows a secret that spans sentences.
    if (redacted := _redacted(text)) != text:
        verdicts = _verdicts(role, redacted)
    return list(_chosen(role, verdicts).values())


def explain(role: str, text: str) -> list[tuple[str, str]]:
    """Each sentence that `extract` passes over, and why. An empty sentence stands for them all."""
    verdicts = _verdicts(role, _redacted(text)) if might_teach(role, text) else []
    if not verdicts:
        if role == TOOL:
            return [("", "tool output counts only where it makes a plain statement")]
        wanted = f"of three words to {LONGEST_CAPTURE} characters"
        return [("", f"no sentence {wanted} stands outside code, quotes, logs and tags")]
    chosen = _chosen(role, verdicts)
    return [
        (_redacted(verdict.sentence.text), _why_not(verdict))
        for verdict in verdicts
        if verdict not in chosen
    ]


def asked_for(text: str) -> list[Capture]:
    """The capture for text that the user has told us to remember."""
    text = _redacted(" ".join(text.split()))
    fits = 0 < len(text) <= LONGEST_CAPTURE and not _is_credential(text)
    if not fits or "<private" in text.lower():
        return []
    return [Capture(text, kind_of(text), 4, "the user asked for it")]


def kind_of(text: str) -> str:
    from muse_memory.extract import form, plain

    stated = plain.statement(form.Sentence(text[:LONGEST_CAPTURE].lstrip("-* ")))
    return stated.kind if stated else "note"


def _verdicts(role: str, text: str) -> list[Verdict]:
    from muse_memory.extract import judge

    return judge.verdicts(role, judge.read(role, text))


def _chosen(role: str, verdicts: list[Verdict]) -> dict[Verdict, Capture]:
    chosen: dict[Verdict, Capture] = {}
    for verdict in sorted(verdicts, key=lambda verdict: -verdict.importance):
        if not verdict.importance or len(chosen) == MOST_CAPTURES[role]:
            break
        capture = _capture(verdict)
        if capture and all(capture.text != other.text for other in chosen.values()):
            chosen[verdict] = capture
    return chosen


def _capture(verdict: Verdict) -> Capture | None:
    from muse_memory.extract import doubts, plain

    # Again, because taking out Markdown can put a secret beside its name.
    text = _redacted(doubts.standing_alone(verdict.sentence))
    if len(text) > LONGEST_CAPTURE or _is_credential(text):
        return None
    return Capture(text, plain.kind(verdict.sentence), verdict.importance, verdict.reason)


def _why_not(verdict: Verdict) -> str:
    if not verdict.importance:
        return verdict.reason
    if _capture(verdict):
        return "enough is already kept from this message"
    return "too little or too much is left once credentials are redacted"


def _redacted(text: str) -> str:
    from muse_memory.redaction import redact

    return redact(text)


def _is_credential(redacted: str) -> bool:
    from muse_memory.redaction import words_beside_secrets

    return "[redacted:" in redacted and words_beside_secrets(redacted) < 7
