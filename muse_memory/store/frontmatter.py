"""Frontmatter: read leniently, written as plain YAML, and edited without touching the rest."""

from __future__ import annotations

import json
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    Value = str | list[str]

_NEWLINE = r"(?:\r?\n|\r(?!\n))"
_OPENING = re.compile(rf"\ufeff*(?:[ \t]*{_NEWLINE})*---[ \t]*{_NEWLINE}")
_CLOSING = re.compile(rf"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:{_NEWLINE}|\Z)")
_KEY = re.compile(r"""["']?([^\W\d][\w .-]{0,80}?)["']?[ \t]{0,9}:(?!//)""")
_ITEM = re.compile(r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^,]+)""")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*')"""
# Only after a closing quote or bracket is a # surely a comment: "title: Fix #12" means its number.
_BEFORE_COMMENT = re.compile(rf"""({_QUOTED}+|\[(?:{_QUOTED}|[^]"'])*\])[ \t]+#(?: |$)""")
_PLAIN = re.compile(r"[^\W\d_](?:[\w ./()+-]*[\w.)+/])?|\d{4}-\d\d-\d\d(?:T[\d:]{8}Z)?")
_NOT_STRINGS = {"true", "false", "yes", "no", "on", "off", "null", "y", "n"}


def split(text: str) -> tuple[str, str, str, str]:
    """(opening fence, entries, closing fence, body). Together they are the text."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if opening and closing:
        header = text[opening.end() : closing.start()]
        if not header.strip() or any(key for key, _ in entries(header)):
            return opening.group(), header, closing.group(), text[closing.end() :]
    return "", "", "", text


def entries(header: str) -> Iterator[tuple[str, str]]:
    """Each top-level key, in lower case, with all of its lines. Stray lines have no key."""
    key = ""
    lines: list[str] = []
    for line in re.findall(rf"[^\r\n]*{_NEWLINE}|[^\r\n]+", header):
        found = _KEY.match(line)
        if found or (line.strip() and line[0] not in " \t-]"):
            yield key, "".join(lines)
            key, lines = found.group(1).lower() if found else "", []
        lines.append(line)
    yield key, "".join(lines)


def parse(header: str) -> dict[str, Value]:
    fields: dict[str, Value] = {}
    nested: dict[str, Value] = {}
    for key, entry in entries(header):
        if not key:
            continue
        first, *rest = (line.strip() for line in entry.partition(":")[2].split("\n"))
        if key == "metadata":
            pairs = (line.partition(":") for line in rest)
            nested = {name.lower(): _value(value.strip(), []) for name, _, value in pairs if value}
        else:
            fields[key] = _value(first, [line for line in rest if line])
    return {**nested, **fields}


def _value(first: str, rest: list[str]) -> Value:
    if not first and rest and rest[0].startswith("-"):
        return [_scalar(line[1:]) for line in rest if line.startswith("-")]
    if first[:1] in ("|", ">") and len(first) <= 3:
        return " ".join(rest)
    joined = " ".join([first, *rest]).strip()
    if commented := _BEFORE_COMMENT.match(joined):
        joined = commented[1]
    if joined.startswith("[") and joined.endswith("]"):
        return [_scalar(item) for item in _ITEM.findall(joined[1:-1]) if item.strip()]
    return _scalar(joined)


def _scalar(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] == "'":
        return text[1:-1].replace("''", "'")
    if len(text) > 1 and text[0] == text[-1] == '"':
        try:
            return str(json.loads(text))
        except ValueError:
            return text[1:-1]
    return "" if text in ("null", "~") else text


def _rendered(value: object) -> str:
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_rendered, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value) and value.lower() not in _NOT_STRINGS:
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    # YAML forbids these unescaped, or takes them for line breaks.
    return re.sub(
        "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda c: f"\\u{ord(c[0]):04x}", quoted
    )


def updated(text: str, changes: Mapping[str, object]) -> str:
    """The text with these keys set. None, "" and [] remove a key."""
    opening, header, closing, body = split(text)
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    lines = {
        key: "" if value in (None, "", []) else f"{key}: {_rendered(value)}{newline}"
        for key, value in changes.items()
    }
    kept = [
        lines.pop(key, "") + _blank_end(entry) if key in changes else entry
        for key, entry in entries(header)
    ]
    header = "".join([*kept, *lines.values()])
    if not header and not split(body)[0]:  # no empty fences are left behind
        return f"\ufeff{body}" if opening.startswith("\ufeff") else body
    if not opening:
        mark = body[: len(body) - len(body.lstrip("\ufeff"))]
        opening, closing, body = f"{mark}---{newline}", f"---{newline}", body[len(mark) :]
    return opening + header + closing + body


def _blank_end(entry: str) -> str:
    """The blank lines between an entry and the next."""
    return entry[len(entry.rstrip()) :].partition("\n")[2]
