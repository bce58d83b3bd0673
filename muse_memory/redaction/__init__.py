"""Finding credentials, and what is marked <private>, in text.

A pattern is compiled only when the text holds one of its cues, because compiling them all costs a
hook more than its whole job.
"""

from __future__ import annotations

from muse_memory.lazy import LazyModule
from muse_memory.redaction import formats

TYPE_CHECKING = False
if TYPE_CHECKING:
    import math
    import re
    from collections.abc import Iterator

    Span = tuple[int, int, str]
else:
    math, re = LazyModule("math"), LazyModule("re")
_MARK = "[redacted:"
PRIVATE, UNSURE = f"{_MARK}private]", f"{_MARK}possible-secret]"
_LOOSELY = 0.35, 3.5  # what `_is_random` asks of a run in the session log
_BETWEEN_RUNS = dict.fromkeys(b"\"'`()[]{}<>/\\|.,:;=", " ")


def find_secrets(text: str) -> list[Span]:
    """The (start, end, kind) of each secret, in order and without overlaps."""
    found: list[Span] = []
    spans = (*_private(text), *_prefixed(text), *_shaped(text), *_named(text), *_chosen(text))
    spans += tuple(_passphrases(text))
    for start, end, kind in sorted(spans, key=lambda span: span[0]):
        if found and start < found[-1][1]:
            found[-1] = (found[-1][0], max(end, found[-1][1]), found[-1][2])
        else:
            found.append((start, end, kind))
    return found


def _private(text: str) -> Iterator[Span]:
    """It may nest. Left open it runs to the end, unless it is quoted or a blank: <private key>."""
    if "<private" not in text.lower():
        return
    start = depth = 0
    unclosed = len(text)
    for tag in re.finditer(r"(?i)<(/?)private(\s[^<>]{0,300})?>", text):
        is_quoted = text.endswith("`", 0, tag.start()) and text.startswith("`", tag.end())
        if is_quoted:
            continue
        if not tag[1]:
            start, depth = start if depth else tag.start(), depth + 1
            if not (tag[2] or "").strip() or "=" in tag[2]:
                unclosed = min(unclosed, tag.start())
        elif depth and not (depth := depth - 1):
            unclosed = len(text)
            yield start, tag.end(), "private"
    if unclosed < len(text):
        yield unclosed, len(text.rstrip()), "private"


def _chosen(text: str, *, when_unsure: bool = False) -> Iterator[Span]:
    lowered = text.lower()
    has_cue = any(cue in lowered for cue in formats.PASSWORD_CUES) or (":" in text and "@" in text)
    if has_cue and any(map(_has_digit_or_sign, text.split())):
        from muse_memory.redaction import passwords

        yield from ((*span, "secret") for span in passwords.found_in(text, when_unsure=when_unsure))


def _passphrases(text: str) -> Iterator[Span]:
    """Plain words that run from a label to the end of its line, and say nothing about passwords."""
    lowered = text.lower()
    ends = (":", "=", " =", " is")
    if not any(label + end in lowered for label in ("password", "passphrase") for end in ends):
        return
    pattern = (
        r"(?m)(?i:pass(?:word|phrase))(?P<sign> ?[:=]| is:?)(?: [|>]-?)?(?P<gap>\r?\n {1,20}| {0,9})"
        r"(?P<value>[^\W\d_]{1,20}(?: [^\W_]{1,20}){1,11})(?=[.!]?\r?$|[.,;] | {1,9}#)"
    )
    about, small = set(formats.ABOUT_PASSWORDS.split()), set(formats.SMALL_WORDS.split())
    for found in re.finditer(pattern, text):
        words = found["value"].lower().split()
        line = text[max(0, found.start() - 60) : found.start()].rpartition("\n")[2]
        is_entry = "is" not in found["sign"] and " " not in line.lstrip(" -*")
        # An entry in a file needs fewer words than a sentence does, or a line of shell.
        is_plain, is_lower = small.isdisjoint(words), found["value"].islower()
        if is_entry and found["sign"] != "=":
            is_one = (is_plain and is_lower) or (len(words) > 3 and (is_plain or is_lower))
        else:
            is_verb = len(words[0]) > 5 and words[0].endswith(("ed", "ly", "ing"))
            is_one = is_plain and is_lower and not is_verb and len(words) > 2 + is_entry
        if is_one and about.isdisjoint(words):
            yield (*found.span("value"), "secret")


def _has_digit_or_sign(word: str) -> bool:
    return len(word) >= 6 and not set(word).isdisjoint("0123456789!@#$%^&*")


