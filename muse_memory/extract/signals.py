"""Signals: sentences that may teach something. Certain ones are filed; the agent is asked the rest."""

from __future__ import annotations

from functools import lru_cache

from muse_memory.extract import judge, plain_statements, prose, remarks
from muse_memory.extract.features import Sentence
from muse_memory.extract.remarks import FAIR, STRONG, WEAK
from muse_memory.extract.word_lists import EVERYWHERE, LONGEST_CAPTURE
from muse_memory.hosts.event import ASSISTANT, USER
from muse_memory.redaction import UNSURE, redact, redact_unasked, words_beside_secrets

CERTAIN = 4
MOST_SIGNALS = 5
# In a longer message, which is a plan or a specification, only plain statements count.
LONGEST_REMARK = 1200
# Passing talk uses the words of a remark too, so the weights must not speak against it.
CURT_WORDS = 8  # unless the remark is all that the sentence says
LEAST_SCORE = {STRONG: -250, FAIR: -150}
_STRENGTHS = {judge.CERTAIN: STRONG, judge.LIKELY: FAIR, judge.POSSIBLE: WEAK}


class Signal:
    """`strength` runs from WEAK to CERTAIN, which files itself.

    One that `stands_alone` would make a note as it is, so it is worth the user's review.
    """

    def __init__(self, text: str, kind: str, strength: int, reason: str) -> None:
        self.text, self.kind, self.strength, self.reason = text, kind, strength, reason
        self.stands_alone = strength == CERTAIN
        self.is_foreign = False
        self.everywhere = any(f" {phrase}" in f" {text.lower()}" for phrase in EVERYWHERE)


def in_prompt(prompt: str, question: str = "") -> list[Signal]:
    """The strongest first. `question` is the one that the prompt answers, if any."""
    text = cleaned(prompt)
    said = [sentence for sentence, _ in prose.sentences(text)]
    is_short = sum(map(len, said)) <= LONGEST_REMARK
    found = []
    if question and remarks.consents(question, text):
        reason = "the user agrees to a way of working"
        found.append(Signal(said[0] if said else "yes", "rule", STRONG, reason))
    if is_short and prose.is_foreign(" ".join(said)):
        found.append(_foreign(said))
    else:
        verdicts = judge.verdicts(USER, judge.read(USER, text))
        found += filter(None, (_signal(verdict, is_short=is_short) for verdict in verdicts))
    return _best(found, MOST_SIGNALS)


def in_reply(reply: str) -> list[Signal]:
    """The assistant's prose is never a note. At most, the agent is asked whether it found a lesson."""
    verdicts = judge.verdicts(ASSISTANT, judge.read(ASSISTANT, cleaned(reply)))
    verdicts.sort(key=lambda verdict: -verdict.score)
    reason = "your last reply may have reported something that was hard to find"
    found = [
        Signal(verdict.sentence.text, "fix", WEAK, reason)
        for verdict in verdicts
        if verdict.importance and not verdict.sentence.asks
    ]
    return _best(found, 1)


def passed_over(prompt: str) -> list[tuple[str, str]]:
    """Each sentence that gave no signal, and why. An empty sentence stands for them all."""
    from muse_memory.extract import objections

    verdicts = judge.verdicts(USER, judge.read(USER, cleaned(prompt)))
    taken = " ".join(signal.text for signal in in_prompt(prompt))
    if not (verdicts or taken):
        wanted = f"of three words to {LONGEST_CAPTURE} characters"
        return [("", f"no sentence {wanted} stands outside code, quotes, logs and tags")]
    left = (v for v in verdicts if objections.standalone_text(v.sentence) not in taken)
    return [(redact(verdict.sentence.text), verdict.reason) for verdict in left]


def in_remember_command(text: str) -> list[Signal]:
    """The signal for text that the user has told us to remember."""
    if len(text) > 10 * LONGEST_CAPTURE or prose.has_private(text):
        return []
    text = redact(" ".join(text.split()))
    return _best([Signal(text, kind_of(text), CERTAIN, "the user asked for it")], 1)


def kind_of(text: str) -> str:
    opening = text[:LONGEST_CAPTURE].lstrip("-* ")
    if stated := plain_statements.statement(Sentence(opening)):
        return stated.kind
    return "rule" if prose.is_foreign_rule(opening) else "note"


@lru_cache(1)
def cleaned(text: str) -> str:
    """Only the whole text shows a secret that spans sentences."""
    return redact_unasked(prose.opening(prose.without_private(text), prose.LONGEST_MESSAGE + 2000))


def _signal(verdict: judge.Verdict, *, is_short: bool) -> Signal | None:
    sentence = verdict.sentence
    remark = remarks.remark_in(sentence) if is_short else None
    if not (verdict.importance or remark):
        return None
    from muse_memory.extract import objections

    if verdict.importance == judge.CERTAIN and verdict.is_stated:
        text = objections.standalone_text(sentence)
        return Signal(text, plain_statements.kind(sentence), CERTAIN, verdict.reason)
    if not is_short or objections.one_off(sentence):
        return None
    strength = _STRENGTHS.get(verdict.importance, 0)
    if strength == WEAK and objections.orders_work(sentence):
        strength = 0
    kind, reason = plain_statements.kind(sentence), "the user may have said something that lasts"
    if remark:
        is_idle_question = sentence.asks and remark.strength < STRONG
        is_curt = remark.strength == STRONG and len(sentence.words) <= CURT_WORDS
        is_borne_out = (
            remark.is_unmistakable or is_curt or verdict.score >= LEAST_SCORE[remark.strength]
        )
        if is_borne_out and not is_idle_question:
            agreed = strength >= FAIR  # the wording and the weights point the same way
            strength = max(strength, STRONG if agreed else remark.strength)
            kind, reason = kind if kind != "fact" else remark.kind, remark.reason
    if verdict.is_stated and verdict.importance:
        strength = max(strength, FAIR if sentence.asks else STRONG)
    if not strength:
        return None
    signal = Signal(objections.standalone_text(sentence), kind, strength, reason)
    signal.stands_alone = verdict.importance == judge.CERTAIN
    return signal


def _foreign(said: list[str]) -> Signal:
    rule = next(filter(prose.is_foreign_rule, said), "")
    reason = "the user may have said something that lasts"
    text = (rule or " ".join(said))[:LONGEST_CAPTURE]
    signal = Signal(text, "rule" if rule else "note", STRONG if rule else WEAK, reason)
    signal.is_foreign = not rule
    return signal


def _best(signals: list[Signal], count: int) -> list[Signal]:
    kept: dict[str, Signal] = {}
    for signal in sorted(signals, key=lambda signal: -signal.strength):
        # Again: without Markdown, a secret may be beside its name.
        signal.text = redact_unasked(signal.text)
        is_credential = "[redacted:" in signal.text and words_beside_secrets(signal.text) < 7
        if 0 < len(signal.text) <= LONGEST_CAPTURE and not (is_credential or UNSURE in signal.text):
            kept.setdefault(signal.text, signal)
    return list(kept.values())[:count]
