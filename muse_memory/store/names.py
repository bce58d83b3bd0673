"""File names that are safe on every system."""

from __future__ import annotations

import re
import unicodedata

from muse_memory.errors import UserError
from muse_memory.store.files import fingerprint

_RESERVED = re.compile(r"memory|con|prn|aux|nul|com\d|lpt\d")


def slug(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    stem = "-".join(re.findall("[a-z0-9]+", decomposed.encode("ascii", "ignore").decode()))
    # Whatever was dropped must still tell two names apart.
    if not stem or len(stem) > 60 or any(c.isalnum() and not c.isascii() for c in decomposed):
        stem = f"{stem[:52].rstrip('-') or 'note'}-{fingerprint(text.casefold())[-6:]}"
    return f"{stem}-notes" if _RESERVED.fullmatch(stem) else stem


def path_for(name: str) -> str:
    """The path of a new topic that someone calls `name`, perhaps inside folders."""
    parts = name.strip().removesuffix(".md").replace("\\", "/").split("/")
    if any(not part.strip(". ") for part in parts) or re.fullmatch("[A-Za-z]:", parts[0]):
        raise UserError(f"{name[:80]!r} is not a topic name; use one such as deploy or ops/deploy")
    return "/".join(map(slug, parts)) + ".md"
