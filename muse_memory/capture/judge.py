"""How sure we are that a sentence is worth keeping: by its wording, and by the weights."""

from __future__ import annotations

from muse_memory.capture import form, plain, prose
from muse_memory.capture.cues import HINTS, LONGEST_CAPTURE
from muse_memory.capture.form import Sentence
from muse_memory.capture.weights import WEIGHTS
from muse_memory.hosts.event import ASSISTANT, TOOL, USER

CERTAIN, LIKELY, POSSIBLE, NOTHING = 4, 3, 2, 0
# The least score for each importance, chosen from the table that training/train.py prints.
BARS = {
    USER: {CERTAIN: 50, LIKELY: -50, POSSIBLE: -150},
    ASSISTANT: {CERTAIN: 125, LIKELY: 0, POSSIBLE: -125},
}
LOOSE_WORDING = 100  # added to the score of a user's statement that is not firm
# The weights read this far into a message. Past it, only plain statements count.
WEIGHED_CHARS = 1200


class Verdict:
    def __init__(self, sentence: Sentence, importance: int, reason: str, score: int = 0) -> None:
        self.sentence = sentence
        self.importance = importance
        self.reason = reason
        self.score = score


def read(role: str, text: str) -> list[Sentence]:
    """The sentences of a message that could be captures."""
    found, size, before = [], 0, ""
    if role == TOOL:  # there, "#" opens a comment in code far more often than a heading
        lines = prose.opening(text, prose.LONGEST_MESSAGE).split("\n")
        text = "\n".join(line for line in lines if not line.lstrip().startswith("# "))
    for said, listed in prose.sentences(text):
        if len(said) <= LONGEST_CAPTURE and said.count(" ") > 1:
            weighed = role != TOOL and size < WEIGHED_CHARS
            if weighed or any(map(said.lower().__contains__, HINTS)):
                found.append(Sentence(said, listed, before, weighed))
        size, before = size + len(said), said
    return found


def verdicts(
    role: str, sentences: list[Sentence], weights: dict[str, dict[str, int]] = WEIGHTS
) -> list[Verdict]:
    of_message = form.message_features(sentences)
    return [_judge(role, sentence, of_message, weights.get(role, {})) for sentence in sentences]


def _judge(role: str, sentence: Sentence, of_message: set[str], weights: dict[str, int]) -> Verdict:
    verdict = Verdict(sentence, NOTHING, "it is no plain statement")
    stated = plain.statement(sentence)
    if sentence.weighed:
        found = weights.keys() & (form.features(sentence) | form.signals(sentence) | of_message)
        counted = {name: weights[name] for name in found}
        if stated and not stated.firm and role == USER:
            counted[f"says {stated.wording!r}"] = LOOSE_WORDING
        verdict.score = sum(counted.values())
        reached = (level for level, bar in BARS[role].items() if verdict.score >= bar)
        verdict.importance = next(reached, NOTHING)
        verdict.reason = _account(role, verdict, counted)
    if stated and (floor := _worth(role, stated)) and floor >= verdict.importance:
        verdict.importance, verdict.reason = floor, f"says {stated.wording!r}"
    if verdict.importance == NOTHING:
        return verdict
    from muse_memory.capture import doubts

    if fault := doubts.unfit(sentence, stated):
        return Verdict(sentence, NOTHING, fault)
    if doubt := doubts.doubt(sentence, stated):
        verdict.importance = min(verdict.importance, POSSIBLE if sentence.asks else LIKELY)
        verdict.reason += f"; but {doubt}"
    elif role == ASSISTANT and stated and stated.kind in ("rule", "preference"):
        verdict.importance = min(verdict.importance, LIKELY)  # only the user sets rules
    return verdict


def _worth(role: str, stated: plain.Statement) -> int:
    """The least that a statement is worth. An assistant finds a root cause for every small bug."""
    if not stated.firm:
        return POSSIBLE if role == USER else NOTHING
    if role == USER:
        return LIKELY if stated.kind == "milestone" else CERTAIN
    agreed = stated.kind == "decision" and stated.wording.startswith(("we ", "the team "))
    return CERTAIN if role == ASSISTANT and agreed else POSSIBLE


def _account(role: str, verdict: Verdict, weights: dict[str, int]) -> str:
    """The score, the bar that it reached or missed, and the features that did most for that."""
    bar = BARS[role][verdict.importance or POSSIBLE]
    weights.pop(form.ANY_SENTENCE, None)
    ranked = sorted(sorted(weights), key=weights.__getitem__, reverse=verdict.score >= bar)
    most = ", ".join(f"{name} {weights[name]:+}" for name in ranked[:3])
    return f"scores {verdict.score} against a bar of {bar} ({most})"
