"""Cutting one-line text at sentences."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_STUB = 100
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


def around(line: str, stems: set[str], limit: int) -> str:
    """At most `limit` characters that include the sentence with the most of these stems."""
    if len(line) <= limit:
        return line
    parts = sentences(line, limit)
    # A stem's last letter may not be the word's: "deploi", "retri".
    roots = [stem[:-1] if len(stem) > 3 else stem for stem in stems]
    counts = [sum(root in part.lower() for root in roots) for part in parts]
    first = last = counts.index(max(counts))
    while last + 1 < len(parts) and len(" ".join(parts[first : last + 2])) <= limit:
        last += 1
    while first and len(" ".join(parts[first - 1 : last + 1])) <= limit:
        first -= 1
    text = " ".join(parts[first : last + 1])
    is_cut = last + 1 < len(parts) and text[-1] not in "".join(_ENDINGS)
    return f"{text[: limit - 1]}…" if is_cut else text


def clipped(line: str, limit: int) -> str:
    """At most `limit` characters: whole sentences if they fill enough of it, else whole words."""
    if len(line) <= limit:
        return line
    end = max(line.rfind(ending, 0, limit) for ending in _ENDINGS)
    if end > limit // 3:
        return line[: end + 1]
    space = line.rfind(" ", limit // 2, limit - 1)
    return line[: space if space > 0 else limit - 1].rstrip(" ,;:") + "…"


def cut_evenly(parts: Sequence[str], limit: int) -> list[str]:
    """Parts that, joined by spaces, fit the limit. Each cut shows, and none leaves a mere stub."""
    kept: list[str] = []
    least = 0
    for part in parts:
        least += min(len(part), _STUB) + 1
        if kept and least > limit + 1:
            kept[-1] = kept[-1].rstrip(".…") + "…"
            break
        kept.append(part)
    rooms = shares([len(part) for part in kept], limit + 1 - len(kept))
    return [
        part if len(part) <= room else clipped(part, room - 1).rstrip(".…") + "…"
        for part, room in zip(kept, rooms)
    ]


def shares(wanted: list[int], room: int) -> list[int]:
    """Divide the room evenly. What one does not need goes to the others."""
    given = list(wanted)
    for served, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        given[place] = min(wanted[place], room // (len(wanted) - served))
        room -= given[place]
    return given
