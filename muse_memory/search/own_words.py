"""What the user typed in a prompt, without what the host wrapped round it or what was pasted."""

from __future__ import annotations

# More lines than this are a pasted plan or log, with the request before or after it.
MOST_LINES = 12
REQUEST_LINES, CLOSING_CHARS = 3, 200
_FENCES = ("```", "~~~")
_HEADINGS = ("# ", "## ", "### ")
_COMPLAINTS = ("error", "exception", "fatal", "fail", "panic", "cannot", "denied", "not found")


def own_words(prompt: str) -> str:
    """A short pasted error counts too: it is what the user is asking about."""
    lines = _outside_blocks([line.strip() for line in prompt.splitlines() if line.strip()])
    if len(lines) > MOST_LINES or sum(line.startswith(_HEADINGS) for line in lines) > 1:
        ends_the_paste = lines[-2].startswith(_HEADINGS) or len(lines[-1]) > CLOSING_CHARS
        lines = _request(lines) + ([] if ends_the_paste else _request(lines[-1:]))
    return "\n".join(lines)


def _outside_blocks(lines: list[str]) -> list[str]:
    kept: list[str] = []
    block: list[str] = []
    last_closed = {
        piece.partition(">")[0]: number
        for number, line in enumerate(lines)
        for piece in line.split("</")[1:]
    }
    closing = ""
    for number, line in enumerate(lines):
        if not closing and line.startswith(_FENCES):
            closing, line = line[:3], line[3:]
        elif not closing and line.startswith("<"):
            tag, _, rest = line[1:].partition(">")
            name = tag.partition(" ")[0]
            if last_closed.get(name, -1) >= number:
                closing, line = f"</{name}>", rest
        if closing:
            inside, closed, line = line.partition(closing)
            block.append(inside)
            if not closed:
                continue
            is_from_host = "_" in closing or "-" in closing  # <system_instruction>, not <logs>
            kept += [] if is_from_host else _if_short_error(block)
            closing, block = "", []
        if line:
            kept.append(line)
    return kept + _if_short_error(block)


def _if_short_error(block: list[str]) -> list[str]:
    lines = list(filter(None, block))
    is_short = len(lines) <= MOST_LINES // 2
    return lines if is_short and any(map(" ".join(lines).lower().__contains__, _COMPLAINTS)) else []


def _request(lines: list[str]) -> list[str]:
    """The first lines, as far as they read like sentences. A long run of those is pasted too."""
    count = next((n for n, line in enumerate(lines) if not _is_sentence(line)), len(lines))
    return lines[: count if count <= REQUEST_LINES else 1]


def _is_sentence(line: str) -> bool:
    first = line.partition(" ")[0]
    is_label = first.endswith(":") or (first.isupper() and len(first) > 3)  # "npm:", "INFO"
    letters = sum(map(str.isalpha, line)) + line.count(" ")
    return line[0].isalpha() and not is_label and letters > 0.8 * len(line)
