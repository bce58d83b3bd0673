"""Decoding text (UTF-8, with any BOM and line endings), and making it safe to print or store."""

from __future__ import annotations

from muse_memory.errors import UserError

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


class NotUtf8Error(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not UTF-8; save it as UTF-8")


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return 0 not in data[:2]  # UTF-16 without a BOM decodes too


def decode(data: bytes, name: str = "") -> str:
    """The text with no BOM, and LF line endings.

    Given the file's name, it refuses what is not UTF-8. Otherwise it replaces the bad bytes.
    """
    if name and not is_utf8(data):
        raise NotUtf8Error(name)
    return tidy(data.decode("utf-8-sig", "replace"))


def with_newlines_of(model: str, text: str) -> str:
    """`text`, whose lines end in LF, with the line endings that `model` uses."""
    return text.replace("\n", "\r\n") if "\r\n" in model else text


def tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """One line, without what could move a terminal's cursor."""
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def encodable(text: str) -> str:
    """Replace lone surrogates, which JSON and command lines can carry but files cannot."""
    return text.encode("utf-8", "replace").decode("utf-8")


def boolean(value: object) -> bool | None:
    return _BOOLEANS.get(str(value).strip().lower())


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
