"""JSON for the hooks' usual path.

Importing `json` imports `re`, which together cost a third of a hook. This calls the C code that
`json` itself uses, and turns to `json` for errors, or wherever that code is absent or different.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(document: str | bytes) -> Any:
    try:
        text = (document if isinstance(document, str) else document.decode()).strip(" \t\r\n")
        value, end = __import__("_json").make_scanner(_Defaults)(text, 0)
        if end == len(text):
            return value
    except Exception:
        pass
    import json

    return json.loads(document)


def dumps(value: object, *, ensure_ascii: bool = True) -> str:
    try:
        native = __import__("_json")
        quote = native.encode_basestring_ascii if ensure_ascii else native.encode_basestring
        encode = native.make_encoder({}, None, quote, None, ": ", ", ", False, False, True)
        return "".join(encode(value, 0))
    except Exception:
        import json

        return json.dumps(value, ensure_ascii=ensure_ascii)
