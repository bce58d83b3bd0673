"""File names that are safe on every system."""

from __future__ import annotations

import os
import re
import unicodedata

from muse_memory.errors import UserError
from muse_memory.redaction import redact
from muse_memory.store.files import fingerprint

_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # on Windows


_SIGNS = dict(
    zip(
        ".+#*@$%&~^=<>|?!",
        "dot plus sharp star at dollar percent and tilde caret equals lt gt bar question bang".split(),
    )
)
_MOST_BYTES = 150


def slug(text: str) -> str:
    """Readable in any script. Signs are spelled out: C, C++ and C# are three names."""
    name = unicodedata.normalize("NFKD", text.strip().casefold())
    name = unicodedata.normalize("NFC", re.sub("(?<=[a-z])[\u0300-\u036f]+", "", name))
    # In a sentence, "?" and "!" are only punctuation.
    signs = r"(?<!\S)\.(?=\w)|[+#*@$%&~^=<>|]" + ("" if " " in name else "|[?!]")
    name = re.sub(signs, lambda sign: f" {_SIGNS[sign[0]]} ", name)
    kinds = [unicodedata.category(c) for c in name]
    words = "".join(
        c if kind[0] in "LN" or kind in ("Mn", "Mc") else " " for c, kind in zip(name, kinds)
    )
    stem = "-".join(words.replace("\ufe0f", "").split())
    stem = stem and name[: len(name) - len(name.lstrip("_"))] + stem
    # Whatever was dropped must still tell two names apart.
    has_symbol = any(kind[0] == "S" and not c.isascii() for c, kind in zip(name, kinds))
    if not stem or len(stem) > 60 or len(stem.encode()) > _MOST_BYTES or has_symbol:
        return _hashed(stem[:52].encode()[:_MOST_BYTES].decode("utf-8", "ignore"), text)
    return f"{stem}-notes" if stem == "memory" or _DEVICE.fullmatch(stem) else stem


def earlier_paths(name: str) -> list[str]:
    """Where earlier releases saved this name, the latest first, if that is not where it goes now."""
    parts = name.strip().removesuffix(".md").split("/")
    paths = ("/".join(ascii_slug(part, spells=s) for part in parts) for s in (True, False))
    return [f"{path}.md" for path in dict.fromkeys(paths) if path != "/".join(map(slug, parts))]


def ascii_slug(text: str, *, spells: bool = False) -> str:
    """What earlier releases made of every name. The last of them spelled out C++ and C#."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    if spells:
        signs = r"(?<=[a-z0-9])(?:\+{1,2}|#)(?![\w+#])|(?<=[a-z])\+\+"
        decomposed = re.sub(signs, lambda s: f" {_SIGNS[s[0][0]]} " * len(s[0]), decomposed)
    stem = "-".join(re.findall("[a-z0-9]+", decomposed.encode("ascii", "ignore").decode()))
    is_lossy = len(stem) > 60 or any(c.isalnum() and not c.isascii() for c in decomposed)
    return _hashed(stem[:52], text) if is_lossy or not stem else stem


def is_named_for(path: str, title: str) -> bool:
    """If so, the file is not another name's that an earlier release spelled the same."""
    return path.rpartition("/")[2] == f"{slug(title)}.md"


def _hashed(stem: str, text: str) -> str:
    return f"{stem.rstrip('-') or 'note'}-{fingerprint(text.casefold())[-6:]}"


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
    return re.sub(r"(?<=[^_])[\s_-]+", "-", text.lstrip(" -")).rstrip("-")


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
