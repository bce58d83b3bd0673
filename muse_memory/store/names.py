"""File names that are safe on every system."""

from __future__ import annotations

import os
import re
import unicodedata

from muse_memory.errors import UserError
from muse_memory.redaction import redact
from muse_memory.store.files import fingerprint

_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # on Windows


def slug(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    decomposed = re.sub(
        r"(?<=[a-z0-9])(?:\+{1,2}|#)(?![\w+#])|(?<=[a-z])\+\+", _in_words, decomposed
    )
    stem = "-".join(re.findall("[a-z0-9]+", decomposed.encode("ascii", "ignore").decode()))
    # Whatever was dropped must still tell two names apart.
    if not stem or len(stem) > 60 or any(c.isalnum() and not c.isascii() for c in decomposed):
        stem = f"{stem[:52].rstrip('-') or 'note'}-{fingerprint(text.casefold())[-6:]}"
    return f"{stem}-notes" if stem == "memory" or _DEVICE.fullmatch(stem) else stem


def _in_words(signs: re.Match[str]) -> str:
    """C, C++ and C# are three names."""
    return signs[0].replace("+", " plus ").replace("#", " sharp ")


def path_for(name: str) -> str:
    """The path of a new topic that someone calls `name`, perhaps inside folders."""
    parts = name.strip().removesuffix(".md").replace("\\", "/").split("/")
    if any(not part.strip(". ") for part in parts) or re.fullmatch("[A-Za-z]:", parts[0]):
        raise UserError(f"{name[:80]!r} is not a topic name; use one such as deploy or ops/deploy")
    return "/".join(map(slug, parts)) + ".md"


def folded(name: str) -> str:
    """A topic's name, in the form that all its spellings share."""
    return "/".join(map(folded_word, re.sub(r"(?i)\.md$", "", name).split("/")))


def folded_word(text: str) -> str:
    """`Release Notes`, `release_notes` and `release-notes` are one name."""
    text = unicodedata.normalize("NFC", text).casefold()
    return re.sub(r"[\s_-]+", "-", text).strip("-")


def usable(path: str) -> str:
    """A path from another machine: as it is, unless it holds a secret or cannot be a file's."""
    if (clean := redact(path.removesuffix(".md"))) != path.removesuffix(".md"):
        return path_for(clean)
    forbidden = '<>:"|?*' if os.name == "nt" else ""
    for part in path.split("/"):
        is_device = _DEVICE.fullmatch(part.partition(".")[0].strip().lower())
        if is_device or len(part.encode("utf-8", "replace")) > 240 or set(part) & set(forbidden):
            return path_for(path)
    return path
