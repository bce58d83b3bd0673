"""Merging two versions of a topic: frontmatter key by key, and the body line by line.

Nothing that either side wrote is dropped, and no marker is ever written. Where both rewrote the
same thing, the result is two whole topics that differ only there.

`git merge-file` does not serve. It reports a conflict when two machines each append a line, and
with `--union` it silently keeps both rewrites of a line, or copies frontmatter into the body.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import islice, product
from typing import NamedTuple

from muse_memory.extract.contradiction import differs_in_a_number, differs_in_symbols, negates
from muse_memory.extract.similarity import Statement
from muse_memory.search.entry import COMMITS, HANDOFF
from muse_memory.search.terms import terms
from muse_memory.store import sections
from muse_memory.store.diff import LineMatcher
from muse_memory.store.links import links_in
from muse_memory.store.topic import Topic, blocks, checksum, is_heading, plain
from muse_memory.text import with_newlines_of
from muse_memory.topics.merge_fields import entries_of, merge_fields

_MOST_PAIRS = 2500
# Part of a merged body: as it is with their side, as it is with ours, and their disputed lines.
_Stretch = tuple[list[str], list[str], list[str]]


class Merged(NamedTuple):
    topic: Topic  # where they conflict, it has theirs
    rival: Topic | None  # the same, but with ours; None if nothing conflicts
    disputed: list[str]  # their lines and frontmatter entries that the rival does without


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]
    is_ours: bool


def merge(base: Topic | None, ours: Topic, theirs: Topic) -> Merged:
    """Without a `base`, both sides are taken to have added all that they have."""
    fields, our_fields = merge_fields(base, ours, theirs)
    if base:
        stretches = list(_merge_lines(lines_of(base), lines_of(ours), lines_of(theirs)))
    else:
        stretches = list(_unite(lines_of(ours), lines_of(theirs), "key" in theirs.fields))
    body, our_body, disputed = ([x for part in stretches for x in part[n]] for n in range(3))
    disputed += [fields[key] for key in fields if fields[key] != our_fields[key]]
    topic, rival = (
        _reconciled(_assembled(theirs, *parts), ours, theirs)
        for parts in ((fields, body), (our_fields, our_body))
    )
    return Merged(topic, rival if rival.data != topic.data else None, disputed)


def successors(gone: Mapping[str, Topic], new: Mapping[str, Topic]) -> dict[str, str]:
    """Pair the topics that have gone with the new ones that are the same, renamed and edited."""
    if not gone or not new:
        return {}
    both = (*gone.values(), *new.values())
    words = {id(topic): set(terms(topic.body[:20_000])) for topic in both}
    births = {id(topic): (topic.field("created"), topic.field("title")) for topic in both}
    pairs = []
    for (old_key, old), (key, topic) in islice(product(gone.items(), new.items()), 1_000_000):
        was, now, born = words[id(old)], words[id(topic)], births[id(old)]
        is_same, common = all(born) and born == births[id(topic)], len(was & now)
        is_other = born[0] and births[id(topic)][0] not in ("", born[0])
        if is_same or (not is_other and 2 * common > max(len(was), len(now) / 3)):
            pairs.append((is_same, common / (len(was | now) or 1), old_key, key))
    found: dict[str, str] = {}
    taken = set()
    for _, _, old_key, key in sorted(pairs, reverse=True):
        if old_key not in found and key not in taken:
            found[old_key] = key
            taken.add(key)
    return found


def edited_together(base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """For an editor: both sides' changes, to the letter. Ours win, and their lost lines are returned."""
    old, *sides = (text.removesuffix("\n").split("\n") for text in (base, theirs, ours))
    edits = [
        _Edit(i, i_end, side[j:j_end], bool(is_ours))
        for is_ours, side in enumerate(sides)
        for tag, i, i_end, j, j_end in LineMatcher(old, side).get_opcodes()
        if tag != "equal"
    ]
    lost: list[str] = []
    for start, end, group in reversed(_overlapping(edits)):
        our, their = ([e for e in group if e.is_ours == side] for side in (True, False))
        if our and their and start == end and our[0].lines != their[0].lines:
            our, their = their + our, []  # both added here
        for edit in reversed(our or their):
            old[edit.start : edit.end] = edit.lines
        lost[:0] = [line for edit in their for line in edit.lines] if our else []
    return "\n".join([*old, ""]), [line for line in lost if line.strip() and line not in sides[1]]


