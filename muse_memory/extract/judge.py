"""Scoring how likely a sentence is to teach something, by its wording and the weights."""

from __future__ import annotations

from functools import cache

from muse_memory.extract import features, plain_statements, prose
from muse_memory.extract.features import Sentence
from muse_memory.extract.weights import WEIGHTS
from muse_memory.extract.word_lists import HINTS, LONGEST_CAPTURE
from muse_memory.hosts.event import ASSISTANT, USER

CERTAIN, LIKELY, POSSIBLE, NOTHING = 4, 3, 2, 0
# The least score for each importance, chosen from the table that training/train.py prints.
BARS = {
    USER: {CERTAIN: 50, LIKELY: -50, POSSIBLE: -150},
    ASSISTANT: {CERTAIN: 75, LIKELY: -25, POSSIBLE: -125},
}
_READS_AS = {
    CERTAIN: "it reads like something that will matter in later sessions",
    LIKELY: "it will probably matter in later sessions",
    POSSIBLE: "it might matter in later sessions",
    NOTHING: "it does not read like a lasting rule, decision or fact",
}
LOOSE_WORDING = 100  # added to the score of a user's statement that is not firm
# The weights read this far into a message. Past it, only plain statements count.
SCORED_CHARS = 1200


class Verdict:
    """What a sentence is worth to `role`. `counted` holds the weight of each of its features."""

    def __init__(self, role: str, sentence: Sentence, counted: dict[str, int]) -> None:
        self.sentence = sentence
        self.counted = counted
        self.score = sum(counted.values())
        self._bars = BARS[role] if counted else {}
        self._reached = max((n for n, bar in self._bars.items() if self.score >= bar), default=0)
        self.importance = self._reached
        self.settled_by = ""  # what overruled the score
        self.doubt = ""
        self.is_stated = False  # in firm words, or in loose ones that the weights bear out

    @property
    def reason(self) -> str:
        """Plain words, then any figures in brackets that open with "score"."""
        but = f"; but {self.doubt}" if self.doubt else ""
        if self.settled_by or not self.counted:
            return (self.settled_by or "it is no plain statement") + but
        return f"{_READS_AS[self._reached]}{but} ({self._account()})"

    def _account(self) -> str:
        """The score, the bar that it reached or missed, and the features that did most for that."""
        names = sorted(self.counted.keys() - {features.ANY_SENTENCE})
        names.sort(key=self.counted.__getitem__, reverse=self._reached > NOTHING)
        most = ", ".join(f"{name} {self.counted[name]:+}" for name in names[:3])
        return f"score {self.score}, bar {self._bars[self._reached or POSSIBLE]}: {most}"


def read(role: str, text: str) -> list[Sentence]:
    """The sentences of a message that could be captures."""
    found, size, before = [], 0, ""
    is_plan = f"\n{text}".count("\n#") > 2
    for said, listed in prose.sentences(text):
        if len(said) <= LONGEST_CAPTURE and len(said.replace("-", " ").split()) > 2:
            is_scored = size < SCORED_CHARS
            if is_scored or any(map(said.lower().__contains__, HINTS)):
                found.append(Sentence(said, listed, before, is_scored))
                found[-1].in_plan = is_plan
        size, before = size + len(said), said
    return found


def verdicts(
    role: str, sentences: list[Sentence], weights: dict[str, int] | None = None
) -> list[Verdict]:
    of_message = features.message_features(sentences)
    found = [_judge(role, each, of_message, weights or _weights(role)) for each in sentences]
    for verdict in found:
        if verdict.importance != CERTAIN or role != USER:
            continue
        from muse_memory.extract.objections import is_a_brief, limits_a_job

        if is_a_brief(sentences) or limits_a_job(verdict.sentence, sentences):
            verdict.importance, verdict.doubt = LIKELY, "it is part of the brief for one job"
    return found


@cache
def _weights(role: str) -> dict[str, int]:
    table: dict[str, int] = {}
    for line in WEIGHTS.get(role, "").splitlines():
        weight, _, names = line.partition(" ")
        table.update(dict.fromkeys(names.split(" | "), int(weight)))
    return table


def _judge(role: str, sentence: Sentence, of_message: set[str], weights: dict[str, int]) -> Verdict:
    stated, counted = plain_statements.statement(sentence), {}
    if sentence.is_scored:
        found = features.of_sentence(sentence) | features.phrase_features(sentence) | of_message
        counted = {name: weights[name] for name in found if name in weights}
        if stated and not stated.firm and role == USER:
            counted[f"says {stated.wording!r}"] = LOOSE_WORDING
    verdict = Verdict(role, sentence, counted)
    if stated and stated.kind != "milestone":
        verdict.is_stated = stated.firm or verdict.score >= LOOSE_WORDING
    if stated and (floor := _least_importance(role, stated)) and floor >= verdict.importance:
        verdict.importance, verdict.settled_by = floor, f"says {stated.wording!r}"
    if verdict.importance == NOTHING:
        return verdict
    from muse_memory.extract import objections

    if fault := objections.reason_to_drop(sentence, stated):
        verdict.importance, verdict.settled_by = NOTHING, fault
    elif doubt := objections.reason_to_hold(sentence, stated):
        verdict.importance = min(verdict.importance, POSSIBLE if sentence.asks else LIKELY)
        verdict.doubt = doubt
    return verdict


def _least_importance(role: str, stated: plain_statements.Stated) -> int:
    """The least that a statement is worth. An assistant finds a root cause for every small bug."""
    if not stated.firm:
        return POSSIBLE if role == USER else NOTHING
    if role == USER:
        return LIKELY if stated.kind == "milestone" else CERTAIN
    return POSSIBLE
