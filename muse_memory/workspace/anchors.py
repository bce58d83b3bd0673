"""Finding which of the paths, symbols and scripts that a text names exist in the checkout."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from muse_memory.redaction import find_secrets, random_strings
from muse_memory.search.entry import MOST_ANCHORS
from muse_memory.store import git
from muse_memory.workspace.checkout_files import IN, MAKE, SCRIPT, Tree, holds

LONGEST_TEXT = 200_000
MOST_NAMES = 200  # of each sort
MOST_FILES_READ = 300
_WORD = re.compile(r"[\w./\\@+~:$\[\]-]+")
_FILE_NAME = re.compile(r"[\w.@+\[\]-]*\.[A-Za-z]\w{0,11}|[A-Z][a-z]{1,12}file")
_QUOTED = re.compile(r"`([^`\n]{1,200})`")
# An ordinary word is a symbol only in `quotes` or before (); a compound one is anywhere.
_NAME = re.compile(r"(?<![\w/-])[A-Za-z_]\w{2,79}(?![\w/-])(\(\))?")
_COMPOUND = re.compile(r"[^\W_]_+[^\W_]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|^_[a-z]")
_MAKE = re.compile(r"\bmake((?: +(?:-C +)?[\w./=:-]{1,80}){1,6})")
_RUN = re.compile(r"\b(?:npm|pnpm|yarn|bun)((?: +[\w@./=:-]{1,80}){1,6})")
_TAKES_A_VALUE = ("-C", "-f", "-F", "-w", "--prefix", "--filter", "--dir", "--cwd", "--workspace")
_MAKEFILE = re.compile(r"(?:^|/)(?:GNUm|M|m)akefile$|\.mk$")
_TEST = re.compile(r"(?<![a-z])(?:test|spec)s?(?![a-z])")
_NOT_CODE = (
    *(".md", ".mdx", ".rst", ".txt", ".adoc", ".html", ".svg", ".csv", ".log", ".snap"),
    *(".lock", "-lock.json", "-lock.yaml", ".map", ".min.js", ".diff", ".patch"),
)


def anchors_of(text: str, tree: Tree, start: str, earlier: list[str]) -> list[str]:
    """One of the `earlier` anchors stays while the text names it, whether or not it still holds.

    Otherwise adding a line would make an outdated topic look fresh.
    """
    text = text[:LONGEST_TEXT]
    here = os.path.relpath(start, tree.root).replace(os.sep, "/") + "/"
    paths, scripts, symbols = _some(_paths(text, tree.root)), _some(_scripts(text)), _symbols(text)
    found = {name: anchor for name in paths if (anchor := _path_anchor(tree, here, name))}
    named = [anchor.partition(IN)[2] + anchor.partition(IN)[0] for anchor in found.values()]
    if named:  # what git ignores comes and goes, and is in no other clone
        asked = ("-c", "core.quotepath=off", "check-ignore", "--", *named)
        ignored = (git.ask(tree.root, *asked) or "").split("\n")
        found = {name: found[name] for name, path in zip(found, named) if path not in ignored}
    near = [*named, here]
    found.update(_held(tree, scripts, _script_files(tree) if scripts else [], near))
    found.update(_held(tree, symbols, _symbol_files(tree, symbols) if symbols else [], near))
    kept = []
    for anchor in earlier:
        subject = anchor.partition(IN)[0].rstrip("/")
        names = [n for n in (*paths, *scripts, *symbols) if f"/{subject}".endswith(f"/{n}")]
        if names and (not found.keys() & names or anchor.partition(IN)[2] in named):
            kept.append(anchor)
            if IN in anchor:
                found.pop(subject, None)
    anchors = dict.fromkeys([*kept, *found.values()])
    return [a for a in anchors if not (find_secrets(a) or random_strings(a))][:MOST_ANCHORS]


def _some(names: Iterator[str]) -> list[str]:
    return list(dict.fromkeys(names))[:MOST_NAMES]


def _paths(text: str, root: str) -> Iterator[str]:
    quoted = _QUOTED.findall(text)
    words = (word for word in _WORD.findall(text) if len(word) <= 300)
    for word in (*(span for span in quoted if " " in span and "/" in span), *words):
        word = word.removeprefix(os.path.join(root, "")).replace("\\", "/")
        word = word.partition(":")[0].rstrip(".").removeprefix("./")  # app.py:12, a.py::test
        if word.startswith("[") or word.count("[") != word.count("]"):  # a link's label
            word = word.strip("[]")
        if ("/" in word or _FILE_NAME.fullmatch(word)) and IN not in word and word.strip("./"):
            yield word.rstrip("/")


def _path_anchor(tree: Tree, here: str, name: str) -> str:
    for path in (name, os.path.normpath(here + name).replace(os.sep, "/")):
        if os.path.exists(place := tree.locate(path)):
            return f"{path}/" if os.path.isdir(place) else path
    if _FILE_NAME.fullmatch(name.rpartition("/")[2]) and name[0] not in "/~":
        for path in tree.ending_in(name):
            if path != name and tree.locate(path):
                return f"{name}{IN}{path.removesuffix(name)}"
    return ""


def _scripts(text: str) -> Iterator[str]:
    """The first operand of each command or, for a make in `quotes`, all of them."""
    for prefix, pattern in ((MAKE, _MAKE), (SCRIPT, _RUN)):
        position = 0
        while found := pattern.search(text, position):
            position, words = found.start(1), ["", *found[1].split()]
            operands = [
                word.rstrip(".:")
                for previous, word in zip(words, words[1:])
                if not (word[0] == "-" or "=" in word or previous in (*_TAKES_A_VALUE, "workspace"))
                and (prefix == MAKE or word not in ("run", "run-script", "workspace"))
            ]
            every = prefix == MAKE and text[found.end() : found.end() + 1] == "`"
            yield from (prefix + word for word in operands[: None if every else 1] if word)


def _symbols(text: str) -> list[str]:
    quoted = {
        word
        for span in _QUOTED.findall(text)
        if re.fullmatch(r"[\w.:#]+(\(.*\))?", span) and not span.endswith(_NOT_CODE)
        for word in re.findall(r"\w+", span.partition("(")[0])[-1:]
    }
    names = ((found[0].removesuffix("()"), found[1]) for found in _NAME.finditer(text))
    return _some(n for n, called in names if called or n in quoted or _COMPOUND.search(n))


def _script_files(tree: Tree) -> list[str]:
    return [*filter(_MAKEFILE.search, tree.listing()), *tree.ending_in("package.json")]


def _symbol_files(tree: Tree, symbols: list[str]) -> list[str]:
    listed = None
    if os.path.exists(os.path.join(tree.root, ".git")):
        patterns = [word for symbol in symbols for word in ("-e", symbol)]
        listed = git.ask(tree.root, "grep", "--untracked", "-IlwFz", *patterns, timeout=1.5)
    paths = tree.listing() if listed is None else listed.split("\0")
    return [p for p in paths if p and not p.endswith(_NOT_CODE) and not p.startswith(".agents/")]


def _held(tree: Tree, names: list[str], paths: list[str], near: list[str]) -> dict[str, str]:
    """An anchor for each name that a file holds. Files that are `near` are asked first."""

    def distance(path: str) -> tuple[bool, bool, bool, int]:
        is_test = bool(_TEST.search(path))
        return path not in near, not path.startswith(tuple(near)), is_test, path.count("/")

    found: dict[str, str] = {}
    for path in sorted(paths, key=distance)[:MOST_FILES_READ]:
        wrong = SCRIPT if _MAKEFILE.search(path) else MAKE
        wanted = [name for name in names if name not in found and not name.startswith(wrong)]
        if _TEST.search(path) and path not in near:  # a helper's name may be an ordinary word
            wanted = [name for name in wanted if not (name.isalpha() and name.islower())]
        text = (tree.read(path) if wanted else "") or ""
        found.update({name: f"{name}{IN}{path}" for name in wanted if holds(text, name)})
    return found
