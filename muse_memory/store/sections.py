"""A body as sections under `##` headings. Changing one leaves the others as they were written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from muse_memory.store.topic import blocks, is_fence, is_heading, plain

LEAD = ""  # what stands before the first heading
_HEADING = re.compile(r"##[ \t\xa0]+(\S.*)")


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether a code fence is open after it."""
    fenced = False
    for line in text.split("\n"):
        if is_fence(line):
            fenced = not fenced
        yield line, fenced


def split(body: str) -> list[tuple[str, str]]:
    """Each heading, with its whole section. Together the sections are the body."""
    found: list[tuple[str, list[str]]] = [(LEAD, [])]
    for line, fenced in _lines(body):
        if not fenced and (heading := _HEADING.match(line)):
            found.append((heading[1].rstrip(" \t:"), []))
        found[-1][1].append(f"{line}\n")
    found[-1][1][-1] = found[-1][1][-1][:-1]
    return [(heading, "".join(lines)) for heading, lines in found]


def text_of(body: str, heading: str) -> str:
    sections = (text for name, text in split(body) if name.lower() == heading.lower())
    text = next(sections, "")
    return (text.partition("\n")[2] if heading else text).strip("\n")


def items(text: str) -> list[str]:
    return [plain(block) for block in blocks(text) if not is_heading(block)]


def as_text(text: str) -> str:
    """Someone's text, such that it can neither start a section nor swallow the next."""
    lines = list(_lines(text.strip()))
    kept = [f"#{line}" if _HEADING.match(line) and not fenced else line for line, fenced in lines]
    _, ends_in_fence = lines[-1]
    return "\n".join([*kept, "```"] if ends_in_fence else kept)


def replaced(body: str, heading: str, text: str, order: Sequence[str] = ()) -> str:
    """With that text under the heading; none removes it. A new one takes its place in `order`."""
    if text == text_of(body, heading):
        return body
    sections = split(body)
    names = [name.lower() for name, _ in sections]
    if heading.lower() in names:
        start = names.index(heading.lower())
        heading, end = sections[start][0], start + 1
    else:
        ranked = [name.lower() for name in order]
        later = ranked[ranked.index(heading.lower()) :] if heading.lower() in ranked else []
        start = end = next((n for n, name in enumerate(names) if name in later), len(names))
    parts = (
        "".join(section for _, section in sections[:start]),
        f"## {heading}\n\n{text}" if heading and text else text,
        "".join(section for _, section in sections[end:]),
    )
    return "\n\n".join(part.strip("\n") for part in parts if part.strip()) + "\n"
