"""Porter's stemming algorithm (1980), for lower-case English words."""

from __future__ import annotations


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.partition(">")[::2] for pair in pairs.split())


_COMPOUND = _table(
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e "
    "ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous "
    "aliti>al iviti>ive biliti>ble logi>log"
)
_SIMPLE = _table("icate>ic ative alize>al iciti>ic ical>ic ful ness")
_FINAL = _table("al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize")


def _shape(word: str) -> str:
    """A `c` for each consonant and a `v` for each vowel."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape[-1:] == "c") else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _ends_short(word: str) -> bool:
    return _shape(word).endswith("cvc") and word[-1] not in "wxy"


def _uninflected(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    base = word[:-2] if word.endswith("ed") else word.removesuffix("ing")
    if base == word or "v" not in _shape(base):
        return word
    if base[-1:] == base[-2:-1] and base[-1] not in "aeioulsz":
        return base[:-1]
    restore = base.endswith(("at", "bl", "iz")) or (_measure(base) == 1 and _ends_short(base))
    return base + "e" if restore else base


def _replaced(word: str, suffixes: dict[str, str], least: int) -> str:
    for length in range(7, 1, -1):
        base, suffix = word[:-length], word[-length:]
        if base and suffix in suffixes:
            allowed = _measure(base) >= least and (suffix != "ion" or base[-1] in "st")
            return base + suffixes[suffix] if allowed else word
    return word


def stem(word: str) -> str:
    if len(word) < 3:
        return word
    word = _uninflected(word)
    if word.endswith("y") and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    word = _replaced(_replaced(_replaced(word, _COMPOUND, 1), _SIMPLE, 1), _FINAL, 2)
    if word.endswith("e"):
        measure = _measure(word[:-1])
        if measure > 1 or (measure == 1 and not _ends_short(word[:-1])):
            word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