def _prefixed(text: str) -> Iterator[Span]:
    for kind, prefixes, rest in formats.PREFIXED:
        for prefix in prefixes.split():
            if prefix in text:
                # It starts a word, or follows an escape such as \n or %3D.
                own = re.escape(prefix)
                start = rf"{own}(?:(?<![A-Za-z0-9]{own})|(?<=\\[nrt]{own})|(?<=%\w\w{own}))"
                yield from ((*match.span(), kind) for match in re.finditer(start + rest, text))


def _shaped(text: str) -> Iterator[Span]:
    for kind, cues, pattern in formats.SHAPED:
        if any(cue in text for cue in cues.split()):
            for match in re.finditer(pattern, text):
                yield (*match.span(match.lastgroup or 0), kind)


def _named(text: str) -> Iterator[Span]:
    lowered = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    for kind, certainty, cues, pattern in formats.NAMED:
        places = sorted(place for cue in cues.split() for place in _places(cue, lowered))
        if not places:
            continue
        match_at, end = re.compile(pattern, re.IGNORECASE).match, 0
        for place in places:
            match = match_at(text, place) if place >= end else None
            if match and _is_secret(match, *(span := _value_span(match)), certainty):
                start, end = span
                if end - start >= 300:  # patterns look no further, but a secret goes whole
                    rest = re.compile(r"""[^\s"'`]*""").match(text, end)
                    end = rest.end() if rest else end
                yield start, end, kind


def _places(cue: str, text: str) -> Iterator[int]:
    place = -1
    while (place := text.find(cue, place + 1)) >= 0:
        yield place


def _value_span(match: re.Match[str]) -> tuple[int, int]:
    """The value without its quotes, the sentence's punctuation or the next parameter."""
    value, start = match["value"], match.start("value")
    bare = value.removeprefix("\\") if value.startswith('\\"') else value
    if bare[0] in "\"'`":
        inner = bare[1:].removesuffix(bare[0]).removesuffix("\\")
        start += len(value) - len(bare) + 1
        return start, start + len(inner)
    if match.end() == match.end("value"):
        value = re.split(r"[&;][A-Za-z_]{2,30}=|\\n|\]\(", value, maxsplit=1)[0]
        value = value.rstrip(".,;:)}\\")
    return start, start + len(value)


def _is_secret(match: re.Match[str], start: int, end: int, certainty: int) -> bool:
    text = match.string
    value, lead = text[start:end], text[match.start() : start].lower()
    is_redacted = _MARK in value.partition(" ")[0] or text.endswith(_MARK, 0, start)
    if len(value) < 3 or value[0] == " " or is_redacted:
        return False
    if _is_generated(value):
        return True
    if certainty == formats.POSSIBLE or re.match(formats.PLACEHOLDER, value):
        return False
    if re.fullmatch(r"[A-Z]+(?:_[A-Z0-9]+)+", value):  # a variable's name
        return False
    if certainty == formats.CERTAIN:
        return True
    words = lead + text[end : match.end()].lower()
    if _is_term(value) and not lead.rstrip("\"'").endswith("="):
        return False
    if lead.startswith("pwd") and re.search(r"(?:^|\s|OLD)PWD=$", text[max(0, start - 8) : start]):
        return _is_mixed(value) and len(value) >= 6  # the shell's working directory
    is_password = "pass" in words or "pw" in words or lead.startswith(("auth=", "auth:"))
    # After "=", or in quotes after ":", a word is a value; in prose it may be just a word.
    is_quoted_value = lead[-1] in "\"'" and ("=" in lead or ":" in lead)
    assigned = lead.rstrip("\\\"'`").endswith("=") or is_quoted_value
    if not is_password:
        mixed = " " not in value and _is_mixed(value)
        return (assigned and len(value) >= 16 and " " not in value) or (
            mixed and len(value) >= (6 if assigned else 12) and not _is_phrase(value)
        )
    if re.fullmatch(r"\d{1,5}", value) or value.lower() in formats.DESCRIPTIONS.split():
        return False
    previous = text[match.start() - 1 : match.start()]
    if re.match(r"pass\b", lead) and not (previous in ("_", "-") or previous.isalpha()):
        is_value = _is_mixed(value) and len(value) >= 6 and not _is_phrase(value)
        return lead[4] in ":=" and is_value  # most often the verb
    if assigned or (lead[-1] in "\"'" and " is " in lead):
        return len(value) >= 4
    if len(value) < 6 or " " in value:
        return False
    ends_its_line = text[match.end() : match.end() + 1] in ("", "\r", "\n")
    is_entry = re.fullmatch(r"\w+: +|\w+>", lead) and (ends_its_line or lead[-1] == ">")
    is_stated = " is" in lead and (value.count("-") >= 3 or value.isdigit())
    return bool(is_entry) or is_stated or _is_mixed(value)


def _is_mixed(value: str) -> bool:
    return bool(re.search(r"\d|\w[!@#$%^&*]+\w", value)) and any(map(str.isalpha, value))


