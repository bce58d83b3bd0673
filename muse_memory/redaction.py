"""Finding credentials in text.

Every pattern runs in linear time, and is compiled only when the text holds one of its cues,
because compiling them all costs a hook more than its whole job.
"""

from __future__ import annotations

import math
import re

_NAME = (
    r"(?:password|passwd|passphrase|pwd|[_-]pass|secret|token|credentials?"
    r"|(?:api|access|secret|private|account|auth|signing|encryption|license|master)[ _-]?key)"
)
_NAME_CUES = "pass pwd secret token key credential"
_VALUE = r"""(?P<value>"[^"\n]{1,300}"|'[^'\n]{1,300}'|`[^`\n]{1,300}`|[^\s"'`]+)"""
_START = r"(?<![A-Za-z0-9_-])"

# (kind, lower-case cues, pattern). The group `value`, or else the whole match, is the secret.
_FORMATS = (
    (
        "private-key",
        "-----begin",
        r"(?s)-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:.*?-----END [A-Z ]{0,30}-----|.*)",
    ),
    ("jwt", "eyj", _START + r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    ("aws-key", "akia asia", _START + r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("github-token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"(?:gh[pousr]|github_pat)_\w{20,}"),
    ("gitlab-token", "glpat- gldt- glrt-", r"gl(?:pat|dt|rt)-[\w.-]{20,}"),
    ("slack-token", "xox xapp-", r"(?:xox[abeprs]|xapp)-[\w-]{10,}"),
    ("api-key", "sk-", _START + r"sk-(?=[\w-]{0,80}[A-Z0-9]\w{11})[\w-]{20,}"),
    ("stripe-key", "_live_ _test_ whsec_", _START + r"(?:[sr]k_(?:live|test)|whsec)_[^\W_]{16,}"),
    ("google-key", "aiza ya29. gocspx-", _START + r"(?:AIza|ya29\.|GOCSPX-)[\w.-]{24,}"),
    ("api-key", "npm_ hf_ gsk_ dop_v1_", _START + r"(?:npm|hf|gsk|dop_v1)_[A-Za-z0-9]{30,}"),
    ("api-key", "pypi-ag sg.", _START + r"(?:pypi-Ag[\w-]{30,}|SG\.[\w-]{16,}\.[\w-]{16,})"),
    ("webhook", "hooks.slack.com", r"hooks\.slack\.com/services/(?P<value>[\w/]{20,})"),
)
# These name a secret without fixing its shape, so the value itself has to look like one.
_CONTEXTS = (
    ("url-password", "://", r"://[^\s/:@]{0,100}:(?P<value>[^\s/]{1,200})@"),
    ("bearer-token", "bearer basic", r"(?i)\b(?:bearer|basic) +(?P<value>[\w.~+/=-]{16,})"),
    (
        "secret",
        _NAME_CUES,
        rf"""(?i){_NAME}["'`*]{{0,2}} {{0,3}}(?:=>|:=|[:=])[ \t]{{0,9}}{_VALUE}""",
    ),
    (
        "secret",
        _NAME_CUES,
        rf"(?i){_NAME}(?: (?:for|of|on|to)(?: \S{{1,30}}){{1,3}}?)? (?:is|was):? {_VALUE}",
    ),
    ("secret", _NAME_CUES, rf"(?i){_NAME} (?:to )?{_VALUE}"),
)
_NOT_A_VALUE = (
    r"(?i)\[redacted:|[$<{%(\[*/~]|\.\.?/|\w+://"  # a variable, placeholder or location
    r"|[a-z_][\w.]*[(\[<]|[a-z_]+(?:\??\.[a-z_]\w*)+!?$"  # code
    r"|.{0,40}?(?:example|your|changeme|placeholder|xxx|\.\.\.|…)"
    r"|(?:password|passwd|pass|pwd|secret|token|none|null|true|false|str|string)$"
)


def find_secrets(text: str) -> list[tuple[int, int, str]]:
    """The (start, end, kind) of each secret, in order and without overlaps."""
    lowered = text.lower()
    spans = []
    for rule in (*_FORMATS, *_CONTEXTS):
        kind, cues, pattern = rule
        if not any(cue in lowered for cue in cues.split()):
            continue
        for match in re.finditer(pattern, text):
            start, end = match.span(match.lastgroup or 0)
            if rule in _CONTEXTS:
                start, end = _unwrapped(text, start, end)
                if not _looks_secret(text[start:end], text[match.start() : start], kind):
                    continue
            spans.append((start, end, kind))
    found: list[tuple[int, int, str]] = []
    for start, end, kind in sorted(spans, key=lambda span: span[0]):
        if found and start < found[-1][1]:
            found[-1] = (found[-1][0], max(end, found[-1][1]), found[-1][2])
        else:
            found.append((start, end, kind))
    return found


def _unwrapped(text: str, start: int, end: int) -> tuple[int, int]:
    if text[start] in "\"'`":
        return start + 1, end - 1
    return start, start + len(text[start:end].rstrip(".,;:)}"))


def _looks_secret(value: str, lead: str, kind: str) -> bool:
    if not value or re.match(_NOT_A_VALUE, value[:300]):
        return False
    if kind == "url-password":
        return True
    if re.fullmatch(r"[A-Z]+(?:_[A-Z0-9]+)+|\d{1,5}", value):  # a variable's name, or a count
        return False
    assigned = lead.rstrip("\"'`").endswith("=") or (
        lead[-1] in "\"'" and ("=" in lead or ":" in lead)
    )
    if assigned and "pass" in lead.lower():
        return len(value) >= 4
    if " " in value:
        return False
    mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    if assigned:
        return len(value) >= 16 or (mixed and len(value) >= 6)
    return (mixed and len(value) >= (6 if "pass" in lead.lower() else 12)) or _is_random(value)


def redact(text: str, keep_from: str = "") -> str:
    """Replace each secret with `[redacted:KIND]`, except those that `keep_from` already holds."""
    kept = {keep_from[start:end] for start, end, _ in find_secrets(keep_from)}
    pieces, position = [], 0
    for start, end, kind in find_secrets(text):
        if text[start:end] not in kept:
            pieces += [text[position:start], f"[redacted:{kind}]"]
            position = end
    return "".join([*pieces, text[position:]])


def words_beside_secrets(redacted: str) -> int:
    """How much is left of a text once its secrets, and the names they were given, are gone."""
    rest = [token for token in redacted.split() if "[redacted:" not in token]
    return sum(any(map(str.isalpha, token)) for token in rest)


def random_strings(text: str) -> list[str]:
    """Strings that look generated. Hashes and UUIDs, being of one case, do not count."""
    return [run for run in re.findall(r"[A-Za-z0-9+/_-]{24,}", text) if _is_random(run)]


def _is_random(run: str) -> bool:
    letters = [character for character in run[:200] if character.isalnum()]
    classes = [character.isdigit() + 2 * character.isupper() for character in letters]
    if len(letters) < 16 or not {0, 2} <= set(classes):
        return False
    # Words and identifiers stay in one class for several characters; generated text does not.
    changes = sum(a != b for a, b in zip(classes, classes[1:])) / len(classes)
    shares = [letters.count(letter) / len(letters) for letter in set(letters)]
    return changes > 0.45 and -sum(share * math.log2(share) for share in shares) > 3.8
