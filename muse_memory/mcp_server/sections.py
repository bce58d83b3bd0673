"""`memory_save` with `sections`: a work note, a decision, or parts of an existing topic."""

from __future__ import annotations

from functools import partial
from typing import Any

from muse_memory.config import PERSONAL
from muse_memory.errors import UsageError
from muse_memory.learn import agent_saves
from muse_memory.topics import decisions, section_edits, work_notes
from muse_memory.topics.results import Saved
from muse_memory.topics.save import Note
from muse_memory.workspace import refs
from muse_memory.workspace.scopes import Workspace

# A model that has read a work note may use the headings that it saw.
_ALIASES = {"next steps": "next", "checklist": "todo", "open questions": "question"}
_METADATA = ("tags", "importance", "expires", "pinned", "description", "paths")


def save(
    ws: Workspace,
    note: Note,
    given: dict[str, Any],
    scope: str,
    links: dict[str, str],
    if_revision: str,
) -> Saved:
    sections = {name: value for name, value in given.items() if value is not None}
    for value in sections.values():
        if not all(isinstance(v, str) for v in (value if isinstance(value, list) else [value])):
            raise UsageError("each section must be a string or a list of strings")
    if note.key:
        raise UsageError("a fact has no sections; leave out key")
    kind, texts = note.kind.lower(), {name: _text(value) for name, value in sections.items()}
    is_handoff = kind == "handoff" or refs.split_scope(note.topic)[1].startswith("handoff/")
    if not is_handoff and (kind == "decision" or (not note.topic and "rationale" in texts)):
        return decisions.decide(
            ws,
            note,
            texts,
            scope or None,
            supersedes=links["supersedes"],
            if_revision=if_revision,
            write=partial(agent_saves.save, replaces=links["replaces"]),
        )
    unused = [name for name in _METADATA if getattr(note, name)] + [k for k in links if links[k]]
    if unused:
        raise UsageError(f"leave out {unused[0]}; it can be set in a call of its own")
    if is_handoff:
        if scope not in ("", PERSONAL):
            raise UsageError(f"work notes are kept in {PERSONAL}; leave out scope")
        return work_notes.update(
            ws, _parts(note.text, sections), note.topic, if_revision=if_revision
        )
    if not note.topic:
        raise UsageError("sections need kind decision or handoff, or the topic to rewrite")
    return section_edits.rewrite(
        ws, note.topic, texts, scope or None, lead=note.text, if_revision=if_revision
    )


def _text(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "\n".join(f"- {item}" for item in value)


def _parts(status: str, sections: dict[str, Any]) -> dict[str, list[str]]:
    parts = {"status": [status]} if status.strip() else {}
    for name, value in sections.items():
        name = name.lower().replace("_", " ")
        name = _ALIASES.get(name, name if name == "status" else name.removesuffix("s"))
        parts.setdefault(name, []).extend(value.split("\n") if isinstance(value, str) else value)
    return parts
