"""Messages that are not in English. We cannot judge their wording, so the agent is asked to."""

from __future__ import annotations

import re

# Short words that are common in other languages of the Latin script, and not in English.
_FOREIGN = frozenset(
    """
    der das und nicht ist ein eine den dem mit für bitte wir ich vor auf zu immer nie niemals von
    el los las que por para con una del es usa siempre nunca antes y en la de
    le les des une est pas pour avec dans toujours jamais avant et du nous
    il di che non sempre mai gli della prima não uma com os em
    het een niet altijd nooit voor van och inte alltid aldrig att się nie zawsze nigdy przed
    bir ve için asla yang dan selalu jangan không luôn
    """.split()
)
_ENGLISH = frozenset(
    "the and to of is it that this you we for with be not please use always never".split()
)
# "Always", "never", "from now on" and "do not".
_RULE_WORDS = (
    r"\b(?:immer|nie|niemals|stets|ab (?:jetzt|sofort)|in zukunft|künftig|siempre|nunca|jamás"
    r"|a partir de (?:ahora|agora)|de ahora en adelante|no uses|toujours|jamais|désormais|dorénavant"
    r"|sempre|mai|d'ora in poi|altijd|nooit|voortaan|alltid|aldrig|zawsze|nigdy|her zaman|asla"
    r"|selalu|jangan|luôn|всегда|никогда|впредь|отныне|завжди|ніколи)\b"
    "|总是|總是|始终|永远|永遠|一律|以后|以後|今后|每次|必须|必須|务必|一定要|不要|禁止|不准|不许|不得"
    "|常に|必ず|今後|絶対|いつも|항상|절대|앞으로|반드시"
)


def is_foreign(text: str) -> bool:
    prose = "".join(text.lower().split("`")[::2])
    other_script = sum(letter.isalpha() and letter > "\u036f" for letter in prose)
    words = set(re.findall(r"\w+", prose))
    if other_script > 4 or len(words & _FOREIGN) > max(1, len(words & _ENGLISH)):
        return True
    # A short rule may show its language by nothing but its "always" or "never".
    return len(words) > 3 and words.isdisjoint(_ENGLISH) and bool(re.search(_RULE_WORDS, prose))


def is_foreign_rule(text: str) -> bool:
    opens_with_one = re.match(_RULE_WORDS, text.lower())
    return bool(opens_with_one or (is_foreign(text) and re.search(_RULE_WORDS, text.lower())))
