"""How long the web page takes to answer, in headless Chromium, with many invented topics.

Needs Playwright, and `chromium` on PATH. Each figure is the median of five, from the action to its
result being on the page.
"""

from __future__ import annotations

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import arguments
from invented import ROOT, Home

if TYPE_CHECKING:
    from playwright.sync_api import Page

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def add_links(folder: Path) -> None:
    """Two topics in three link to an earlier one."""
    chance = random.Random(1)
    for path in sorted(folder.rglob("topic-*.md")):
        number = int(path.stem.partition("-")[2])
        if number % 3:
            with path.open("a") as file:
                file.write(f"\nSee [[topic-{chance.randrange(number)}]].\n")


def one_round(page: Page, url: str, word: str) -> dict[str, float]:
    seconds = {}

    def timed(name: str, action: Callable[[], object], until: str) -> None:
        start = time.perf_counter()
        action()
        page.wait_for_function(f"() => document.querySelector({until!r})")
        page.evaluate(FRAME)
        seconds[name] = time.perf_counter() - start

    def press(selector: str) -> Callable[[], object]:
        return lambda: page.locator(selector).first.dispatch_event("click")

    page.goto("about:blank")
    timed("Load the page", lambda: page.goto(url), "a[href='#/browse']")
    timed("List the topics", lambda: page.click("a[href='#/browse']"), ".row")
    timed(
        "Choose a scope",
        press("[data-name='scope global']"),
        "[data-name$=global][aria-pressed=true]",
    )
    press("[data-name='scope ']")()
    timed("Open a topic", press(".row"), ".prose")
    timed("Search", lambda: page.get_by_label("Search").fill(word), ".row mark")
    timed("Open the graph", press("a[href='#/graph']"), ".names text")
    timed("Zoom the graph a step", lambda: page.keyboard.press("+"), ".names")
    return seconds


def main(count: int) -> None:
    try:  # here, so that --help works without it
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise SystemExit("This benchmark needs Playwright: pip install playwright") from None
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home = Home(Path(folder))
        titles = home.fill(count)
        add_links(Path(folder))
        home.cli("reindex")
        command = [sys.executable, "-m", "muse_memory", "ui", "--no-browser"]
        env = {**home.env, "PYTHONPATH": str(ROOT), "PYTHONPYCACHEPREFIX": f"{folder}/.cache/cli"}
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page, results = browser.new_page(), defaultdict(list)
        with subprocess.Popen(command, cwd=home.project, env=env, stdout=subprocess.PIPE) as server:
            try:
                url = server.stdout.readline().decode().strip()
                for title in titles[:5]:
                    for name, seconds in one_round(page, url, title[:4]).items():
                        results[name].append(seconds)
            finally:
                server.terminate()
    for name, seconds in results.items():
        print(f"{name:<24}{statistics.median(seconds) * 1000:6.0f} ms")


if __name__ == "__main__":
    line = arguments.parser(__doc__)
    line.add_argument(
        "count", metavar="TOPICS", nargs="?", type=arguments.topics, help="default: 2000"
    )
    main(line.parse_args().count or 2000)
