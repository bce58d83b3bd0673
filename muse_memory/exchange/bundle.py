"""The export bundle: topics as one Markdown file, in the layout that 1.1.0 wrote."""

from __future__ import annotations

import re
from typing import NamedTuple

from muse_memory.decoding import decode
from muse_memory.errors import UserError

HEADING = "# Memory export"
_MARKER = re.compile(r"(?m)^<<<< MEMORY-(SCOPE|FILE): (.+) >>>>[ \t]*\n")


class Item(NamedTuple):
    scope: str
    path: str
    data: bytes


def render(scopes: dict[str, list[Item]]) -> str:
    parts = [f"{HEADING}\n\n"]
    for scope, items in scopes.items():
        parts.append(f"<<<< MEMORY-SCOPE: {scope} >>>>\n")
        for item in items:
            text = decode(item.data).removesuffix("\n") + "\n"
            escaped = re.sub(r"(?m)^(\\*<<<< MEMORY-)", r"\\\1", text)
            parts.append(f"<<<< MEMORY-FILE: {item.path} >>>>\n{escaped}")
        parts.append("\n")
    return "".join(parts)


def parse(data: bytes) -> list[Item]:
    _, *pieces = _MARKER.split(decode(data))
    if not pieces:
        raise UserError("this is not a memory bundle; make one with: muse-memory export")
    items, scope = [], ""
    for index in range(0, len(pieces), 3):
        marker, name, text = pieces[index : index + 3]
        if marker == "SCOPE":
            scope = name
            continue
        if pieces[index + 3 : index + 4] != ["FILE"] and text.endswith("\n\n"):
            text = text[:-1]  # the blank line that ends a scope
        items.append(Item(scope, name, re.sub(r"(?m)^\\(\\*<<<< MEMORY-)", r"\1", text).encode()))
    return items