def additions(base: Topic, edited: Topic) -> Topic | None:
    """The statements added since `base`: what is kept if the other side removed the topic."""
    old = set(map(_without_links, blocks(base.body)))
    kept: list[str] = []
    for heading, text in sections.split(edited.body):
        new = [_new_lines(block, old) for block in blocks(text) if _without_links(block) not in old]
        # Nobody wrote a work note's list of commits, so it keeps no note alive.
        if not (all(map(is_heading, new)) or (edited.kind, heading) == (HANDOFF, COMMITS)):
            kept += dict.fromkeys(blocks(text)[: bool(heading)] + new)
    if not kept:
        return None
    stale = [key for key in ("title", "description") if edited.field(key) == base.field(key)]
    return edited.with_body("\n\n".join(kept) + "\n").with_fields(**dict.fromkeys(stale))


def _without_links(block: str) -> str:
    """Renaming another topic rewrites links, and that adds nothing new."""
    for link in reversed(links_in(block)):
        block = block[: link.start] + block[link.end :] if link.sure else block
    return plain(block)


def _new_lines(block: str, old: set[str]) -> str:
    """A line typed right under a statement is a new statement, though Markdown joins them."""
    lines = block.split("\n")
    sizes = range(min(len(lines) - 1, 200), 0, -1)
    known = next((n for n in sizes if _without_links("\n".join(lines[:n])) in old), 0)
    return "\n".join(lines[known:])


def prefer(rival: Topic, topic: Topic, disputed: Collection[str]) -> Topic:
    """`topic` with the rival's side of a conflict. `disputed` has the checksums of its own side."""
    fields, wanted = entries_of(topic), entries_of(rival)
    for key in {**fields, **wanted}:
        if key not in fields or checksum(fields[key]) in disputed:
            fields[key] = wanted.get(key, "")
    old, new, body = lines_of(topic), lines_of(rival), []
    for tag, i, i_end, j, j_end in LineMatcher(_bare(old), _bare(new)).get_opcodes():
        body += [] if tag == "equal" else new[j:j_end]
        body += [line for line in old[i:i_end] if tag == "equal" or checksum(line) not in disputed]
    return _assembled(topic, fields, body)


def lines_of(topic: Topic) -> list[str]:
    """Each line with the blank ones before it, so that spacing is never what two sides dispute."""
    lines, gap = [], ""
    for line in topic.body.split("\n"):
        gap += line + "\n"
        if line.strip():
            lines.append(gap)
            gap = ""
    return lines


def _bare(lines: list[str]) -> list[str]:
    return [line.rstrip().rpartition("\n")[2] for line in lines]


def _assembled(model: Topic, fields: dict[str, str], body: list[str]) -> Topic:
    """With the BOM and line endings of `model`."""
    header = "".join(fields.values())
    text = (f"---\n{header}---\n" if header.strip() else "") + "".join(body)
    text = with_newlines_of(model.text, text)
    return model.with_text(f"\ufeff{text}" if model.text.startswith("\ufeff") else text)


def _reconciled(merged: Topic, ours: Topic, theirs: Topic) -> Topic:
    """Two captures make a capture; a person's words on either side keep sweeps away from it."""
    if ours.automatic and theirs.automatic:
        return merged if merged.automatic else merged.sealed()
    return merged.with_fields(source="manual") if merged.automatic else merged


def _merge_lines(base: list[str], ours: list[str], theirs: list[str]) -> Iterator[_Stretch]:
    edits = [*_edits(base, theirs, False), *_edits(base, ours, True)]
    theirs_too = _statements([line for e in edits if not e.is_ours for line in e.lines])
    position = 0
    for start, end, group in _overlapping(edits):
        their = [line for edit in group if not edit.is_ours for line in edit.lines]
        our = [line for edit in group if edit.is_ours for line in edit.lines]
        their_set, our_set, disputed = set(_bare(their)), set(_bare(our)), []
        if our_set <= their_set:
            our = their
        elif their and their_set <= our_set:
            their = our
        elif their and start < end:
            disputed = [line for line, bare in zip(their, _bare(their)) if bare not in our_set]
        else:
            pairs = _by_section(our, their)
            our = their = [x for mine, other in pairs for x in other + _without(mine, theirs_too)]
        yield base[position:start] + their, base[position:start] + our, disputed
        position = end
    yield base[position:], base[position:], []


