"""What one message teaches. A pure function of its role and text."""

from __future__ import annotations

import re

from muse_memory.capture import cues
from muse_memory.hosts.event import ASSISTANT, TOOL, USER

LONGEST_CAPTURE = 400
MOST_CAPTURES = {USER: 5, ASSISTANT: 2, TOOL: 2}


class Capture:
    """`importance` is also how sure we are: by default, 4 and up files without review."""

    def __init__(self, text: str, kind: str, importance: int, reason: str) -> None:
        self.text = text
        self.kind = kind
        self.importance = importance
        self.reason = reason
        self.everywhere = bool(re.search(cues.EVERYWHERE, text.lower()))


def might_teach(role: str, text: str) -> bool:
    """A first look that costs a hook next to nothing."""
    lowered = text.lower()
    return any(hint in lowered for hint in cues.HINTS)


def extract(role: str, text: str) -> list[Capture]:
    if not might_teach(role, text):
        return []
    from muse_memory.capture.prose import sentences
    from muse_memory.redaction import redact

    judged = (_judge(role, sentence) for sentence in sentences(redact(text)))
    captures = sorted(filter(None, judged), key=lambda capture: -capture.importance)
    return captures[: MOST_CAPTURES[role]]


def asked_for(text: str) -> list[Capture]:
    """The capture for text that the user has told us to remember."""
    from muse_memory.redaction import redact

    text = redact(" ".join(text.split()))
    fits = 0 < len(text) <= LONGEST_CAPTURE and not _is_credential(text) and "<private>" not in text
    return [Capture(text, kind_of(text), 4, "the user asked for it")] if fits else []


def kind_of(text: str) -> str:
    lowered = text[:LONGEST_CAPTURE].lower().lstrip("-* ")
    return next((kind for kind, _, cue in cues.CUES if re.search(cue, lowered)), "note")


def _is_credential(redacted: str) -> bool:
    from muse_memory.redaction import words_beside_secrets

    return "[redacted:" in redacted and words_beside_secrets(redacted) < 7


def _judge(role: str, sentence: str) -> Capture | None:
    lowered = sentence.lower().replace("\u2019", "'")
    if len(sentence) > LONGEST_CAPTURE or len(sentence.split()) < 3 or _is_credential(sentence):
        return None
    if not might_teach(role, sentence) or re.search(cues.UNFIT, lowered):
        return None
    for kind, importance, cue in cues.CUES:
        if found := re.search(cue, lowered):
            if role == TOOL:
                importance = 2
            elif role == ASSISTANT and kind not in ("decision", "fix"):
                importance = min(importance, 3)
            text = re.sub(cues.REQUEST_TO_REMEMBER, "", sentence, flags=re.IGNORECASE)
            kind = kind if text == sentence or kind_of(text) == "note" else kind_of(text)
            return Capture(text, kind, importance, f"says {found[0].strip()!r}")
    return None
