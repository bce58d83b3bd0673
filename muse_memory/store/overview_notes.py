"""The part of a MEMORY.md that people wrote, as against the list that a plugin generated."""

from __future__ import annotations

import re

from muse_memory.redaction import redact
from muse_memory.store import files, frontmatter
from muse_memory.text import decode, decode_exactly, encode, with_newlines_of

BEGIN = "<!-- muse-memory: generated from here; write your own notes above or below -->"
END = "<!-- muse-memory: end -->"
_OLD_FOOTER = r"(?m)^(?:---[ \t]*\r?\n)?_\d+ topics? · updated [^\n]{1,60}_[ \t]*\r?$\n?"
_OLD_LINE = (
    r"(?m)^(?:## (?:Standing rules|Decisions|Fixes & Gotchas|Preferences|Facts & Notes)[ \t]*\r?$"
    r"|- \[(?=.* · imp:\d).*|<!-- \+\d+ more files.*)(?:[ \t]*\r?\n)*"
)
_TITLE = r"# (?:(?:Global |(?:Shared )?Project )?Memory)(?: \(.*\))?[ \t]*(?:\n|$)"


def without_old_list(text: str) -> str:
    """The text without what 1.1.0 generated, which its footer gives away."""
    rest, footers = re.subn(_OLD_FOOTER, "", text)
    if not footers:
        return text
    return re.sub(_OLD_LINE, "", rest).rstrip() + with_newlines_of(text, "\n")


def carry(source: str, target: str) -> None:
    """Add what people wrote in one MEMORY.md to another, unless it is there already."""
    before, _, rest = decode(files.read_bytes(source) or b"").partition(BEGIN)
    body = frontmatter.split(without_old_list(before) + rest.partition(END)[2])[3].strip()
    title = re.match(_TITLE, body)
    notes = redact(body[title.end() if title else 0 :].strip())
    data = files.read_bytes(target) or b"# Memory\n"
    if notes not in decode(data):
        text, encoding = decode_exactly(data)
        text += with_newlines_of(text, f"\n{notes}\n")
        files.write(target, encode(text, encoding), durable=True)
