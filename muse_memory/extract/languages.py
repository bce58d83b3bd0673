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
    "immer|nie|niemals|stets|ab jetzt|ab sofort|in zukunft|künftig|siempre|nunca|jamás|no uses"
    "|a partir de ahora|a partir de agora|de ahora en adelante|toujours|jamais|désormais|dorénavant"
    "|sempre|mai|ora in poi|altijd|nooit|voortaan|alltid|aldrig|zawsze|nigdy|her zaman|asla"
    "|selalu|jangan|luôn|всегда|никогда|впредь|отныне|завжди|ніколи"
).split("|")
_UNSPACED_RULE_WORDS = (
    "总是 總是 始终 永远 永遠 一律 以后 以後 今后 每次 必须 必須 务必 一定要 不要 禁止 不准 不许 不得 "
    "常に 必ず 今後 絶対 いつも 항상 절대 앞으로 반드시"
).split()


def is_foreign(text: str) -> bool:
    prose = "".join(text.lower().split("`")[::2])
    other_script = sum(letter.isalpha() and letter > "\u036f" for letter in prose)
    words = set(re.findall(r"\w+", prose))
    if other_script > 4 or len(words & _FOREIGN) > max(1, len(words & _ENGLISH)):
        return True
    # A short rule may show its language by nothing but its "always" or "never".
    return len(words) > 3 and words.isdisjoint(_ENGLISH) and _rule_word_at(prose) >= 0


def is_foreign_rule(text: str) -> bool:
    place = _rule_word_at(text.lower())
    return place == 0 or (place > 0 and is_foreign(text))


def _rule_word_at(text: str) -> int:
    spaced = " " + " ".join(re.findall(r"\w+", text)) + " "
    places = [spaced.find(f" {word} ") for word in _RULE_WORDS] + list(
        map(text.find, _UNSPACED_RULE_WORDS)
    )
    return min((place for place in places if place >= 0), default=-1)