def _is_term(value: str) -> bool:
    """Such as argon2id, SHA-256 or base64-encoded: said of passwords, and not one."""
    return bool(re.match(formats.TERM, value))


def _is_phrase(value: str) -> bool:
    """Such as oauth2-refresh-flow or auth/v2/token.py: words, with a small number among them."""
    parts = re.split(r"[-_./]", value)
    return len(parts) > 1 and all(re.fullmatch(r"[A-Za-z]*\d{0,3}|\d+[a-z]{0,3}", p) for p in parts)


def _is_generated(value: str) -> bool:
    if not re.fullmatch(r"[A-Za-z0-9+/_%~-]{16,}=*", value):
        return False
    is_hex = re.fullmatch(r"[0-9a-f]{32,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", value)
    in_words = sum(map(len, re.findall("[A-Z]?[a-z]{3,}", value))) / len(value)
    # Its name speaks for it, so less will do than for a string that stands alone.
    return bool(is_hex) or _is_random(value, 0.3 if in_words < 0.5 else 0.45, 3.5)


def redact(text: str, keep_from: str = "") -> str:
    """Replace each secret with `[redacted:KIND]`, except those that `keep_from` already holds."""
    if not (found := find_secrets(text)):
        return text
    kept = {keep_from[start:end] for start, end, _ in find_secrets(keep_from)}
    pieces, position = [], 0
    for start, end, kind in found:
        if text[start:end] not in kept:
            pieces += [text[position:start], f"{_MARK}{kind}]"]
            position = end
    return "".join([*pieces, text[position:]])


def redact_unasked(text: str) -> str:
    """For what nobody asked us to keep: a value that may well be a password goes too."""
    text = redact(text)
    pieces, position = [], 0
    for start, end, _ in _chosen(text, when_unsure=True):
        pieces += [text[position:start], UNSURE]
        position = end
    return "".join([*pieces, text[position:]])


def words_beside_secrets(redacted: str) -> int:
    """How much is left of a text once its secrets, and the names they were given, are gone."""
    rest = [token for token in redacted.split() if _MARK not in token]
    return sum(any(map(str.isalpha, token)) for token in rest)


def random_strings(text: str) -> list[str]:
    """Strings that look generated. Hashes and UUIDs, being of one case, do not count."""
    return [run for run in re.findall(r"[A-Za-z0-9+/_-]{24,}", text) if _is_random(run)]


def _is_random(run: str, least_changes: float = 0.45, least_bits: float = 3.8) -> bool:
    letters = [character for character in run[:200] if character.isalnum()]
    classes = [character.isdigit() + 2 * character.isupper() for character in letters]
    if len(letters) < 16 or not {0, 2} <= set(classes):
        return False
    # Words and identifiers stay in one class for several characters; generated text does not.
    changes = sum(a != b for a, b in zip(classes, classes[1:])) / len(classes)
    shares = (letters.count(letter) / len(letters) for letter in set(letters))
    return changes > least_changes and -sum(s * math.log2(s) for s in shares) > least_bits


def masked(text: str) -> str:
    """For the session log, where masking too much costs little: also what nothing names."""
    text = redact_unasked(text)
    if text.isascii() and not _has_doubtful_run(text):
        return text

    def mask(run: re.Match[str]) -> str:
        return UNSURE if _may_be_secret(run[0]) else run[0]

    return re.sub(r"[A-Za-z0-9][A-Za-z0-9!@#$%^&*+?~_-]{7,}", mask, text)


def _has_doubtful_run(text: str) -> bool:
    """Most commands have none, and a hook then need not import `re`."""
    runs = (run for run in text.translate(_BETWEEN_RUNS).split() if len(run) >= 8)
    return any(_has_digit_or_sign(run) or _is_random(run, *_LOOSELY) for run in runs)


def _may_be_secret(run: str) -> bool:
    """Not words with a small number, a constant's name, a short hash, a date or a version."""
    for part in re.split(r"[-_]+|@(?=\d)", run.rstrip("?")):
        digits = sum(map(str.isdigit, part))
        if len(part) < 6 or digits == len(part) or part.isalpha():
            continue
        is_hash = not part.strip("0123456789abcdef") and len(part) < 16
        is_name = r"[A-Za-z]+\d{0,2}|[A-Z]{1,4}\d+|\d+[A-Za-z]+\d{0,2}|[a-z]\d+[A-Za-z]+|\w+@[a-z]+"
        has_sign = re.search(r"\w[!@#$%^&*]+\w", part)
        is_term = _is_term(part.removesuffix("sum"))
        if (digits or has_sign) and not (is_hash or is_term or re.fullmatch(is_name, part)):
            return True
    return _is_random(run, *_LOOSELY)
