"""A scratch home filled with invented topics, for the benchmarks to run the product in."""

from __future__ import annotations

import itertools
import json
import os
import random
import resource
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FLOOR = [sys.executable, "-I", "-S", "-c", "import json, sqlite3"]
SCOPES = ["project-personal"] * 8 + ["project-shared", "global"]
SYLLABLES = [a + b for a in "bdfgklmnprtvz" for b in "aiou"]


def processor_time() -> float:
    """Seconds used so far by the processes that this one has waited for."""
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))


class Words:
    """Made-up words, as unevenly common as real ones (Zipf's law)."""

    def __init__(self, seed: int = 1) -> None:
        self._random = random.Random(seed)
        self._words = ["".join(self._random.choices(SYLLABLES, k=3)) for _ in range(20_000)]
        self._odds = list(itertools.accumulate(1 / rank for rank in range(20, 20_020)))

    def phrase(self, length: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._odds, k=length))

    def paragraph(self) -> str:
        return " ".join(f"The {self.phrase(6)} of a {self.phrase(4)}." for _ in range(4))


class Home:
    """A user with one repository, under `folder`."""

    def __init__(self, folder: Path) -> None:
        self.project = folder / "project"
        self.project.mkdir(parents=True)
        self.env = {"HOME": str(folder), "PATH": os.environ["PATH"]}
        self.run(["git", "init", "-q"])

    def run(self, command: list[str], stdin: bytes = b"") -> tuple[float, bytes]:
        """(seconds, output)."""
        start = time.perf_counter()
        done = subprocess.run(
            command, input=stdin, cwd=self.project, env=self.env, capture_output=True, check=True
        )
        return time.perf_counter() - start, done.stdout

    def cli(self, *args: str) -> tuple[float, bytes]:
        return self.run(self.command(*args))

    def command(self, *args: str) -> list[str]:
        start = f"import sys; sys.path[0] = {str(ROOT)!r}; import muse_memory.__main__"
        cache = f"pycache_prefix={self.env['HOME']}/.cache/cli"
        return [sys.executable, "-S", "-X", cache, "-c", start, *args]

    def fill(self, count: int, scopes: list[str] = SCOPES) -> list[str]:
        """Write topics of two paragraphs, as an editor would. Returns their titles."""
        folders = json.loads(self.cli("init", "--json")[1])["scopes"]
        words, titles = Words(), []
        for number in range(count):
            titles.append(words.phrase(5))
            text = f"# {titles[-1]}\n\n{words.paragraph()}\n\n{words.paragraph()}\n"
            Path(folders[scopes[number % len(scopes)]], f"topic-{number}.md").write_text(text)
        return titles
