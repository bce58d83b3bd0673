"""Text for a terminal: aligned, coloured only there, and unable to send it control codes."""

from __future__ import annotations

import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Sequence

from muse_memory import programs

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
# Stands for ESC until printing. It is random, so stored text cannot imitate it.
_ESCAPE = f"\0{os.urandom(8).hex()}"
_STYLE = re.compile(f"{_ESCAPE}\\[\\d+m")


def styled(text: str, style: str) -> str:
    return f"{_ESCAPE}[{_CODES[style]}m{text}{_ESCAPE}[0m"


def printable(text: str, *, is_terminal: bool) -> str:
    colour = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    pieces = text.split(_ESCAPE) if colour else [_STYLE.sub("", text)]
    controls = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
    return "\x1b".join(re.sub(controls, "\ufffd", piece) for piece in pieces)


def say(text: str, *, error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    print(printable(text, is_terminal=stream.isatty()), file=stream, flush=True)


def show_progress(line: str) -> None:
    """Each line takes the place of the last; an empty one clears it."""
    if sys.stderr.isatty():
        print(f"\r{line:60}\r", end="", file=sys.stderr, flush=True)


def show_bar(label: str, done: int, total: int) -> None:
    """It is cleared once all is done."""
    filled = 16 * done // max(total, 1)
    bar = f"{label} [{'#' * filled:16}] {done} of {total}"
    show_progress(bar if done < total else "")


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _width(text: str) -> int:
    plain = _STYLE.sub("", text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in plain
    )


def table(
    headings: Sequence[str], rows: Sequence[Sequence[object]], *, shrink: int | None = None
) -> str:
    """On a narrow terminal, the column numbered `shrink` gives way."""
    cells = [[styled(h, "bold") for h in headings]] if headings else []
    cells += [[" ".join(str("" if cell is None else cell).split()) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells)]
    if shrink is not None and sys.stdout.isatty():
        excess = sum(widths) + 2 * (len(widths) - 1) - shutil.get_terminal_size().columns
        widths[shrink] = max(min(24, widths[shrink]), widths[shrink] - max(0, excess))
        for row in cells[bool(headings) :]:
            while _width(row[shrink]) > widths[shrink]:
                row[shrink] = row[shrink][: widths[shrink] + 1][:-2] + "…"
    lines = (
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths))
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)


def as_started(hint: str) -> str:
    """A hint with its commands as they run from a checkout, if that is all the user has."""
    module = getattr(sys.modules["__main__"].__spec__, "name", "")
    if module != "muse_memory.__main__" or programs.find("muse-memory"):
        return hint
    python = os.path.splitext(os.path.basename(sys.executable))[0] if os.name == "nt" else "python3"
    return re.sub(r"(?:(?<=: )|(?<=\())muse-memory(?= )", f"{python} -m muse_memory", hint)


def rest_in_json(items: Sequence[object], shown: int) -> list[str]:
    """The line that ends a list which was cut."""
    more = len(items) - shown
    return [styled(f"  and {more} more; --json lists them", "dim")] if more > 0 else []


def joined(*lines: object) -> str:
    """Those that are not empty."""
    return "\n".join(str(line) for line in lines if line)
