"""Links as written: `[[name]]` in Obsidian's forms, and Markdown's. Code and comments hold none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from muse_memory.store import frontmatter

_WIKI = re.compile(r"(?<!\\)\[\[([^\[\]\n\0|#^]{1,300}?)(?:(?:\\?\||[#^])[^\[\]\n]{0,300})?\]\]")
_TARGET = r"(?:<([^<>\n\0#]{1,300})[^<>\n]{0,300}>|((?:[^\s()<>\0#]|\([^\s()]{0,40}\)){1,300})"
_TITLE = r"""(?:"[^"\n]{0,300}"|'[^'\n]{0,300}')"""
_MARKDOWN = re.compile(
    rf"""(?<!\\)\]\([ \t]?{_TARGET}(?:#[^\s()]{{0,300}})?)(?:[ \t]{_TITLE})?[ \t]?\)"""
)
_DEFINITION = re.compile(rf"(?m)^ {{0,3}}\[[^\[\]\n^]{{1,300}}\]:[ \t]{{0,9}}{_TARGET})")
_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,3}[.)])[ \t]+)?(`{3,}(?![^`]*`)|~{3,})(.*)")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d{1,3}[.)])[ \t]")
_COMMENT = re.compile(r"(?s)<!--.*?(-->|\Z)")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//|~/")
# A picture, a shell test, a list of numbers, a character class.
_UNLIKE_A_NAME = re.compile(r"\.[A-Za-z]\w{0,5}$|^[-!:\"']|[$<>{}=]|^[\d., ]+$")


class Link(NamedTuple):
    """`start` and `end` bound the name alone, without its heading or label."""

    target: str
    wiki: bool
    sure: bool  # it can only mean a topic, so it is broken if there is none
    start: int = 0
    end: int = 0


def links_in(text: str) -> list[Link]:
    """In the order written. Properties may hold links too, as in Obsidian."""
    if not any(mark in text for mark in ("[[", "](", "]:")):
        return []
    body = frontmatter.split(text)[3]
    head = text[: len(text) - len(body)]
    # A title may have been cut out of the body, in the middle of a code span.
    title = re.search(r"(?m)^title:.*", head)
    prose = _without_spans(head) + _COMMENT.sub(_blanked, _without_code(body))
    found = sorted((*_wiki_links(prose), *_markdown_links(prose)), key=lambda link: link.start)
    return [
        link._replace(sure=False) if title and title.start() < link.start < title.end() else link
        for link in found
    ]


def _blanked(comment: re.Match[str]) -> str:
    return "\0" * len(comment[0]) if comment[1] else comment[0]


def _wiki_links(prose: str) -> Iterator[Link]:
    for found in _WIKI.finditer(prose):
        if target := found[1].strip():
            sure = not _UNLIKE_A_NAME.search(target.removesuffix(".md"))
            yield Link(target, True, sure, *found.span(1))


def _markdown_links(prose: str) -> Iterator[Link]:
    for found in (*_MARKDOWN.finditer(prose), *_DEFINITION.finditer(prose)):
        group = 1 if found[1] else 2
        target = unquote(found[group]).strip()
        is_topic = target.lower().endswith(".md")
        # Obsidian lets `.md` be left out, but so does `table[row](column)`.
        might_be = found.re is _MARKDOWN and "." not in target.rpartition("/")[2]
        label = prose.rfind("[", max(0, found.start() - 300), found.start())
        is_index = label > 0 and prose[label - 1].isalnum()
        if not _ELSEWHERE.match(target) and (is_topic or (might_be and not is_index)):
            yield Link(target, False, is_topic, *found.span(group))


def _without_code(body: str) -> str:
    """The same length, with NUL in the place of fenced, indented and inline code."""
    kept: list[str] = []
    paragraph: list[str] = []
    fence, in_list = "", False
    for line in re.findall(r"[^\n]*\n|[^\n]+", body):
        marker = _FENCE.match(line.lstrip("\ufeff"))
        indented = line.startswith(("    ", "\t"))
        is_item = bool(_LIST_ITEM.match(line))
        is_code = bool(fence or marker) or (indented and not (paragraph or in_list or is_item))
        if marker and not fence:
            fence = marker[1]
        elif marker and marker[1].startswith(fence) and not marker[2].strip():
            fence = ""
        if is_code or is_item or not line.strip():
            kept.append(_without_spans("".join(paragraph)))
            paragraph = []
        if is_code or not line.strip():
            kept.append("\0" * (len(line) - 1) + "\n" if is_code else line)
        else:
            paragraph.append(line)
            in_list = is_item or (in_list and (len(paragraph) > 1 or line[0] in " \t"))
    return "".join(kept) + _without_spans("".join(paragraph))


def _without_spans(paragraph: str) -> str:
    """A span runs to the next row of as many backticks, if there is one."""
    pieces = re.split(r"(`+)", paragraph)
    last = {pieces[number]: number for number in range(1, len(pieces), 2)}
    opened = ""
    for number, piece in enumerate(pieces):
        if opened:
            pieces[number] = "\0" * len(piece)
            opened = "" if piece == opened else opened
        elif number % 2 and last[piece] > number:
            opened = piece
    return "".join(pieces)
