"""Text as people's editors save it."""

from __future__ import annotations

_MARKED = (
    (b"\xff\xfe\0\0", "utf-32-le"),
    (b"\0\0\xfe\xff", "utf-32-be"),
    (b"\xff\xfe", "utf-16-le"),
    (b"\xfe\xff", "utf-16-be"),
)
ENCODINGS = ("utf-8", "cp1252", "latin-1", *(encoding for _, encoding in _MARKED))
_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


def decode_exactly(data: bytes) -> tuple[str, str]:
    """The text, any BOM included, and an encoding that turns it back into the same bytes."""
    likely = [encoding for mark, encoding in _MARKED if data.startswith(mark)]
    head = data[:200]
    if not likely and head.count(0) * 3 > len(head):  # UTF-16 without a BOM
        likely = ["utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"]
    for encoding in (*likely, "utf-8", "cp1252"):
        try:
            return data.decode(encoding), encoding
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1"), "latin-1"


def decode(data: bytes) -> str:
    """The text with no BOM, and with every line ending in LF."""
    return tidy(decode_exactly(data)[0])


def encode(text: str, encoding: str) -> bytes:
    """In the encoding that a file had, or in UTF-8 if that cannot hold the new text."""
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")


def with_newlines_of(model: str, text: str) -> str:
    """`text`, whose lines end in LF, with the line endings that `model` uses."""
    return text.replace("\n", "\r\n") if "\r\n" in model else text


def tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encodable(text: str) -> str:
    """Replace lone surrogates, which JSON and command lines can carry but files cannot."""
    return text.encode("utf-8", "replace").decode("utf-8")


def boolean(value: object) -> bool | None:
    return _BOOLEANS.get(str(value).strip().lower())