def _edits(base: list[str], side: list[str], is_ours: bool) -> Iterator[_Edit]:
    """A reworded line is an edit of its own, apart from what was added or removed beside it."""
    old, new = _bare(base), _bare(side)
    for tag, i, i_end, j, j_end in LineMatcher(old, new).get_opcodes():
        if tag == "equal":
            continue
        for a, b in _alike(old[i:i_end], new[j:j_end], i, j):
            if (a, b) != (i, j):
                yield _Edit(i, a, side[j:b], is_ours)
            yield _Edit(a, a + 1, side[b : b + 1], is_ours)
            i, j = a + 1, b + 1
        if (i, j) != (i_end, j_end):
            yield _Edit(i, i_end, side[j:j_end], is_ours)


def _alike(old: list[str], new: list[str], i: int, j: int) -> list[tuple[int, int]]:
    """The places of lines that read alike, best pairs first taken, in order on both sides."""
    if len(old) * len(new) > _MOST_PAIRS:
        return []
    scored = [
        (-SequenceMatcher(None, one.split()[:200], other.split()[:200]).ratio(), i + a, j + b)
        for a, one in enumerate(old)
        for b, other in enumerate(new)
    ]
    pairs: list[tuple[int, int]] = []
    for score, a, b in sorted(scored):
        if score <= -0.6 and all((a - c) * (b - d) > 0 for c, d in pairs):
            pairs.append((a, b))
    return sorted(pairs)


def _overlapping(edits: list[_Edit]) -> list[tuple[int, int, list[_Edit]]]:
    """Edits of the same lines, or additions at the same place. Neighbours do not overlap."""
    groups: list[tuple[int, int, list[_Edit]]] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if groups and (edit.start < groups[-1][1] or groups[-1][:2] == edit[:2]):
            start, end, group = groups.pop()
            groups.append((start, max(end, edit.end), [*group, edit]))
        else:
            groups.append((edit.start, edit.end, [edit]))
    return groups


def _statements(lines: list[str]) -> set[str]:
    return set(map(plain, blocks("".join(lines))))


def _without(lines: list[str], known: set[str]) -> list[str]:
    """Whole statements only: a line of a table or of code may well stand twice."""
    parts = blocks("".join(lines))
    return [
        line
        for block, own in zip(parts, _cut(lines, parts))
        if plain(block) not in known or is_heading(block) or block.strip() in ("```", "~~~")
        for line in own
    ]


def _cut(lines: list[str], parts: list[str]) -> Iterator[list[str]]:
    """The lines of each part of their text."""
    rest = iter(lines)
    for part in parts:
        yield [next(rest) for line in part.split("\n") if line.strip()]


def _by_section(ours: list[str], theirs: list[str]) -> list[tuple[list[str], list[str]]]:
    """What each has under each `##` heading. A heading that both have is left to theirs."""
    mine, other = _sections(ours), _sections(theirs)
    order, place = list(other), len(other)
    for name in reversed(mine):
        if name in other:
            place = order.index(name)
        else:
            order.insert(place, name)
    return [
        (mine.get(name, [])[bool(name[0]) and name in other :], other.get(name, []))
        for name in order
    ]


def _sections(lines: list[str]) -> dict[tuple[str, int], list[str]]:
    """By the heading, and by how many like it have come before."""
    headings, texts = zip(*sections.split("".join(lines)))
    found, seen = {}, Counter[str]()
    for heading, own in zip(map(str.lower, headings), _cut(lines, list(texts))):
        found[heading, seen[heading]] = own
        seen[heading] += 1
    return found


def _unite(ours: list[str], theirs: list[str], is_keyed: bool) -> Iterator[_Stretch]:
    """All that either has, unless one takes back what the other says. A key has just one value."""

    def is_conflict(*lines: str) -> bool:
        new, old = (Statement(plain(line.strip())[:400]) for line in lines)
        tests = negates, differs_in_a_number, differs_in_symbols
        return is_keyed or any(test(new, old) for test in tests)

    known = _statements(theirs)
    for mine, other in _by_section(ours, theirs):
        for tag, i, i_end, j, j_end in LineMatcher(_bare(other), _bare(mine)).get_opcodes():
            their, our = other[i:i_end], [] if tag == "equal" else _without(mine[j:j_end], known)
            pairs = product(their, our) if len(their) * len(our) <= _MOST_PAIRS else ()
            conflicts = [(old, new) for old, new in pairs if is_conflict(new, old)]
            their_side, our_side = ([pair[side] for pair in conflicts] for side in (0, 1))
            with_theirs = their + [line for line in our if line not in our_side]
            yield with_theirs, [line for line in their if line not in their_side] + our, their_side
