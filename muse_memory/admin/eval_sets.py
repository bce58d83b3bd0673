"""The labelled sets that `eval` scores: reading them, and refusing one that would mislead."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from muse_memory.errors import UserError
from muse_memory.hosts.event import ROLES
from muse_memory.record import parse_json
from muse_memory.store.scope import is_topic_name
from muse_memory.text import decode, encodable

Row = dict[str, Any]
PROMPTS = "prompts.jsonl"
_PROMPT = '{"prompt": "...", "relevant": ["note.md", ...]}'
_MESSAGE = '{"role": "user|assistant|tool", "text": "...", "label": "durable|transient|unsure"}'


class Collection(NamedTuple):
    name: str
    notes: dict[str, bytes]
    prompts: list[tuple[str, list[str]]]  # each with the notes that are relevant to it


def built_in() -> tuple[Collection, list[Row]]:
    data = json.loads(Path(__file__).with_name("smoke_set.json").read_bytes())
    notes = {name: text.encode() for name, text in data["notes"].items()}
    prompts = [(row["prompt"], row["relevant"]) for row in data["prompts"]]
    return Collection("built-in", notes, prompts), data["messages"]


def collections(directory: str) -> list[Collection]:
    """The collection in `directory`, or else those in its folders."""
    root = Path(directory).resolve()
    found = [root / PROMPTS] if (root / PROMPTS).is_file() else sorted(root.glob(f"*/{PROMPTS}"))
    if not found:
        raise UserError(
            f"{directory} holds no collection; give a folder with {PROMPTS} and notes/*.md, "
            "or a folder of those"
        )
    return [_collection(path) for path in found]


def _collection(path: Path) -> Collection:
    folder = path.with_name("notes")
    notes = {
        note.name: note.read_bytes()
        for note in sorted(folder.glob("[!.]*.md"))
        if note.is_file() and is_topic_name(note.name)
    }
    if not notes:
        raise UserError(f"{folder} holds no notes; put the collection's .md files there")
    prompts = []
    for place, row in _rows(path):
        prompt, relevant = row.get("prompt"), row.get("relevant")
        if not (isinstance(prompt, str) and isinstance(relevant, list)):
            raise UserError(f"{place} must be {_PROMPT}")
        for name in relevant:
            if not isinstance(name, str) or name not in notes:
                raise UserError(f"{place} names {str(name)[:80]!r}; add it to {folder}, or drop it")
        prompts.append((encodable(prompt), relevant))
    if not prompts:
        raise UserError(f"{path} is empty; add lines of {_PROMPT}")
    return Collection(path.parent.name, notes, prompts)


def messages(path: str) -> list[Row]:
    """Those labelled `unsure` are left out."""
    found = []
    for place, row in _rows(Path(path)):
        if not (
            row.get("role") in ROLES
            and row.get("label") in ("durable", "transient", "unsure")
            and isinstance(row.get("text"), str)
            and isinstance(row.get("span") or "", str)
        ):
            raise UserError(f"{place} must be {_MESSAGE}")
        if row["label"] != "unsure":
            found.append({**row, "text": encodable(row["text"])})
    if not found:
        raise UserError(f"{path} has no message to score; add lines of {_MESSAGE}")
    return found


def _rows(path: Path) -> Iterator[tuple[str, Row]]:
    """(where it is, the object on that line). A line that holds no object gives an empty one."""
    try:
        text = decode(path.read_bytes(), str(path))
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}; check the path") from None
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield f"{path} line {number}", parse_json(line.encode())
