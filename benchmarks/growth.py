"""Processor time and peak memory of whole commands, on an input and on one ten times its size.

Needs Linux or macOS. Uses a scratch home.
"""

from __future__ import annotations

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import arguments

ROOT = Path(__file__).resolve().parents[1]
SIZES = (100_000, 1_000_000)
_CHANCE = random.Random(1)
_WORDS = ["".join(_CHANCE.choices("abcdefghijklmnop", k=5)) for _ in range(5000)]


def prose(size: int) -> str:
    return " ".join(_CHANCE.choices(_WORDS, k=size // 6))


def steps(size: int, folder: Path) -> Iterator[tuple[str, str, str]]:
    """(label, command, standard input), each building on the one before."""
    statements = [f"- {prose(48)}" for _ in range(size // 52)]
    yield "Save one topic", "save --stdin --topic big", "\n\n".join(statements)
    edited = (text + "!" * (number % 2) for number, text in enumerate(statements))
    next(folder.rglob("big.md")).write_text("\n\n".join(edited))
    yield "Diff it, with every other statement changed", "diff big", ""
    yield "Purge it", "forget big --purge", ""
    payload = {"cwd": str(folder), "session_id": "one", "prompt": prose(size)}
    yield "Prompt hook", "hook UserPromptSubmit", json.dumps(payload)
    call = {"name": "memory_recall", "arguments": {"query": prose(size)}}
    yield "MCP message", "mcp", json.dumps({"id": 1, "method": "tools/call", "params": call})
    topics = (f"<<<< MEMORY-FILE: t{n}.md >>>>\n- {prose(470)}\n" for n in range(size // 500))
    bundle = "# Memory export\n\n<<<< MEMORY-SCOPE: project-personal >>>>\n" + "".join(topics)
    yield "Import a topic for each 500 bytes", "import -", bundle
    yield "Undo that import", "undo", ""


def cost(command: str, text: str, home: Path) -> str:
    (home / "input").write_text(text)
    env = {"HOME": str(home), "PYTHONPATH": str(ROOT), "PYTHONPYCACHEPREFIX": str(home / "cache")}
    with open(home / "input", "rb") as source:
        process = subprocess.Popen(
            [sys.executable, "-S", "-m", "muse_memory", *command.split()],
            cwd=home,
            env=env,
            stdin=source,
            stdout=subprocess.DEVNULL,
        )
        _, process.returncode, used = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{used.ru_utime + used.ru_stime:.1f} s, {megabytes:.0f} MB"


def main() -> None:
    rows: dict[str, list[str]] = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch).resolve()
            cost("save Compiled", "", home)
            for label, command, text in steps(size, home):
                rows.setdefault(label, []).append(cost(command, text, home))
    for label, costs in rows.items():
        print(f"| {' | '.join([label, *costs])} |")


if __name__ == "__main__":
    arguments.parser(__doc__).parse_args()
    main()
