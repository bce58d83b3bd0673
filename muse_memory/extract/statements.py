"""The few wordings that code may take for a standing statement, and the signs of a correction.

Do not add a wording that was missed: the turn is in the session log, and a reflection will see it.
"""

from __future__ import annotations

import re

from muse_memory.extract import prose

LONGEST_PROMPT = 1200  # a longer one is a plan or a brief, whose rules end with its job
MOST_STATEMENTS = 5

_EVERYWHERE = (
    r"\b(?:in|for|across|on) (?:all|every|any|each)(?: of)?(?: my| our)?(?: other)? "
    r"(?:project|repo|repositor|codebase)\w*"
)
_LASTS = rf"(?:from now on|from here on|going forward(?! with)|{_EVERYWHERE})"
_REMEMBER = r"(?:remember(?: that|:)|for future reference,?) "
_LEAD_IN = r"(?:(?:ok|okay|no|and|also|oh|btw|fyi|actually|please|in this (?:repo|project))[,:]? )*"
# kind: how such a sentence opens. The first that fits counts.
_FORMS = {
    "rule": r"(?:(?:(?:you|we) (?:should|must) |make sure (?:to|you) |remember to )?(?:always|never)"
    r"|(?:do not|don't) ever|rule:)(?:,? ever)? ",
    "decision": r"(?:we(?:'ve| have)? (?:decided|agreed|chose|settled on)|decision:) ",
    "preference": r"(?:(?:i|we) (?:\w+ly )?prefer (?!(?:the|a|an|to|not|if|your)\b)|i always want )",
    "fact": r"(?:we (?:only |don't |do not |no longer )?use"
    r"|(?:this|our) (?:project|repo|repository|codebase|team) uses) (?!(?:the|a|an|too)\b)",
}
# A sentence with none of these needs no pattern compiled.
_CUES = (
    *("always", "ever", "rule:", "decid", "decision:", "agreed", "chose", "settled", "prefer"),
    *("we ", " uses ", "now on", "here on", "forward", "future", "remember", " all "),
    *(" any ", " each "),
)
# After "always" or "never", these report what happens, or say what a screen should do.
_NO_ORDER = (
    r"(?:mind|the|an?|been|seen|heard|get|got|true|false|null|show|display|hide|open|render"
    r"|\w+[^su]s|\w{2,}[^e]ed|\w{3,}ing)\b"
)
_IN_PASSING = (
    r"\b(?:for now|right now|today|tonight|this once|temporarily|maybe|perhaps|might|probably"
    r"|i think|i guess|option \w|above|below(?! \d))\b"
)
_POINTS_AT_THE_WORK = (
    r"\b(?:this|these|those)\b(?! (?:repo|project|codebase|machine|team))"
    r"|^(?:\S+ ){1,3}(?:it|that|them|so)\b|\b(?:that|one|ones|here)\W*$"
)
_GIVES_A_ROLE = ("you are a", "you are the", "your task", "your job")
# "Always", "never" and "from now on" in other languages. They only name the kind of a saved note.
_RULE_WORDS = frozenset(
    "immer nie niemals stets künftig siempre nunca jamás toujours jamais désormais sempre mai"
    " altijd nooit voortaan alltid aldrig zawsze nigdy asla selalu jangan luôn всегда никогда"
    " впредь завжди ніколи".split()
)
# In a prompt these are about the task. Someone who saves one means it to last.
_SAVED_ORDERS = {"don't": "rule", "stop": "rule", "prefer": "preference"}
_UNSPACED_RULE_WORDS = (
    "总是 總是 始终 永远 一律 以后 每次 必须 不要 禁止 常に 必ず 今後 絶対 항상 절대 앞으로 반드시"
).split()
_CORRECTS = (
    *(" told you ", " already said ", " i said ", " how many times ", " you keep ", " you forgot "),
    *(" you always ", " why did you ", " why didn't you ", " stop that ", " stop doing "),
    *(" stop using ", " next time ", " every time ", " whenever you ", " from now on "),
    *(" going forward ", " in the future ", " remember ", " don't forget "),
)
_OPENS_A_CORRECTION = ("no,", "no.", "no!", "nope", "wrong")


