"""Reading one change of a reflection's answer. Whatever is malformed is refused with the reason."""

from __future__ import annotations

from typing import Any, NamedTuple

from muse_memory.config import GLOBAL, PERSONAL
from muse_memory.errors import UserError
from muse_memory.guards.language import checked
from muse_memory.search.entry import BANK, HANDOFF
from muse_memory.topics.save import Note, one_line

WATCH = "watch"
LONGEST_TEXT, LONGEST_WATCHED, MOST_KEYWORDS = 600, 150, 20
_TEXTS = ("because", "archive", "topic", "text", "kind", "title", "description", "scope")
_LISTS = ("keywords", "guard", "paths")


class Asked(NamedTuple):
    """`note.topic` names the topic to rewrite or, with `archives`, to retire."""

    note: Note
    because: str
    scope: str
    keywords: list[str]
    archives: bool
    drops_guards: bool


def read(given: Any) -> Asked:
    if not isinstance(given, dict):
        raise UserError("a change must be an object")
    if unknown := sorted(given.keys() - {*_TEXTS, *_LISTS}):
        raise UserError(
            f"{unknown[0][:40]} is not a field; there are: {', '.join(_TEXTS + _LISTS)}"
        )
    because, archive, topic, text, kind, title, description, scope = (
        _text(given, n) for n in _TEXTS
    )
    keywords, guards, paths = (_items(given, name) for name in _LISTS)
    if not (text or topic or archive) or (archive and (text or topic)):
        raise UserError("give text, or topic, or archive alone")
    if len(text) > LONGEST_TEXT:
        raise UserError(f"its text has {len(text)} characters; say it in about 250")
    if scope not in ("", PERSONAL, GLOBAL):
        raise UserError(f"scope must be {PERSONAL} or {GLOBAL}; only the user shares with the team")
    if kind.lower() in (HANDOFF, BANK):
        raise UserError(f"kind {kind} is not for a reflection")
    note = Note(text, archive or topic, kind.lower(), title=title, description=description)
    words = [word[:60] for each in keywords for word in map(one_line, each.split(",")) if word]
    return Asked(
        note._replace(guard=checked(guards), paths=paths),
        because,
        scope,
        words[:MOST_KEYWORDS],
        bool(archive),
        given.get("guard") == [] and not (text or keywords),  # beside more, it is a blank filled in
    )


def _text(given: dict[str, Any], name: str) -> str:
    value = given.get(name) or ""
    if not isinstance(value, str):
        raise UserError(f"{name} must be a string")
    return value.strip()


def _items(given: dict[str, Any], name: str) -> list[str]:
    value = given.get(name) or []
    items = [value] if isinstance(value, str) else value
    if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
        raise UserError(f"{name} must be a string or a list of strings")
    return [item.strip() for item in items if item.strip()]
