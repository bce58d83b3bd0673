"""Telling a person's own words from the code, logs and tagged blocks that stand among them."""

from __future__ import annotations

LONGEST_SENTENCE = 400
PASTED = "[pasted] "  # opens a line of the log that is not the user's own
_LONGEST_LINE = 2000
_ABBREVIATIONS = (" e.g.", " i.e.", " vs.", " etc.", " cf.", " eg.", " approx.", "(e.g.", "(i.e.")
_BULLETS = frozenset(("-", "*", "+", "•", *("#" * depth for depth in range(1, 7))))
_CODE_STARTS = ("{", "[", "]", "}", "|", "$", "@@", "+++", "---", "diff --git", "//", "/*")
_LOG_LEVELS = frozenset("INFO WARN WARNING ERROR DEBUG TRACE FATAL".split())
_COMPLAINTS = ("error:", "Error:", "fatal:", "warning:", "panic:")
_MOJIBAKE = ("\ufffd", "â€", "â”", "âœ", "â„", "â†", "ΓÇ", "Γö", "ðŸ")
_NUMBERED = ("0|", "0:", "0\t", "0→", "0 |")
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_NOT_LETTERS = bytes(code for code in range(128) if not (chr(code).isalpha() or code == 32))


def is_payload(line: str) -> bool:
    """Whether a line is data, code, a listing or a log, leaving aside what is in backticks."""
    line = line[:_LONGEST_LINE]
    text = ("".join(line.split("`")[::2]) or line).strip()
    if text.isascii():
        letters = len(text.encode().translate(None, _NOT_LETTERS))
    else:
        letters = sum(map(str.isalpha, text)) + text.count(" ")
    return letters < 0.6 * len(text) or _is_code(text) or _is_output(text) or _is_garbled(text)


def _is_code(text: str) -> bool:
    is_json = text.startswith('"') and text[1:].partition('"')[2].lstrip().startswith(":")
    is_added = text.startswith("+") and text[1:2] != " "
    is_statement = text.endswith(";") and (text.count(" ") < 4 or "=" in text or ");" in text)
    return is_json or is_added or is_statement or text.startswith(_CODE_STARTS) or text[-1:] == "{"


def _is_output(text: str) -> bool:
    shape = text.encode(errors="replace").translate(_ZEROS).decode()  # every digit as 0
    first = shape.partition(" ")[0]
    if first.strip("[]():*-") in _LOG_LEVELS or first in _COMPLAINTS or ".jsonl" in text:
        return True
    if first.endswith(("Error:", "Exception:")):
        return True
    if "0" not in shape:
        return False
    return (
        (shape[0] == "0" and ("0" + shape.lstrip("0")).startswith(_NUMBERED))
        or (":0" in first and "0:" in first.partition(":0")[2].rjust(20, "0"))  # path:12:text
        or shape.lstrip("(<*- ").startswith(("0000-00-00T0", "0000-00-00 0", "00:00:00"))
        or "sessions/0000/" in shape.replace("\\", "/")
    )


def _is_garbled(text: str) -> bool:
    """Escaped text, terminal colours, or UTF-8 read as something else."""
    if "\\" in text:
        escapes = sum(map(text.count, ("\\n", "\\t", '\\"')))
        after_break = [part[:1] for part in text.split("\\n")[1:]]
        if escapes > 1 or any(map(str.isupper, after_break)) or "\\u0" in text or "\\u2" in text:
            return True
    if text.isascii():
        return "\x1b" in text
    doubled = any("\x80" <= part[:1] <= "\xbf" for part in text.split("Ã")[1:])
    return doubled or any(mark in text for mark in (*_MOJIBAKE, "\x1b"))


def marked_lines(message: str) -> list[str]:
    """The lines that say something. Those of code, logs and quotations begin with PASTED."""
    found = []
    fenced = in_diff = False
    for line in message.splitlines():
        in_diff = line.startswith("@@") or (in_diff and line.startswith((" ", "+", "-", "\\")))
        line = line.strip()
        if line.startswith(("```", "~~~")) and line.count("```") < 2:
            fenced = not fenced
        elif line:
            is_quoted = fenced or in_diff or line.startswith((">", "- [", "```"))
            is_pasted = is_quoted or (len(line) > 3 and is_payload(_without_bullet(line)))
            found.append(f"{PASTED if is_pasted else ''}{' '.join(line.split())}")
    return found


def own_lines(lines: list[str]) -> list[str]:
    return [line for line in lines if not line.startswith(PASTED)]


def sentences(line: str) -> list[str]:
    """Without a bullet or bold type. Neither an abbreviation nor code ends one."""
    parts = _without_bullet(line).split("`")
    parts[::2] = [part.replace("**", "") for part in parts[::2]]  # in backticks they are a glob
    line = "`".join(parts)
    found: list[str] = []
    goes_on = False
    for piece in line.replace(". ", ".\n").replace("? ", "?\n").replace("! ", "!\n").splitlines():
        if goes_on:
            found[-1] += " " + piece
        else:
            found.append(piece)
        last = found[-1]
        is_open = last.endswith(_ABBREVIATIONS) or last.count("`") % 2 == 1
        goes_on = is_open and len(last) < LONGEST_SENTENCE
    return found


def _without_bullet(line: str) -> str:
    mark, _, rest = line.partition(" ")
    return rest if mark in _BULLETS or (mark[:-1].isdigit() and mark[-1] in ".)") else line


def without_tagged(text: str) -> str:
    """Less what lies between tags: a host's wrappers, our own injections, attached material."""
    first, *pieces = text.split("<")
    closes = {
        piece[1:42].partition(">")[0]: n for n, piece in enumerate(pieces) if piece[:1] == "/"
    }
    kept, awaited = [first], ""
    for number, piece in enumerate(pieces):
        name = _tag_name(piece)
        if awaited:
            if piece.startswith(awaited):
                kept.append("\n" + piece[len(awaited) :])
                awaited = ""
        elif name and closes.get(name, -1) > number:
            awaited = f"/{name}>"
        else:
            kept.append("<" + piece)
    return "".join(kept)


def _tag_name(after_bracket: str) -> str:
    inside, closed, _ = after_bracket[:350].partition(">")
    name = inside.partition(" ")[0]
    return name if closed and 2 < len(name) < 42 and name.replace("-", "_").isidentifier() else ""


def has_private(text: str) -> bool:
    return without_private(text) != text


def without_private(text: str) -> str:
    """Private text may nest, and if it is never closed it runs to the end."""
    first, *pieces = text.split("<")
    kept, depth = [first], 0
    for piece in pieces:
        tag = piece[:9].lower()
        if tag.startswith(("private>", "private ", "private\n", "private\t")):
            depth += 1
        elif depth and tag == "/private>":
            depth -= 1
            kept.append("" if depth else "\n" + piece[9:])
        elif not depth:
            kept.append("<" + piece)
    return "".join(kept)


def ends_of(text: str, reach: int) -> str:
    """Both ends of a long text. Cut between words, because half a key escapes redaction."""
    if len(text) <= 2 * reach:
        return text
    head, tail = text[:reach], text[-reach:]
    end = head.rfind("\n") if "\n" in head[reach // 2 :] else max(map(head.rfind, " \n"))
    start = tail.find("\n") if "\n" in tail[: reach // 2] else tail.find(" ")
    return f"{head[: max(0, end)]}\n…\n{tail[start + 1 :] if start >= 0 else ''}"
