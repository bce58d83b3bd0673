"""Export and import of a bundle: topics as one Markdown file, in the layout that 1.1.0 wrote.

A bundle is UTF-8 with LF, so that it survives editors and mail. A topic that is anything else gets
a FORM line that says how to make its bytes again.
"""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from typing import NamedTuple

from muse_memory.dry_run import is_dry_run, would
from muse_memory.errors import UserError
from muse_memory.redaction import redact
from muse_memory.store import files, names, old_encodings
from muse_memory.store.diff import line_diff
from muse_memory.store.scope import ARCHIVE, LIVE, Scope, is_topic_name, split_shelf
from muse_memory.store.topic import Topic
from muse_memory.text import NotUtf8Error, decode
from muse_memory.topics import facts
from muse_memory.workspace.scopes import BROWSED, Workspace
from muse_memory.workspace.write import changing

HEADING = "# Memory export"
MOST_MARKERS = 100_000
_MARKER = re.compile(r"(?m)^<<<< MEMORY-(SCOPE|FILE): (.+) >>>>[ \t]*(?:\n|\Z)")
_FORM = re.compile(r"\n*<<<< MEMORY-FORM: (.+) >>>>[ \t]*(?:\n|\Z)")
_CONTROL = "\x00-\x08\x0b-\x1f\x7f"
_SWITCHES = ("bom", "crlf", "escaped", "no-final-newline")


class Item(NamedTuple):
    scope: str
    path: str
    data: bytes
    modified: int = 0  # for a topic that has no date but its file's


class Export(NamedTuple):
    scopes: list[str]
    files: int
    output: str | None
    left_out: list[str]
    bundle: str = ""


class Outcome(NamedTuple):
    """What came in from a bundle or an old store."""

    imported: list[str]
    skipped: list[str]
    redacted: list[str]
    problems: list[str] | None = None


def export(ws: Workspace, scope_name: str | None = None, *, archive: bool = False) -> Export:
    scopes: dict[str, list[Item]] = {}
    taken: Counter[str] = Counter()
    left_out: list[str] = []
    for scope in ws.scopes(scope_name) if scope_name else ws.scopes(BROWSED):
        items = scopes.setdefault(scope.name, [])
        for path in sorted(scope.listing(LIVE, ARCHIVE) if archive else scope.listing(LIVE)):
            try:
                if topic := scope.read(path):
                    modified = 0 if topic.field("created", "date") else int(topic.modified)
                    data = topic.with_text(redact(topic.text)).data
                    items.append(Item(scope.name, _unique(scope, path, taken), data, modified))
            except NotUtf8Error as error:
                left_out.append(str(error))
    count = sum(map(len, scopes.values()))
    return Export(list(scopes), count, None, left_out, render(scopes))


