"""Unified diffs in near-linear time.

`difflib` alone is quadratic: with every other line changed it takes 0.5 s for 4,000 lines, and was
stopped after 25 s on a topic of 1 MiB, which takes 0.2 s here.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

from muse_memory.redaction import redact
from muse_memory.store.old_encodings import stored_text
from muse_memory.text import tidy

_LONGEST_GAP = 60  # lines; a longer stretch without a unique line is shown as replaced whole


def line_diff(before: bytes | None, after: bytes | None, old_name: str, new_name: str) -> str:
    old, new = (redact(tidy(stored_text(data or b""))).splitlines() for data in (before, after))
    lines = []
    for hunk in LineMatcher(old, new).get_grouped_opcodes():
        first, last = hunk[0], hunk[-1]
        lines.append(f"@@ -{_span(first[1], last[2])} +{_span(first[3], last[4])} @@")
        for tag, old_start, old_end, new_start, new_end in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in old[old_start:old_end]]
            lines += [] if tag == "equal" else [f"+{line}" for line in new[new_start:new_end]]
    if not lines:
        return ""
    old_name = "/dev/null" if before is None else old_name
    new_name = "/dev/null" if after is None else new_name
    return "\n".join([f"--- {old_name}", f"+++ {new_name}", *lines, ""])


def with_endings_of(model: str, text: str) -> str:
    """`text`, whose lines end in LF, with each line's ending in `model`. A new one has its neighbour's."""
    old, endings = tidy(model).split("\n"), re.findall(r"\r\n?|\n", model)
    new, pieces = text.split("\n"), []
    for _, i, i_end, j, j_end in LineMatcher(old, new).get_opcodes():
        for place, line in enumerate(new[j:j_end], i):
            pieces += [line, endings[max(0, min(place, i_end - 1, len(endings) - 1))]]
    return "".join(pieces[:-1])


def _span(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


class LineMatcher(SequenceMatcher):  # type: ignore[type-arg]
    """Matches the lines that are unique in both texts first, and then the gaps between them."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        runs: list[list[int]] = []
        for i, j in self._pairs():
            if runs and (runs[-1][0] + runs[-1][2], runs[-1][1] + runs[-1][2]) == (i, j):
                runs[-1][2] += 1
            else:
                runs.append([i, j, 1])
        return [Match(*run) for run in (*runs, [len(self._old), len(self._new), 0])]

    def _pairs(self) -> Iterator[tuple[int, int]]:
        i = j = 0
        for next_i, next_j in _anchors(self._old, self._new):
            yield from _within_gap(self._old[i:next_i], self._new[j:next_j], i, j)
            yield next_i, next_j
            i, j = next_i + 1, next_j + 1
        yield from _within_gap(self._old[i:], self._new[j:], i, j)


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The most unique lines that stand in the same order in both, by patience sorting."""
    in_old, in_new = Counter(old), Counter(new)
    place = {line: j for j, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    piles: list[int] = []
    below: dict[int, tuple[int, int]] = {}  # by place in `new`: place in `old`, previous anchor
    for i, j in ((i, place[line]) for i, line in enumerate(old) if line in place):
        pile = bisect(piles, j)
        below[j] = i, piles[pile - 1] if pile else -1
        piles[pile : pile + 1] = [j]
    anchors, j = [], piles[-1] if piles else -1
    while j >= 0:
        anchors.append((below[j][0], j))
        j = below[j][1]
    return anchors[::-1]


def common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many lines or characters they start with in common, and of the rest, end with."""
    head = _in_common(old, new)
    return head, _in_common(old[head:][::-1], new[head:][::-1])


def _in_common(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (n for n, (one, other) in enumerate(zip(old, new)) if one != other)
    return next(differing, min(len(old), len(new)))


def _within_gap(old: list[str], new: list[str], i: int, j: int) -> Iterator[tuple[int, int]]:
    head, tail = common_ends(old, new)
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [(0, 0, head)]
    if all(0 < len(middle) <= _LONGEST_GAP for middle in middles):
        found = SequenceMatcher(None, *middles).get_matching_blocks()
        blocks += [(head + a, head + b, size) for a, b, size in found]
    for a, b, size in (*blocks, (len(old) - tail, len(new) - tail, tail)):
        yield from ((i + a + n, j + b + n) for n in range(size))
