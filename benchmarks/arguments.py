"""The benchmarks' command lines."""

from __future__ import annotations

import argparse
from pathlib import Path

FEWEST_TOPICS = 20  # each round of a benchmark takes another topic


def parser(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )


def topics(text: str) -> int:
    if not text.isdecimal() or int(text) < FEWEST_TOPICS:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from {FEWEST_TOPICS} up")
    return int(text)


def notes(text: str) -> Path:
    if not text or not any(Path(text).rglob("*.md")):
        raise argparse.ArgumentTypeError(f"{text!r} is not a folder with .md files in it")
    return Path(text)


def store_sizes(description: str | None) -> list[int]:
    line = parser(description)
    line.add_argument(
        "sizes", metavar="TOPICS", nargs="*", type=topics, help="store sizes (default: 1000 10000)"
    )
    return line.parse_args().sizes or [1000, 10_000]
