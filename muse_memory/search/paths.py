"""Whether a topic is about a file. Paths are relative to the checkout, and use `/`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.search.entry import Card

BY_GLOB, BY_PATH, BY_FOLDER = 3, 2, 1
MOST_GLOBS = 200


def closeness(card: Card, path: str) -> int:
    """How surely the topic is about this file; 0 if it is not."""
    if any(_fits(glob, path.split("/")) for glob in _spelled_out(card.globs)):
        return BY_GLOB
    best = 0
    for mention in card.mentions:
        if mention.endswith("/") and path.startswith(mention):
            best = BY_FOLDER
        elif f"/{path}".endswith(f"/{mention}") and (
            card.whole or "/" in mention or path == mention
        ):
            return BY_PATH
    return best


def _spelled_out(globs: list[str]) -> list[str]:
    """`*.{ts,tsx}` gives both. Frontmatter without quotes has split such a glob at its comma."""
    found: list[str] = []
    waiting: list[str] = []
    for glob in globs:
        if waiting and waiting[-1].count("{") > waiting[-1].count("}"):
            glob = f"{waiting.pop()},{glob}"
        waiting.append(glob)
    while waiting and len(found) + len(waiting) < MOST_GLOBS:
        head, _, rest = (glob := waiting.pop()).partition("{")
        choices, closed, tail = rest.partition("}")
        if closed and "," in choices:
            waiting += [head + choice + tail for choice in choices.split(",")]
        else:
            found.append(glob)
    return found + waiting


def _fits(glob: str, parts: list[str]) -> bool:
    """As in .gitignore: a folder covers what is in it, and a bare name fits at any depth."""
    from fnmatch import fnmatchcase

    patterns = glob.removeprefix("./").strip("/").split("/")
    if "/" not in glob.rstrip("/"):
        patterns.insert(0, "**")
    reached = {0}  # how many of the path's parts the patterns so far can stand for
    for pattern in patterns:
        if pattern == "**":
            reached = set(range(min(reached, default=len(parts) + 1), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and fnmatchcase(parts[n], pattern)}
    return bool(reached)