def write_bundle(output: str, data: bytes) -> None:
    """An earlier bundle there may be someone's backup, so it is replaced whole or not at all."""
    is_file = os.path.isfile(output)
    if is_dry_run():
        would(line_diff(files.read_bytes(output) if is_file else None, data, output, output))
    elif is_file and not os.path.islink(output):
        files.write(os.path.abspath(output), data, durable=True)
    else:  # new, or a pipe, a device or a link, such as /dev/stdout
        with open(output, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(data)


def import_bundle(
    ws: Workspace, data: bytes, scope_name: str | None = None, *, force: bool = False
) -> Outcome:
    imported, skipped = [], []
    items = parse(data)
    taken: Counter[str] = Counter()
    with changing(ws, "import") as change:
        for item in items:
            scope = ws.scope(scope_name or item.scope)
            shelf, name = split_shelf(item.path)
            if shelf not in (LIVE, ARCHIVE) or not is_topic_name(name):
                raise UserError(f"{item.path[:80]!r} is not a topic's name; fix it in the bundle")
            path = _unique(scope, item.path, taken)
            topic = Topic(path, item.data)
            rival = facts.key_conflict(ws, scope, topic) if shelf == LIVE else ""
            if (rival or change.exists(scope, path)) and not force:
                skipped.append(scope.ref(path))
            else:
                if rival and change.exists(scope, rival):
                    change.shelve(scope, rival, ARCHIVE, superseded_by=path)
                change.put(scope, path, topic)
                imported.append(scope.ref(path))
                if item.modified:
                    change.backdate(scope, path, item.modified)
    return Outcome(imported, skipped, change.redacted)


def _unique(scope: Scope, path: str, taken: Counter[str]) -> str:
    """Two topics of one name both stay: one scope name can stand for several folders."""
    shelf, name = split_shelf(path)
    path = shelf + names.usable(name)
    while True:
        key = f"{scope.name}/{path if sys.platform == 'linux' else path.casefold()}"
        taken[key] += 1
        if taken[key] == 1:
            return path
        path = f"{path.removesuffix('.md')}-{taken[key]}.md"


def render(scopes: dict[str, list[Item]]) -> str:
    parts = [f"{HEADING}\n\n"]
    for scope, items in scopes.items():
        parts.append(f"<<<< MEMORY-SCOPE: {scope} >>>>\n")
        for item in items:
            text, form = _as_text(item.data)
            form += [f"modified={item.modified}"] if item.modified > 0 else []
            parts.append(f"<<<< MEMORY-FILE: {item.path} >>>>\n")
            parts.append(f"<<<< MEMORY-FORM: {' '.join(form)} >>>>\n" if form else "")
            parts.append(re.sub(r"(?m)^(\\*<<<< MEMORY-)", r"\\\1", text))
        parts.append("\n")
    return "".join(parts)


def _as_text(data: bytes) -> tuple[str, list[str]]:
    text, form = old_encodings.stored_text(data), []
    if text.startswith("\ufeff"):
        text = text[1:]
        form.append("bom")
    if 0 < text.count("\n") == text.count("\r\n"):
        text = text.replace("\r\n", "\n")
        form.append("crlf")
    if re.search(f"[{_CONTROL}]", text):
        text = re.sub(rf"[{_CONTROL}\\]", lambda found: f"\\x{ord(found[0]):02x}", text)
        form.append("escaped")
    if not text.endswith("\n"):
        text += "\n"
        form.append("no-final-newline")
    return text, form


def is_bundle(opening: bytes) -> bool:
    """Without its NULs, one in UTF-16 is known too, and is refused as a bundle."""
    text = decode(opening.replace(b"\0", b""))
    return bool(_MARKER.search(text)) or text.strip() == HEADING


def parse(data: bytes) -> list[Item]:
    _, *pieces = _MARKER.split(decode(data, "this bundle"), maxsplit=MOST_MARKERS + 1)
    if len(pieces) > 3 * MOST_MARKERS:
        raise UserError(
            f"this bundle has over {MOST_MARKERS:,} entries; export one scope at a time, or split it"
        )
    if not pieces:
        raise UserError("this is not a memory bundle; make one with: muse-memory export")
    items, scope = [], ""
    for index in range(0, len(pieces), 3):
        marker, name, text = pieces[index : index + 3]
        if marker == "SCOPE":
            scope = name.strip()
            continue
        if pieces[index + 3 : index + 4] != ["FILE"] and text.endswith("\n\n"):
            text = text[:-1]  # the blank line that ends a scope
        items.append(_item(scope, name, text))
    return items


def _item(scope: str, name: str, text: str) -> Item:
    line = _FORM.match(text)
    form, modified = line[1].split() if line else [], 0
    for word in form:
        if re.fullmatch("modified=[0-9]{1,10}", word):
            modified = int(word.partition("=")[2])
        elif word not in (*_SWITCHES, "utf-8", *old_encodings.NAMES):
            raise UserError(
                f"{name[:80]!r} is marked {word[:40]!r}, which this version does not know; "
                "upgrade muse-memory, or correct the MEMORY-FORM line"
            )
    text = re.sub(r"(?m)^\\(\\*<<<< MEMORY-)", r"\1", text[line.end() if line else 0 :])
    if "no-final-newline" in form:
        text = text.rstrip("\n")
    if "escaped" in form:
        text = re.sub(r"\\x([0-7][0-9a-f])", lambda found: chr(int(found[1], 16)), text)
    if "crlf" in form:
        text = text.replace("\n", "\r\n")
    text = f"\ufeff{text}" if "bom" in form else text
    return Item(scope, name, text.encode(), modified)
