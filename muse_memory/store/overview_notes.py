"""The hand-written part of a MEMORY.md, apart from its generated list."""

from __future__ import annotations

import re

from muse_memory.redaction import redact
from muse_memory.store import files, frontmatter
from muse_memory.store.old_encodings import stored_text
from muse_memory.text import NotUtf8Error, is_utf8, tidy, with_newlines_of

BEGIN = "<!-- muse-memory: generated from here; write your own notes above or below -->"
END = "<!-- muse-memory: end -->"
_OLD_FOOTER = r"(?m)^(?:---[ \t]*\r?\n)?_\d+ topics? · updated [^\n]{1,60}_[ \t]*\r?$\n?"
_OLD_LINE = (
    r"(?m)^(?:## (?:Standing rules|Decisions|Fixes & Gotchas|Preferences|Facts & Notes)[ \t]*\r?$"
    r"|- \[(?=.* · imp:\d).*|<!-- \+\d+ more files.*)(?:[ \t]*\r?\n)*"
)
_TITLE = r"# (?:(?:Global |(?:Shared )?Project )?Memory)(?: \(.*\))?[ \t]*(?:\n|$)"


def read(path: str) -> str:
    """A MEMORY.md with its line endings. It must be UTF-8, unless we wrote a list into it."""
    data = files.read_bytes(path) or b""
    text = stored_text(data)
    if not (is_utf8(data) or BEGIN in text):
        raise NotUtf8Error(path)
    return text


def without_old_list(text: str) -> str:
    """The text without what 1.1.0 generated, which its footer gives away."""
    rest, footers = re.subn(_OLD_FOOTER, "", text)
    if not footers:
        return text
    return re.sub(_OLD_LINE, "", rest).rstrip() + with_newlines_of(text, "\n")


def carry(source: str, target: str) -> None:
    """Add what people wrote in one MEMORY.md to another, unless it is there already."""
    before, _, rest = tidy(read(source)).partition(BEGIN)
    body = frontmatter.split(without_old_list(before) + rest.partition(END)[2])[3].strip()
    title = re.match(_TITLE, body)
    notes = redact(body[title.end() if title else 0 :].strip())
    text = read(target) or "# Memory\n"
    if notes not in tidy(text):
        text += with_newlines_of(text, f"\n{notes}\n")
        files.write(target, text.encode(), durable=True)
