"""Faults in a topic's file, for `check` and `doctor`. None of them stops it being read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from muse_memory.store import frontmatter
from muse_memory.store.times import parse_time
from muse_memory.store.topic import Topic
from muse_memory.text import boolean, is_utf8, tidy

Fault = tuple[int, str, str]  # the line, what is wrong, what to do
NOT_UTF8 = 1, "it is not UTF-8", "save it as UTF-8"
_SETTINGS: dict[str, tuple[Callable[[str], object], str]] = {
    **dict.fromkeys(("created", "updated", "expires"), (parse_time, "write it as YYYY-MM-DD")),
    "pinned": (lambda value: boolean(value) is not None, "write true or false"),
    "importance": (re.compile(r"0?[1-5](?![0-9])").match, "write a number from 1 to 5"),
}
_NO_EXPIRY = {("expires", "0"), ("expires", "never")}


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def merge_markers(topic: Topic) -> Iterator[Fault]:
    """A row of `=` alone underlines a heading, so it does not count."""
    text = tidy(topic.text)
    if found := re.search(r"(?m)^(?:<{7}|>{7}) \S", text):
        yield line_at(text, found.start()), "it has merge markers", "resolve the conflict"


def unreadable_parts(topic: Topic) -> Iterator[Fault]:
    text = tidy(topic.text)
    if not is_utf8(topic.data):
        yield NOT_UTF8
    elif "\0" in text:
        yield line_at(text, text.index("\0")), "it is not text", "save it as UTF-8"
    if re.match(r"\s*---[ \t]*\n\w+:", text) and not frontmatter.split(text)[0]:
        yield 1, "its frontmatter is never closed", "put a line of --- after the last key"
    for key, (is_valid, remedy) in _SETTINGS.items():
        value = topic.setting(key)
        if value and not is_valid(value) and (key, value.lower()) not in _NO_EXPIRY:
            found = re.search(rf"(?im)^[ \t\"']{{0,9}}{key}\b", text)
            line = line_at(text, found.start()) if found else 1
            yield line, f"{key}: {value[:40]!r} cannot be read", remedy
