"""A source of notes to import, and a scan of it. Stop loads this, so it imports little."""

from __future__ import annotations

import json
import os
import time
import zlib

from muse_memory.errors import UserError
from muse_memory.record import parsed
from muse_memory.store import files
from muse_memory.store.files import opening_of, stamp_of
from muse_memory.text import decode, encodable

CLAUDE, OBSIDIAN, MUXD, MARKDOWN = "claude", "obsidian", "muxd", "markdown"
ENDINGS = (".md", ".markdown", ".mdc", ".cursorrules")
_NEVER_NOTES = (".git", ".obsidian", ".DS_Store")
MOST_NOTES = 100_000
LARGEST_FACTS = 4 * 1024 * 1024


class Source:
    """`path` is real and absolute: a folder of notes, one note, or muxd's file."""

    def __init__(self, path: str, form: str, label: str = "") -> None:
        self.path = path
        self.form = form
        self.label = label or form
        self.id = files.fingerprint(path)[-8:]

    def place_of(self, name: str) -> str:
        return os.path.join(self.path, *name.split("/")) if os.path.isdir(self.path) else self.path


class Scan:
    """`stamps` has a number for each note, which changes when the note does."""

    def __init__(self, source: Source, deadline: float = float("inf")) -> None:
        self.source = source
        self.stamps: dict[str, int] = {}
        self.facts: dict[str, str] = {}
        self.unread: list[str] = []  # why a part of the source could not be listed
        self.passed_over: list[str] = []  # what is no note, and why
        if os.path.realpath(source.path) != source.path:
            raise UserError(f"{source.path} has become a symbolic link; import what it points to")
        if not os.path.exists(source.path):
            raise UserError(f"{source.path} does not exist; check the path")
        if source.form == MUXD:
            self.facts = _facts(source.path)
            self.stamps = {key: zlib.crc32(text.encode()) for key, text in self.facts.items()}
        elif os.path.isdir(source.path):
            self._walk(deadline)
        elif os.path.isfile(source.path) and source.path.lower().endswith(ENDINGS):
            self.stamps[os.path.basename(source.path)] = stamp_of(os.stat(source.path))
        else:
            raise UserError(f"{source.path} is not Markdown; name a folder of notes, or one note")

    @property
    def signature(self) -> int:
        names = "\n".join(sorted(self.stamps)).encode("utf-8", "replace")
        return (sum(self.stamps.values()) + zlib.crc32(names)) % 2**53

    def _walk(self, deadline: float) -> None:
        top, folders = self.source.path, [""]
        for folder in folders:  # grows as we go
            try:
                with os.scandir(os.path.join(top, folder)) as entries:
                    for entry in entries:
                        if time.monotonic() > deadline:
                            raise UserError(f"{top} took too long to list this turn")
                        if len(self.stamps) > MOST_NOTES:
                            raise UserError(f"{top} is too large; name a folder in it")
                        self._add_entry(entry, folder + entry.name, folders)
            except OSError as error:
                if not folder:
                    raise UserError(f"cannot read {top}: {error.strerror}") from None
                self.unread.append(f"{folder}: {error.strerror}")

    def _add_entry(self, entry: os.DirEntry[str], name: str, folders: list[str]) -> None:
        is_note = name.lower().endswith(ENDINGS)
        if entry.name[0] == "." or entry.name == "node_modules":
            if entry.name not in _NEVER_NOTES:
                self.passed_over.append(f"{name}: read only if you name it")
        elif entry.is_symlink():
            if is_note or os.path.isdir(entry.path):
                self.unread.append(f"{name}: symbolic links are not followed")
        elif entry.is_dir():
            folders.append(f"{name}/")
        elif is_note and entry.is_file():
            self.stamps[name] = stamp_of(entry.stat())
        else:
            self.passed_over.append(f"{name}: not Markdown")


def _facts(path: str) -> dict[str, str]:
    if len(data := opening_of(path, LARGEST_FACTS + 1)) > LARGEST_FACTS:
        raise UserError(f"{path} is over 4 MiB; split it")
    if (document := parsed(decode(data, path))) is None:
        raise UserError(f"{path} is not valid JSON; correct it and try again")
    facts = document.get("facts", ()) if isinstance(document, dict) else ()
    if not (facts is None or isinstance(facts, dict)):
        raise UserError(f'{path} is not muxd\'s memory, which looks like {{"facts": {{...}}}}')
    return {
        encodable(key): encodable(value if isinstance(value, str) else json.dumps(value))
        for key, value in (facts or {}).items()
        if value is not None
    }