class Stated:
    """A sentence in one of the plain forms. One that is not `is_certain` may be about this task."""

    def __init__(self, text: str, kind: str, *, is_certain: bool) -> None:
        self.text, self.kind, self.is_certain = text, kind, is_certain


def stated_in(lines: list[str]) -> list[Stated]:
    """Certain are a sentence that says it will last, and a prompt that is nothing but statements."""
    own = prose.own_lines(lines)
    whole = " ".join(own).lower()
    if not any(cue in whole for cue in _CUES):
        return []
    is_brief = len(whole) > LONGEST_PROMPT or whole.startswith(_GIVES_A_ROLE)
    is_brief = is_brief or sum(line.startswith("#") for line in own) > 2
    said = [sentence for line in own for sentence in prose.sentences(line)]
    found = [] if is_brief else list(filter(None, map(_statement, said)))
    is_all = len(found) == len(said) and len(own) == len(lines)
    for stated in found:
        stated.is_certain |= is_all
    return found[:MOST_STATEMENTS]


def _statement(sentence: str) -> Stated | None:
    words = _plain(sentence)
    if len(sentence) > prose.LONGEST_SENTENCE or "?" in words or words.endswith(":"):
        return None
    kind, start, says_it_lasts = _form(words)
    if not kind:
        return None
    rest = re.sub(_LASTS, "", words[start:]).strip(" ,")
    is_particular = re.search(_IN_PASSING, words) or re.search(_POINTS_AT_THE_WORK, rest)
    if is_particular or (len(rest.split()) < 2 and kind == "rule" and "-" not in rest):
        return None
    text = re.sub(rf"(?i)^{_LEAD_IN}{_REMEMBER}", "", sentence)
    return Stated(text, kind, is_certain=says_it_lasts)


def _plain(sentence: str) -> str:
    """What is quoted or in backticks is mentioned, not said."""
    words = sentence.lower().replace("\u2019", "'")
    return re.sub(r'`[^`]*`|"[^"]*"', "code", words) if '"' in words or "`" in words else words


def _form(words: str) -> tuple[str, int, bool]:
    """The kind, where the statement's subject starts, and whether it says that it will last."""
    lead = re.match(
        rf"{_LEAD_IN}(?:({_LASTS}|in (?:the )?future)[,:]? |({_REMEMBER}))?(?:please )?", words
    )
    assert lead  # every part of it is optional
    lasts = bool(lead[1] or (": " not in words and re.search(rf" {_LASTS}\W*$", words)))
    for kind, form in _FORMS.items():
        if found := re.compile(form).match(words, lead.end()):
            if kind == "rule" and re.match(_NO_ORDER, words[found.end() :]):
                break
            return kind, found.end(), lasts or bool(lead[2])
    if lead[2]:
        return "fact", lead.end(), True
    is_a_wish = re.search(r"\b(?:will|would|may|could|want|like|plan)\b|'ll |'d |^yes", words)
    return "rule" if lasts and not is_a_wish else "", lead.end(), lasts


def kind_of(text: str) -> str:
    """The kind of a note that someone saves without naming one."""
    words = _plain(text[: prose.LONGEST_SENTENCE].lstrip("-* "))
    kinds = (_form(clause)[0] for clause in (words, *re.split(r"[,;] ", words)[1:2]))
    if kind := next(
        filter(None, kinds), _SAVED_ORDERS.get(words.replace("do not", "don't").partition(" ")[0])
    ):
        return kind
    is_foreign_rule = not _RULE_WORDS.isdisjoint(re.findall(r"\w+", words)[:5])
    is_foreign_rule |= any(word in words for word in _UNSPACED_RULE_WORDS)
    return "rule" if is_foreign_rule else "note"


def says_everywhere(text: str) -> bool:
    return bool(re.search(_EVERYWHERE, text.lower()))


def shows_correction(lines: list[str]) -> bool:
    """A sign only hastens a reflection, so a wrong or a missed one costs little."""
    said = " ".join(prose.own_lines(lines)).lower().replace("\u2019", "'")
    spaced = f" {' '.join(word.strip('.,;:!?') for word in said.split())} "
    has_cue = said.startswith(_OPENS_A_CORRECTION) or any(cue in spaced for cue in _CORRECTS)
    return has_cue and len(said) <= LONGEST_PROMPT
