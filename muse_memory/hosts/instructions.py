"""The instruction files that a host gives its agent anyway, as bullets and paragraphs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from muse_memory import hosts
from muse_memory.store import files

LARGEST_FILE = 256 * 1024
LARGEST_TOTAL = 1024 * 1024
MOST_FILES = 100
_LONGEST_LINE = 4000
# Patterns are compiled when first used: most hooks only look at the files' times.
_BULLET = r"(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?"
_HEADING = r"#{1,6}\s+(.*)|\*\*([^*]+[^*.!])\*\*$"
# Frontmatter that keeps a rule file to some files.
_ONLY_FOR = r"""---\n(?:(?!---).*\n)*?(?:paths|globs|applyTo):(?! *["']?\*\*(?:/\*)?["']?\n)(.*(?:\n *- .*)*)"""
_RULER = r"[-=*_|: ]{3,}$"
_NOT_PROSE = (
    r"(?sm)\A---\n.*?\n---$|^[ \t]*<!--.*?(?:-->|\Z)"
    r"|^[ \t>]*(?:[-*+] +)?(`{3,}(?=[^`\n]*$)|~{3,}).*?(?:\n[ \t>]*\1[`~]*[ \t]*$|\Z)"
)
# Code spans keep their backticks: they mark a command, and what is in them is not emphasis.
_MARKUP = r"(`[^`]*`)|\[([^\[\]]*)\]\([^()]*\)|(?<![\w*/])(\*{1,3}|_{1,3})([^\s*_][^*]{0,300}?)(?<!\s)\3(?![\w*])"


class Instruction:
    """A bullet or paragraph. `above` has the headings and introductions that it lies under."""

    def __init__(self, path: str, number: int, text: str, above: list[str]) -> None:
        self.path, self.number, self.text, self.above = path, number, text, above
        self.heading = "".join(above[-1:])
        self.code = ""  # the start of a block of code that it introduces
        self.folder = ""  # the one that its file is for, if that is not the whole project


def lines_of_folder(host_name: str, root: str, folder: str) -> list[Instruction]:
    """A package's own, which a host loads once its agent works there."""
    reader, checkout = _Reader(), os.path.join(os.path.realpath(root), "")
    for host in hosts.named_or_every(host_name):
        for path in host.project_instructions([folder]):
            reader.read(path, host.import_depth, checkout, checkout)
    for line in reader.found:
        line.folder = folder.removeprefix(checkout).replace(os.sep, "/")
    return reader.found


def lines_loaded(host_name: str, root: str, start: str) -> list[Instruction]:
    """For a session started in `start`. Without a host's name, every host's project files."""
    named = hosts.named(host_name) if host_name in hosts.NAMES else None
    folders = folders_down_to(os.path.abspath(root), os.path.abspath(start or root))
    checkout, inner = (os.path.join(os.path.realpath(folders[i]), "") for i in (0, -1))
    is_confined = named and not named.imports_above_start and inner.startswith(checkout)
    imports_within = inner if is_confined else checkout
    reader = _Reader()
    for host in [named] if named else hosts.every():
        for path in host.project_instructions(folders):
            reader.read(path, host.import_depth, checkout, imports_within)
    if named:
        for path in named.user_instructions(folders):
            reader.read(path, named.import_depth)
    return reader.found


def project_files(host_name: str, root: str, start: str) -> list[str]:
    """Those that exist, without their imports. Without a host's name, every host's."""
    folders = folders_down_to(os.path.abspath(root), os.path.abspath(start or root))
    return [
        path
        for host in hosts.named_or_every(host_name)
        for path in host.project_instructions(folders)
    ]


def folders_down_to(root: str, start: str) -> list[str]:
    """From the root down to where the session started."""
    folders = [root]
    if start.startswith(os.path.join(root, "")):
        for name in os.path.relpath(start, root).split(os.sep):
            folders.append(os.path.join(folders[-1], name))
    return folders


class _Reader:
    def __init__(self) -> None:
        self.found: list[Instruction] = []
        self._seen: set[str] = set()
        self._bytes_left = LARGEST_TOTAL

    def read(self, path: str, depth: int, within: str = "", imports_within: str = "") -> None:
        """Add a file and its imports to this depth, unless they lie outside their folder."""
        lines = list(_instructions(path, self._text(path, within)))
        self.found += lines
        for line in lines if depth else ():
            for name in re.findall(r"(?<!\S)@([\w./~-]*\w)", re.sub("`[^`]*`", "", line.text)):
                target = os.path.join(os.path.dirname(path), os.path.expanduser(name))
                self.read(os.path.normpath(target), depth - 1, imports_within, imports_within)

    def _text(self, path: str, within: str) -> str:
        if len(self._seen) >= MOST_FILES or not os.path.isfile(path):
            return ""
        real = os.path.realpath(path)
        if real in self._seen or not real.startswith(within):
            return ""
        self._seen.add(real)
        text = files.text_of(real, max(0, min(LARGEST_FILE, self._bytes_left)))
        self._bytes_left -= len(text)
        return text


def _instructions(path: str, text: str) -> Iterator[Instruction]:
    rows = [row.rstrip() for row in text.split("\n")]
    only = re.match(_ONLY_FOR, text)
    sections = [(0, f"Only for {' '.join(only[1].split())}")] if only else []  # (level, text)
    introductions: list[tuple[int, str]] = []  # (indent, text); a paragraph's indent is -1
    for number, indent, block in _blocks(text):
        if heading := re.match(_HEADING, block):
            level = len(block) - len(block.lstrip("#")) or 7
            sections, introductions = [entry for entry in sections if entry[0] < level], []
            sections.append((level, _plain(heading[1] or heading[2]).rstrip("# ")))
            continue
        bullet = re.match(_BULLET, block)
        if not bullet and not indent:
            indent = -1
        introductions = [entry for entry in introductions if entry[0] < indent]
        words = _plain(block[bullet.end() :] if bullet else block)
        if words:
            line = Instruction(path, number, words, [said for _, said in sections + introductions])
            line.code = _code_after(rows[number:][:20]) if words.endswith(":") else ""
            yield line
        if words.endswith(":"):
            introductions.append((indent, words))


def _code_after(rows: list[str]) -> str:
    found = re.match(r"(?:[^\n]*:\n)?\s*```\w*\n(.*?)(?:```|\Z)", "\n".join(rows), re.DOTALL)
    return f"`{'; '.join(found[1].strip().splitlines())[:200]}`" if found else ""


def _blocks(text: str) -> Iterator[tuple[int, int, str]]:
    """(line number, indent, text on one line) of each heading, bullet, table row and paragraph."""
    prose = re.sub(_NOT_PROSE, lambda match: "\n" * match[0].count("\n"), text)
    first, indent = 0, 0
    lines: list[str] = []
    for number, raw in enumerate([*prose.split("\n"), ""], 1):
        line = raw[:_LONGEST_LINE].lstrip("> \t").rstrip()
        if len(lines) == 1 and not re.match(_BULLET, lines[0]) and re.fullmatch("===+|---+", line):
            lines = [f"# {lines[0].lstrip('# ')}"]
        is_break = not line or re.match(_RULER, line)
        starts_block = re.match(_BULLET, line) or re.match(_HEADING, line) or line.startswith("|")
        if lines and (is_break or starts_block or re.match(_HEADING, lines[0])):
            yield first, indent, " ".join(lines)
            lines = []
        if not is_break:
            if not lines:
                first, indent = number, len(raw) - len(raw.lstrip())
            lines.append(line)


def _plain(text: str) -> str:
    return re.sub(_MARKUP, lambda match: match[1] or match[2] or match[4] or "", text).strip("| ")
