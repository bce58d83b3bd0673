"""Splitting a message into sentences, without code, logs or private text; telling its language."""

from __future__ import annotations

from functools import lru_cache

from muse_memory.extract.word_lists import AFTERTHOUGHTS, LONGEST_CAPTURE

LONGEST_MESSAGE = 20_000
_LONGEST_LINE = 2000
_ABBREVIATIONS = (" e.g.", " i.e.", " vs.", " etc.", " cf.", " eg.", " approx.", "(e.g.", "(i.e.")
_BULLETS = frozenset(("-", "*", "+", "•", *("#" * depth for depth in range(1, 7))))
_CODE_STARTS = ("{", "[", "]", "}", "|", "$", "@@", "+++", "---", "diff --git", "//", "/*")
_LOG_LEVELS = frozenset("INFO WARN WARNING ERROR DEBUG TRACE FATAL".split())
_COMPLAINTS = ("error:", "Error:", "fatal:", "warning:", "panic:")
_MOJIBAKE = ("\ufffd", "â€", "â”", "âœ", "â„", "â†", "ΓÇ", "Γö", "ðŸ")
_POINTERS = frozenset(("it", "them", "this", "that"))
_NUMBERED = ("0|", "0:", "0\t", "0→", "0 |")
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_NOT_LETTERS = bytes(code for code in range(128) if not (chr(code).isalpha() or code == 32))
# Short words that are common in other languages of the Latin script, and not in English.
_FOREIGN = frozenset(
    """
    der das und nicht ist ein eine den dem mit für bitte wir ich vor auf zu immer nie niemals von
    el los las que por para con una del es usa siempre nunca antes y en la de
    le les des une est pas pour avec dans toujours jamais avant et du nous
    il di che non sempre mai gli della prima não uma com os em
    het een niet altijd nooit voor van och inte alltid aldrig att się nie zawsze nigdy przed
    bir ve için asla yang dan selalu jangan không luôn
    """.split()
)
_ENGLISH = frozenset(
    "the and to of is it that this you we for with be not please use always never".split()
)
# "Always", "never", "from now on" and "do not".
_RULE_WORDS = (
    "immer|nie|niemals|stets|ab jetzt|ab sofort|in zukunft|künftig|siempre|nunca|jamás|no uses"
    "|a partir de ahora|a partir de agora|de ahora en adelante|toujours|jamais|désormais|dorénavant"
    "|sempre|mai|ora in poi|altijd|nooit|voortaan|alltid|aldrig|zawsze|nigdy|her zaman|asla"
    "|selalu|jangan|luôn|всегда|никогда|впредь|отныне|завжди|ніколи"
).split("|")
_UNSPACED_RULE_WORDS = (
    "总是 總是 始终 永远 永遠 一律 以后 以後 今后 每次 必须 必須 务必 一定要 不要 禁止 不准 不许 不得 "
    "常に 必ず 今後 絶対 いつも 항상 절대 앞으로 반드시"
).split()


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


def opening(text: str, limit: int) -> str:
    """Cut between sentences: half a rule means something else, and half a key escapes redaction."""
    if len(text) <= limit:
        return text
    return text[: max(text.rfind("\n", 0, limit), text.rfind(". ", 0, limit)) + 1]


@lru_cache(1)  # a prompt is read for its signals, its requests and its changes
def sentences(message: str) -> list[tuple[str, bool]]:
    """Each sentence, and whether it is part of a list item or heading."""
    found = []
    fenced = in_diff = False
    for line in _without_tagged(message).splitlines():
        in_diff = line.startswith("@@") or (in_diff and line.startswith((" ", "+", "-", "\\")))
        line = line.strip()
        if line.startswith(("```", "~~~")):
            fenced ^= line.count("```") < 2
        elif line and not (fenced or in_diff or line.startswith((">", "- ["))):
            mark, _, rest = line.partition(" ")
            listed = mark in _BULLETS or (mark[:-1].isdigit() and mark[-1] in ".)")
            line = _without_bold(rest if listed else line)
            if not is_payload(line):
                found += [(sentence, listed) for sentence in _split(line)]
    return found


def _without_bold(line: str) -> str:
    """Asterisks in backticks are a glob."""
    parts = line.split("`")
    parts[::2] = [part.replace("**", "") for part in parts[::2]]
    return "`".join(parts)


def _afterthought_apart(line: str) -> str:
    """Not where it points back: "we use moment here, can you replace it?" teaches nothing."""
    for mark in AFTERTHOUGHTS:
        said, found, asked = line.rpartition(mark)
        is_quoted = said.count("`") % 2 or said.count('"') % 2
        if found and not is_quoted and _POINTERS.isdisjoint(asked.lower().rstrip("?").split()):
            return f"{said}\n{mark[2:]}{asked}"
    return line


def _split(line: str) -> list[str]:
    line = " ".join(line.split())
    if line.endswith("?"):
        line = _afterthought_apart(line)
    found: list[str] = []
    goes_on = False
    for piece in line.replace(". ", ".\n").replace("? ", "?\n").replace("! ", "!\n").splitlines():
        if goes_on:
            found[-1] += " " + piece
        else:
            found.append(piece)
        last = found[-1]
        goes_on = len(last) < LONGEST_CAPTURE and (
            last.endswith(_ABBREVIATIONS) or last.count("`") % 2 == 1
        )
    return found


def _without_tagged(message: str) -> str:
    """The opening, less what lies between tags: host wrappers, our injections, <private> text."""
    text = opening(message, LONGEST_MESSAGE)
    if "<" not in text:
        return text
    was_cut = len(text) < len(message)  # then the closing tag may lie past the cut
    first, *pieces = without_private(text).split("<")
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
        elif name and (was_cut or closes.get(name, -1) > number):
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


def is_foreign(text: str) -> bool:
    prose = "".join(text.lower().split("`")[::2])
    other_script = 0 if prose.isascii() else sum(c.isalpha() and c > "\u036f" for c in prose)
    words = set(_words(prose))
    if other_script > 4 or len(words & _FOREIGN) > max(1, len(words & _ENGLISH)):
        return True
    # A short rule may show its language by nothing but its "always" or "never".
    return len(words) > 3 and words.isdisjoint(_ENGLISH) and _rule_word_at(prose) >= 0


def is_foreign_rule(text: str) -> bool:
    place = _rule_word_at(text.lower())
    return place == 0 or (place > 0 and is_foreign(text))


def _words(text: str) -> list[str]:
    return "".join(c if c.isalnum() or c == "_" else " " for c in text).split()


def _rule_word_at(text: str) -> int:
    spaced = f" {' '.join(_words(text))} "
    places = [
        *(spaced.find(f" {word} ") for word in _RULE_WORDS),
        *map(text.find, _UNSPACED_RULE_WORDS),
    ]
    return min((place for place in places if place >= 0), default=-1)
