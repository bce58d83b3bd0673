"""Reading what the first release stored in encodings other than UTF-8.

It wrote a topic back in the encoding that it took the file to have, so such bytes may be in a topic,
its history, MEMORY.md or a sync remote. They are read as it read them, and become UTF-8 when next
written. A file that it never wrote is refused before it gets here: see `Scope.topic`.
"""

from __future__ import annotations

from muse_memory.text import is_utf8

_BY_BOM = {
    "utf-32-le": b"\xff\xfe\0\0",
    "utf-32-be": b"\0\0\xfe\xff",
    "utf-16-le": b"\xff\xfe",
    "utf-16-be": b"\xfe\xff",
}
NAMES = (*_BY_BOM, "cp1252", "latin-1")


def stored_text(data: bytes) -> str:
    """The text, with any BOM and its line endings."""
    if is_utf8(data):
        return data.decode()
    likely = [name for name, bom in _BY_BOM.items() if data.startswith(bom)]
    if 0 in data[:2]:
        likely.append("utf-16-le" if data[0] else "utf-16-be")
    for encoding in (*likely, "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1")
