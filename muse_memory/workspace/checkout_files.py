"""Whether what a topic names in the checkout is still there. Hooks load this, so it has no `re`.

An anchor is something that existed when the topic was saved:

    src/app.py    app.py in src/    parse in src/app.py    make lint in Makefile    script dev in package.json

Anchors may come from a repository, so nothing outside the checkout is read. What cannot be told
counts as still there.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence

from muse_memory.store import files, git
from muse_memory.text import decode

IN, MAKE, SCRIPT = " in ", "make ", "script "
LARGEST_SOURCE = 1024 * 1024
# How far to look for something that has moved, without git's list of files.
MOST_LISTED, MOST_LISTED_IN_A_HOOK, MOST_READ_IN_A_HOOK = 50_000, 3000, 4 * LARGEST_SOURCE
_NOT_SOURCE = ("node_modules", "__pycache__", "venv", "vendor", "dist", "build", "target")
_COMMENTS = ("# ", "//", "/*", "* ", "-- ", "<!--", '"""')
_DECLARING = frozenset(
    """
    def class function function* func fn fun sub proc const let var val static type typedef struct
    enum union trait interface protocol record object module mod namespace message service rpc
    #define defp defn defmodule macro_rules! table view exists
    """.split()
)
_USING = frozenset("return await new yield throw raise else if elif while assert not go".split())


class Tree:
    """A checkout's files. In a hook it starts no process, and reads only so much."""

    def __init__(self, root: str, *, in_hook: bool) -> None:
        self.root, self._in_hook = root, in_hook
        self._allowance = MOST_READ_IN_A_HOOK if in_hook else float("inf")
        self._listing: list[str] | None = None
        self._reasons: dict[tuple[str, bool], str] = {}

    def gone(self, anchors: Sequence[str]) -> dict[str, str]:
        """What has become of each anchor that no longer holds."""
        found = {}
        for anchor in anchors:
            # A topic that says where a thing is goes out of date when it moves.
            key = (anchor, anchor.partition(IN)[2] in anchors)
            if key not in self._reasons:
                self._reasons[key] = self._reason(*key)
            if self._reasons[key]:
                found[anchor] = self._reasons[key]
        return found

    def _reason(self, anchor: str, placed: bool) -> str:
        name, _, path = anchor.partition(IN)
        if not path or path.endswith("/"):
            place = self.locate(path + name)
            if not place or os.path.exists(place) or (path and self.ending_in(name)):
                return ""
            return f"{path}{name} is gone"
        place = self.locate(path)
        text = self.read(path) if os.path.exists(place) else ""
        if not (name and place) or text is None or holds(text, name):
            return ""
        if not (placed or name.startswith(SCRIPT)) and self._has_moved(name, path):
            return ""
        return f"{name} is gone from {path}"

    def _has_moved(self, name: str, path: str) -> bool:
        suffix = ".mk" if name.startswith(MAKE) else os.path.splitext(path)[1]
        others = [other for other in self.listing() if os.path.splitext(other)[1] == suffix]
        folders = set(path.split("/")[:-1])
        others.sort(key=lambda other: -len(folders.intersection(other.split("/"))))
        # Half is kept back for the files that other anchors name.
        near = (other for other in others if self._allowance > MOST_READ_IN_A_HOOK / 2)
        return any(holds(self.read(other) or "", name) for other in near)

    def locate(self, path: str) -> str:
        """Its place on disk; empty if that is not in the working tree."""
        parts = path.split("/")
        if not path.isprintable() or "\\" in path or ":" in path or not parts[0] or ".." in parts:
            return ""
        place, root = os.path.realpath(os.path.join(self.root, path)), os.path.join(self.root, "")
        inside = place.startswith(root) and ".git" not in place[len(root) :].split(os.sep)
        return place if inside else ""

    def read(self, path: str) -> str | None:
        place = self.locate(path)
        try:
            if self._allowance <= 0 or not os.path.isfile(place):
                return None
            data = files.read_bytes(place, LARGEST_SOURCE + 1) or b""
        except OSError:
            return None
        self._allowance -= max(len(data), 8192)  # opening a small file costs something too
        return decode(data) if len(data) <= LARGEST_SOURCE else None

    def ending_in(self, name: str) -> list[str]:
        return [path for path in self.listing() if f"/{path}".endswith(f"/{name}")]

    def listing(self) -> list[str]:
        if self._listing is None:
            unignored = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
            listed = None if self._in_hook else git.ask(self.root, *unignored)
            if listed:
                deleted = git.ask(self.root, "ls-files", "-z", "--deleted") or ""
                self._listing = sorted(set(listed.split("\0")) - {"", *deleted.split("\0")})
            else:
                self._listing = list(self._walk())
        return self._listing

    def _walk(self) -> Iterator[str]:
        left = MOST_LISTED_IN_A_HOOK if self._in_hook else MOST_LISTED
        for folder, folders, names in os.walk(self.root):
            folders[:] = sorted(f for f in folders if f[0] != "." and f not in _NOT_SOURCE)
            prefix = os.path.join(folder, "")[len(os.path.join(self.root, "")) :]
            yield from (prefix.replace(os.sep, "/") + name for name in sorted(names)[:left])
            left -= len(names) + 1
            if left <= 0:
                return


def holds(text: str, name: str) -> bool:
    """Whether a file has this make target, package script or symbol."""
    if name.startswith(MAKE):
        rules = (line.partition(":") for line in text.split("\n") if line[:1] not in "\t#")
        return any(
            name[len(MAKE) :] in targets.split() and "=" not in targets + rest.lstrip(":")[:1]
            for targets, colon, rest in rules
            if colon
        )
    if name.startswith(SCRIPT):
        try:
            return name[len(SCRIPT) :] in json.loads(text or "{}").get("scripts", ())
        except (ValueError, RecursionError, AttributeError, TypeError):
            return f'"{name[len(SCRIPT) :]}"' in text  # caught in the middle of an edit
    # A setting such as DATABASE_URL is often only read, and never defined.
    return any(name.isupper() or _defines(name, *around) for around in _occurrences(text, name))


def _occurrences(text: str, name: str) -> Iterator[tuple[str, str]]:
    """What stands before and after the word on its line, outside comments."""
    end = 0
    for _ in range(2000):
        start = text.find(name, end)
        if start < 0:
            return
        end = start + len(name)
        before = text[max(0, start - 200) : start].rpartition("\n")[2]
        after = text[end : end + 300].partition("\n")[0]
        is_part = any(c.isalnum() or c == "_" for c in before[-1:] + after[:1])
        if not (is_part or before.lstrip().startswith(_COMMENTS)):
            yield before, after


def _defines(name: str, before: str, after: str) -> bool:
    """By the look of the line, in any common language."""
    words, after = before.lower().split(), after.strip()
    if words and (words[-1] in _DECLARING or (words[0] == "func" and words[-1][-1] == ")")):
        return words[0] != "import"
    owner = words.pop() if words and not before[-1].isspace() else ""  # self., *, a quote
    if _USING.intersection(words) or any(mark in before for mark in "(=,{"):
        return False
    if after.startswith("("):
        is_declared = bool(words) or (after.endswith("{") and after.count("(") <= after.count(")"))
        return is_declared and (not owner.endswith(".") or bool(_DECLARING.intersection(words)))
    if name[0].isupper() and not after.startswith("="):
        return False  # "GitHub": a label, more often than a field
    return after.lstrip("\"'?").startswith(("=", ":")) and not after.startswith(("==", "::"))
