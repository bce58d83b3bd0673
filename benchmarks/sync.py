"""What a sync costs, and what it adds to hooks.

Each figure is the processor time of a whole process and its children, as a median ratio to that of
the floor, `python3 -I -S -c "import json, sqlite3"`, run in turn with it. The remote is a path, so
its side of the work counts too, and no network does. Needs Linux or macOS, and git.
"""

from __future__ import annotations

import json
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import arguments
from invented import FLOOR, Home, Words, processor_time

from hooks import hook, turn

SYNCS, HOOK_RUNS = 7, 15


def seconds(action: Callable[[], object]) -> float:
    before = processor_time()
    action()
    return processor_time() - before


class Table:
    def __init__(self, home: Home) -> None:
        self._floor = partial(home.run, FLOOR)
        self.floors: list[float] = []
        self._ratios: dict[str, list[float]] = {}

    def measure(self, label: str, action: Callable[[], object]) -> None:
        self.floors.append(seconds(self._floor))
        self._ratios.setdefault(label, []).append(seconds(action) / self.floors[-1])

    def show(self) -> None:
        for label, ratios in self._ratios.items():
            print(f"  {label:<42}{statistics.median(ratios):7.2f} x floor")


def sync(home: Home, *args: str, sent: int = 0, received: int = 0) -> None:
    report = json.loads(home.cli("sync", *args, "--json")[1])
    if (report["sent"], report["received"]) != (sent, received):
        raise SystemExit(f"the sync did something else: {report}")


def measure_hooks(table: Table, homes: dict[str, Home], titles: list[str]) -> None:
    """Two homes with the same topics take turns, so that both meet the same load."""
    for run in range(HOOK_RUNS):
        for label, (event, fields) in turn(f"can you look into the {titles[run]}").items():
            for state, home in homes.items():
                command = hook(home, event, f"{state}-{run}", fields)
                table.measure(f"{label}, sync {state}", partial(home.run, *command))


def report(folder: Path, size: int) -> None:
    here, there, remote = Home(folder / "here"), Home(folder / "there"), str(folder / "remote")
    here.run(["git", "init", "-q", "--bare", remote])
    for home in (here, there):  # the origin only names the project
        home.run(["git", "remote", "add", "origin", "https://example.invalid/project"])
        home.cli("paths")
    titles, table = here.fill(size, ["project-personal"] * 9 + ["global"]), Table(here)
    here.cli("reindex")
    table.measure("The first sync, sending all", partial(sync, here, "setup", remote, sent=size))
    table.measure(
        "The first sync, taking all", partial(sync, there, "setup", remote, received=size)
    )
    topic = Path(json.loads(here.cli("paths", "--json")[1])["project-personal"], "topic-0.md")
    words = Words(seed=2)
    for _ in range(SYNCS):
        table.measure("Starting the CLI (`paths`)", partial(here.cli, "paths"))
        table.measure("An idle sync", partial(sync, here))
        topic.write_text(f"{topic.read_text()}\n{words.paragraph()}\n")
        table.measure("Sending one topic", partial(sync, here, sent=1))
        table.measure("Taking one topic", partial(sync, there, received=1))
    there.cli("sync", "off")
    measure_hooks(table, {"off": there, "on": here}, titles)
    print(f"{size} topics; the floor is {statistics.median(table.floors) * 1000:.0f} ms")
    table.show()


if __name__ == "__main__":
    for count in arguments.store_sizes(__doc__):
        with tempfile.TemporaryDirectory() as scratch:
            report(Path(scratch), count)
