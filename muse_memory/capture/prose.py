"""The sentences of a message that someone actually said: no code, quotes, logs or payloads."""

from __future__ import annotations

import re

LONGEST_MESSAGE = 20_000
_LEAD_IN = r"\s*(?:[-*+•]\s+(?:\[.\]\s+)?|\d{1,2}[.)]\s+|#{1,6}\s+)"
_SENTENCE_END = r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)\s+"
_PAYLOAD = (
    r"""^\s*(?:[{\[\]}|$]|@@|\+\S|[+-]{3}|diff --git|//|/\*|"[^"]{1,60}"\s*:)"""  # JSON, diffs, code
    r"|^\s*(?:\S{1,200}:)?\d+\s*[|:\t→]"  # numbered listings and search results
    r"|^\W*(?:\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d:\d\d|(?:INFO|WARN|WARNING|ERROR|DEBUG|TRACE|FATAL)\b)"
    r"""|\\[nt"].*\\[nt"]|\\n[A-Z\\]|\\u[0-9a-fA-F]{4}|\x1b"""  # escaped text
    r"|\ufffd|â€|â[”œ„†]|Ã[\x80-\xbf]|ΓÇ|Γö|ðŸ"  # mojibake
    r"|sessions[/\\]\d{4}[/\\]|\S\.jsonl\b"  # session logs
    r"|[{;]\s*$"
)


def is_payload(line: str) -> bool:
    outside_code = "".join(line[:2000].split("`")[::2]) or line[:2000]
    letters = sum(character.isalpha() or character == " " for character in outside_code)
    return letters < 0.6 * len(outside_code) or bool(re.search(_PAYLOAD, outside_code))


def opening(text: str, limit: int) -> str:
    """Cut between sentences: half a rule means something else, and half a key escapes redaction."""
    if len(text) <= limit:
        return text
    return text[: max(text.rfind("\n", 0, limit), text.rfind(". ", 0, limit)) + 1]


def sentences(message: str) -> list[str]:
    found: list[str] = []
    fenced = in_diff = False
    for line in _without_tagged(message).splitlines():
        in_diff = line.startswith("@@") or (in_diff and line.startswith((" ", "+", "-", "\\")))
        if line.lstrip().startswith(("```", "~~~")):
            fenced ^= line.count("```") < 2
        elif line.strip() and not (fenced or in_diff or line.lstrip().startswith((">", "- ["))):
            line = re.sub(f"^{_LEAD_IN}", "", line).replace("**", "")
            if not is_payload(line):
                found += re.split(_SENTENCE_END, " ".join(line.split()))
    return found


def _without_tagged(message: str) -> str:
    """The opening, less what lies between tags: host wrappers, our injections, <private> text."""
    text = opening(message, LONGEST_MESSAGE)
    if "<" not in text:
        return text
    unread = r"|\Z" if text != message else ""  # the closing tag may lie past the cut
    text = re.sub(r"(?is)<private>.*?(?:</private>|\Z)", "\n", text)
    return re.sub(
        rf"(?s)<([A-Za-z][\w-]{{2,40}})(?: [^<>]{{0,300}})?>.*?(?:</\1>{unread})", "\n", text
    )
