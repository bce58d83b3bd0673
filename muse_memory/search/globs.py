"""The one matcher of globs, for a topic's `paths` and for guards. Paths are relative to the checkout, and use `/`."""

from __future__ import annotations

import re
from collections.abc import Sequence

MOST_GLOBS = 400


def covers(globs: Sequence[str], path: str) -> bool | None:
    """The last glob that fits decides, and one with `!` says no. None if no glob fits."""
    spelled, parts = _spelled_out(globs), path.split("/")
    first = next((n for n, glob in enumerate(spelled) if not glob.startswith("!")), None)
    if first is None and spelled:  # exceptions alone leave every other file
        spelled.insert(0, "**")
    elif first:  # an exception that is written first is still meant as one
        spelled = spelled[first:] + spelled[:first]
    fitting = (glob for glob in reversed(spelled) if _fits(glob.removeprefix("!"), parts))
    return next((not glob.startswith("!") for glob in fitting), None)


def _spelled_out(globs: Sequence[str]) -> list[str]:
    """`*.{ts,tsx}` gives both. Frontmatter without quotes has split such a glob at its comma."""
    whole: list[str] = []
    for glob in globs[:MOST_GLOBS]:
        glob = glob.partition(" #")[0].strip(" \"'")
        if whole and whole[-1].count("{") > whole[-1].count("}"):
            glob = f"{whole.pop()},{glob}"
        whole.append(glob)
    found: list[str] = []
    waiting = whole[::-1]
    for _ in range(MOST_GLOBS):
        if not waiting:
            break
        glob = waiting.pop()
        if inner := "{" in glob and re.search(r"\{([^{},]*,[^{}]*)\}", glob):
            head, tail = glob[: inner.start()], glob[inner.end() :]
            waiting += dict.fromkeys(head + choice.strip() + tail for choice in inner[1].split(","))
        else:
            found.append(glob)
    return found + waiting[::-1]


def _fits(glob: str, parts: list[str]) -> bool:
    """As in .gitignore: a folder covers what is in it, and a bare name fits at any depth."""
    if "\\" in glob:  # an escape before a bracket, and otherwise Windows's separator
        glob = re.sub(r"\\([][()!# ])", r"\1", glob).replace("\\", "/")
    patterns = [] if "/" in glob.rstrip("/") else ["**"]
    for pattern in glob.removeprefix("./").strip("/").split("/"):
        patterns += ["**", pattern[1:]] if pattern.startswith("**.") else [pattern]
    reached = {0}  # how many of the path's parts the patterns so far can stand for
    for pattern in patterns:
        if pattern == "**":
            reached = set(range(min(reached, default=len(parts) + 1), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and _is_named(parts[n], pattern)}
    return bool(reached)


def _is_named(name: str, pattern: str) -> bool:
    """Brackets are a choice of letters in `*.[ch]`, but part of the name in a route's `[id]`."""
    if "[" not in pattern and "?" not in pattern:  # the usual case, which needs no import
        return fits_stars(name, pattern)
    from fnmatch import fnmatchcase

    if "[" in pattern and fnmatchcase(name, pattern.replace("[", "[[]")):
        return True
    is_route = pattern[:1] + pattern[-1:] == "[]" and pattern[1:-1].lstrip(".").isidentifier()
    return not is_route and fnmatchcase(name, pattern)


def fits_stars(text: str, pattern: str) -> bool:
    """`*` is any run of characters. Each piece is taken where it first occurs, so time is linear."""
    first, *pieces = pattern.split("*")
    if not pieces or not text.startswith(first):
        return text == pattern
    at = len(first)
    for piece in pieces[:-1]:
        if (found := text.find(piece, at)) < 0:
            return False
        at = found + len(piece)
    return text[at:].endswith(pieces[-1])
