"""Other agents' rule files: when each applies, in a topic's own keys."""

from __future__ import annotations

import os
import re

from muse_memory.store import git
from muse_memory.store.topic import Topic
from muse_memory.text import boolean

CURSOR_RULES, COPILOT_RULES = ".cursorrules", "copilot-instructions.md"
_EVERY_FILE = {"**", "**/*"}
_OWNER = re.compile(r"(.*)/\.(?:cursor/rules|claude/rules|github/instructions)/")


def rule_fields(topic: Topic, place: str) -> dict[str, object]:
    """Empty if the note at `place` is no rule."""
    place = place.replace(os.sep, "/")
    name = place.rpartition("/")[2].lower()
    globs = topic.items("globs") or topic.items("applyto") or topic.items("paths")
    if "/.claude/rules/" in place or name in (CURSOR_RULES, COPILOT_RULES):
        is_always = not globs
    elif name.endswith((".mdc", ".instructions.md")) or topic.field(
        "alwaysapply", "applyto", "globs"
    ):
        is_always = bool(boolean(topic.setting("alwaysapply")))
    else:  # in Claude Code's memory, feedback is how the user wants the work done
        return {"kind": "rule"} if topic.kind == "feedback" else {}
    if is_always or (globs and _EVERY_FILE.issuperset(globs)):
        is_always, globs = True, []
    if folder := _folder_served(place):
        globs = [folder] if is_always else _within(folder, globs)
        is_always = False
    return {"kind": "rule", "alwaysapply": is_always, "paths": globs}


def _folder_served(place: str) -> str:
    """Rules that lie in a subfolder of a checkout are about that folder alone."""
    owner = _OWNER.match(place)
    checkout = git.find_checkout(os.path.normpath(owner[1])) if owner else None
    folder = os.path.relpath(owner[1], checkout.root) if owner and checkout else "."
    return "" if folder == "." else folder.replace(os.sep, "/") + "/"


def _within(folder: str, globs: list[str]) -> list[str]:
    found = []
    for glob in re.findall(r"(?:\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|[^,])+", ",".join(globs)[:4000]):
        sign, rest = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
        rest = rest.removeprefix("./").removeprefix(folder) if "/" in rest else f"**/{rest}"
        found.append(sign + folder + rest.lstrip("/"))
    return found
