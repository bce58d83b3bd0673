"""Text to search terms. Topics and queries go through the same function."""

from __future__ import annotations

from muse_memory.search.stemmer import stem
from muse_memory.search.word_lists import STOPWORDS

LONGEST_TERM = 40
_SEPARATORS = {code: " " for code in range(128) if not chr(code).isalnum()}
_UNSPACED = "[\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_SPELLED_OUT = (("++", "plusplus "), ("C#", "csharp "), ("c#", "csharp "), ("F#", "fsharp "))
_known: dict[str, list[str]] = {}


def terms(text: str) -> list[str]:
    """Stems, in order. An identifier gives its parts too; unspaced scripts give pairs."""
    if len(_known) > 200_000:  # the MCP server lives for a whole session
        _known.clear()
    found: list[str] = []
    for chunk in text.split():
        known = _known.get(chunk)
        if known is None:
            known = _known[chunk] = _terms_of(chunk)
        found += known
    return found


def _terms_of(chunk: str) -> list[str]:
    for name, spelled in _SPELLED_OUT:
        chunk = chunk.replace(name, spelled)
    found = []
    for word in chunk.translate(_SEPARATORS).split() if chunk.isascii() else _foreign_words(chunk):
        for part in (word, *_humps(word)):
            part = part.casefold()
            if part not in STOPWORDS and len(part) <= LONGEST_TERM:
                found.append(stem(part) if part.isascii() and part.isalpha() else part)
    return found


def _humps(word: str) -> list[str]:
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
