"""Cutting one-line text at sentences."""

from __future__ import annotations

_ENDINGS = (". ", "! ", "? ", "。", "！", "？")  # noqa: RUF001


def sentences(line: str, longest: int) -> list[str]:
    """The sentences of a line. One that is too long comes in pieces, cut between words."""
    for ending in _ENDINGS:
        line = line.replace(ending, ending.strip() + "\n")
    found = []
    for sentence in line.split("\n"):
        start = 0
        while len(sentence) - start > longest:
            space = sentence.rfind(" ", start + longest // 2, start + longest)
            end = space if space > 0 else start + longest
            found.append(sentence[start:end].strip())
            start = end
        found.append(sentence[start:].strip())
    return [sentence for sentence in found if sentence]


def clipped(line: str, limit: int) -> str:
    """At most `limit` characters: whole sentences if they fill enough of it, else whole words."""
    if len(line) <= limit:
        return line
    end = max(line.rfind(ending, 0, limit) for ending in _ENDINGS)
    if end > limit // 3:
        return line[: end + 1]
    space = line.rfind(" ", limit // 2, limit - 1)
    return line[: space if space > 0 else limit - 1].rstrip(" ,;:") + "…"
