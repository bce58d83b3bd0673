"""Text to search terms. Topics and queries go through the same function.

Stems are by Porter's algorithm (1980).
"""

from __future__ import annotations

from functools import lru_cache

from muse_memory.search.word_lists import STOPWORDS

LONGEST_TERM = 40
_SEPARATORS = {code: " " for code in range(128) if not chr(code).isalnum()}
_UNSPACED = "[\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_SPELLED_OUT = (("++", "plusplus "), ("C#", "csharp "), ("c#", "csharp "), ("F#", "fsharp "))


def terms(text: str) -> list[str]:
    """Stems, in order. An identifier gives its parts too; unspaced scripts give pairs."""
    return [term for chunk in text.split() for term in _terms_of(chunk)]


@lru_cache(20_000)  # bounded, because the MCP server lives for a whole session
def _terms_of(chunk: str) -> list[str]:
    for name, spelled in _SPELLED_OUT:
        chunk = chunk.replace(name, spelled)
    found = []
    for word in chunk.translate(_SEPARATORS).split() if chunk.isascii() else _foreign_words(chunk):
        for part in (word, *_camel_case_parts(word)):
            part = part.casefold()
            if part not in STOPWORDS and len(part) <= LONGEST_TERM:
                found.append(stem(part) if part.isascii() and part.isalpha() else part)
    return found


def _camel_case_parts(word: str) -> list[str]:
    """The parts of `RetryPolicy` or `HTTPServer`; nothing for an ordinary word."""
    if word[1:].islower() or word.isupper() or len(word) > LONGEST_TERM:
        return []
    cuts = [
        index
        for index in range(1, len(word) - 1)
        if word[index].isupper()
        and (word[index - 1].islower() or (word[index + 1].islower() and index + 2 < len(word)))
    ]
    return [word[start:end] for start, end in zip([0, *cuts], [*cuts, len(word)])] if cuts else []


def _foreign_words(chunk: str) -> list[str]:
    import unicodedata

    bare = "".join(c for c in unicodedata.normalize("NFKD", chunk) if not "\u0300" <= c <= "\u036f")
    spaced = "".join(
        c if unicodedata.category(c)[0] in "LNM" and not "\ufe00" <= c <= "\ufe0f" else " "
        for c in unicodedata.normalize("NFC", bare)
    )
    if max(spaced, default="") < "\u0e00":  # spares a hook the compiling of the pattern
        return spaced.split()
    import re

    words: list[str] = []
    for number, run in enumerate(re.split(f"({_UNSPACED}+)", spaced)):
        words += (
            [run[i : i + 2] for i in range(max(1, len(run) - 1))] if number % 2 else run.split()
        )
    return words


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
