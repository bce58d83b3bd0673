"""Import a folder of notes, import it again, follow it and undo it. Times are processor time.

Without a folder, it invents an Obsidian vault of 2,000 linked notes and 20 index pages.
Needs Linux or macOS, and git. Uses a scratch home.
"""

from __future__ import annotations

import json
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import arguments
from invented import ROOT, Home, Words

NOTES, FOLDERS, STOPS = 2000, 20, 11


def invent(vault: Path) -> None:
    words = Words()
    titles = [f"{words.phrase(3).title()} {number}" for number in range(NOTES)]
    for number, title in enumerate(titles):
        folder = vault / f"Area {number % FOLDERS}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{title}.md").write_text(
            f"---\ndescription: {words.phrase(8)}\ntags: [{words.phrase(1)}]\n---\n"
            f"{words.paragraph()} #{words.phrase(1)}\n\n{words.paragraph()} [[{titles[number - 7]}]]\n"
        )
        with open(folder / "Index.md", "a") as index:
            index.write(f"- [[{title}]]\n")


def timed(step: Callable[[], tuple[float, bytes]]) -> tuple[float, bytes]:
    before = sum(os.times()[2:4])
    output = step()[1]
    return sum(os.times()[2:4]) - before, output


def main(folder: Path, given: Path | None) -> None:
    home, vault = Home(folder / "home"), folder / "vault"
    if given:
        shutil.copytree(given, vault)
    else:
        invent(vault)
    take = ("import", str(vault), "--from", "markdown" if given else "obsidian")
    payload = json.dumps({"cwd": str(home.project), "session_id": "one"}).encode()
    stop = partial(home.run, [sys.executable, "-I", "-S", str(ROOT / "hooks/stop.py")], payload)

    def command(label: str, *args: str) -> None:
        seconds, output = timed(partial(home.cli, *args, "--json"))
        counts = {k: len(v) for k, v in json.loads(output).items() if v and isinstance(v, list)}
        topics = len(json.loads(home.cli("list", "--json")[1]))
        print(f"{label:36}{seconds:6.2f} s  {counts}; {topics} topics now")

    def quiet_stops(label: str) -> None:
        print(f"{label:36}{statistics.median(timed(stop)[0] for _ in range(STOPS)):6.2f} s")

    home.cli("list")
    command("Dry run", *take, "--dry-run")
    command("Import", *take)
    command("Import again", *take)
    command("Undo", "undo")
    home.cli(*take)
    quiet_stops("Stop, not followed")
    home.cli(*take, "--follow")
    quiet_stops("Stop, followed, nothing changed")
    notes = sorted(vault.rglob("*.md"))
    for label, changed in (("one note", notes[:1]), ("one note again", notes[:1]), ("all", notes)):
        for note in changed:
            with open(note, "a") as file:
                file.write("\nOne more line.\n")
        seconds, output = timed(stop)
        print(f"{f'Stop, {label} changed':36}{seconds:6.2f} s  {output.decode()[-90:].strip()}")


if __name__ == "__main__":
    line = arguments.parser(__doc__)
    line.add_argument("notes", metavar="FOLDER", nargs="?", type=arguments.notes, help="only read")
    given = line.parse_args().notes
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve(), given)
