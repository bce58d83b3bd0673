"""What one write costs in a large scope, as a ratio to its cost in one a tenth of the size.

Figures are the median processor time and the peak memory of whole processes. Needs Linux or macOS,
and git.
"""

from __future__ import annotations

import statistics
import tempfile
from pathlib import Path

import arguments
from invented import Home, Words, processor_time

from hooks import hook, peak

RULES = (
    "Always run ruff before pushing",
    "Never commit generated files",
    "Always write dates in UTC",
    "Never deploy on Fridays",
    "Always add a test for each bug",
)


def costs(size: int) -> dict[str, tuple[float, float]]:
    """(seconds, megabytes) for each kind of write."""
    runs: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        home, words = Home(Path(folder)), Words(seed=2)
        home.fill(size, ["project-personal"])
        home.cli("reindex")
        for run, rule in enumerate(RULES):
            home.run(*hook(home, "UserPromptSubmit", "one", {"prompt": rule}))
            for label, (command, payload) in {
                "Stop that files a rule": hook(home, "Stop", "one", {}),
                "save": (home.command("save", f"The {words.phrase(5)} is on port {run}"), b""),
            }.items():
                start = processor_time()
                megabytes = peak(home, command, payload)
                runs.setdefault(label, []).append((processor_time() - start, megabytes))
        if len(list(Path(folder).rglob("rule-*.md"))) != len(RULES):
            raise SystemExit("a Stop did not file its rule")
    return {
        label: (statistics.median(s for s, _ in rows), statistics.median(mb for _, mb in rows))
        for label, rows in runs.items()
    }


def main(size: int) -> None:
    small, large = costs(size // 10), costs(size)
    print(f"| | {size // 10} topics | {size} topics | Ratio |\n|---|---|---|---|")
    for label in small:
        (a, b), (c, d) = small[label], large[label]
        figures = f"{a:.2f} s, {b:.0f} MB | {c:.2f} s, {d:.0f} MB | {c / a:.2f}, {d / b:.2f}"
        print(f"| {label} | {figures} |")


if __name__ == "__main__":
    line = arguments.parser(__doc__)
    line.add_argument("size", metavar="TOPICS", nargs="?", type=arguments.topics, default=20_000)
    main(line.parse_args().size)
