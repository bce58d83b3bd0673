"""What whole hook processes cost.

Times are median ratios to the floor, `python3 -I -S -c "import json, sqlite3"`, run in turn with
each hook: of processor time, and of elapsed time, which only a quiet machine measures well. Memory
is the peak resident size. Needs Linux or macOS, and git.
"""

from __future__ import annotations

import json
import re
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import arguments
from invented import FLOOR, ROOT, Home, Words, processor_time

WARM_UPS, RUNS = 3, 25
# A child's peak starts at its parent's size, so a small process has to be the parent.
PEAK = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
print(os.wait4(child, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def turn(prompt: str) -> dict[str, tuple[str, dict[str, Any]]]:
    """Each row's label, with its event and what is particular to its payload."""
    output = json.dumps({"exit_code": 0, "output": "Ran 14 tests in 0.212s\n\nOK\n"})
    shell = {"tool_name": "bash", "tool_input": {"command": "make"}, "tool_response": output}
    read = {"tool_name": "read_file", "tool_input": {"path": "app.py"}, "tool_response": "x = 1"}
    return {
        "SessionStart": ("SessionStart", {"source": "startup"}),
        "UserPromptSubmit": ("UserPromptSubmit", {"prompt": prompt}),
        "PreToolUse": ("PreToolUse", shell),
        "PostToolUse, a command is logged": ("PostToolUse", shell),
        "PostToolUse, a file was read": ("PostToolUse", read),
        "Stop, nothing to file": ("Stop", {"last_assistant_message": "Done."}),
    }


def hook(
    home: Home, event: str, session: str, fields: dict[str, Any], host: str = "muse"
) -> tuple[list[str], bytes]:
    script = ROOT / "hooks" / (re.sub(r"(?<!^)([A-Z])", r"_\1", event).lower() + ".py")
    payload = {"hook_event_name": event, "session_id": session, "cwd": str(home.project), **fields}
    return [sys.executable, "-I", "-S", str(script), host], json.dumps(payload).encode()


def peak(home: Home, command: list[str], payload: bytes) -> float:
    return float(home.run([sys.executable, "-I", "-S", "-c", PEAK, *command], payload)[1])


def report(home: Home, titles: list[str]) -> None:
    """Half of the prompts are about a topic, and half about nothing in the store."""
    ratios: dict[str, list[tuple[float, float]]] = {}
    peaks: dict[str, list[float]] = {}
    words, spoke = Words(seed=2), 0
    for run in range(WARM_UPS + RUNS):
        subject = words.phrase(12) if run % 2 else titles[run % len(titles)]
        for label, (event, fields) in turn(f"can you look into the {subject}").items():
            start = processor_time()
            floor, _ = home.run(FLOOR)
            between = processor_time()
            cost, said = home.run(*hook(home, event, f"timed-{run}", fields))
            if run >= WARM_UPS:
                used = (processor_time() - between) / (between - start)
                ratios.setdefault(label, []).append((used, cost / floor))
                spoke += event == "UserPromptSubmit" and b"topic-" in said
            if run in (WARM_UPS, WARM_UPS + 1):
                size = peak(home, *hook(home, event, f"weighed-{run}", fields))
                peaks.setdefault(label, []).append(size)
    print(f"  {'x floor':<34}processor  elapsed")
    for label, values in ratios.items():
        used, elapsed = map(statistics.median, zip(*values))
        print(f"  {label:<34}{used:9.2f}{elapsed:9.2f}{max(peaks[label]):5.0f} MB")
    print(f"  {spoke} of {RUNS} prompts got an injection")


def report_filing(home: Home) -> None:
    """The rare turn that writes a topic, and the call after it, which compiles the guards again."""
    call = turn("")["PreToolUse"]
    for program in ("yarn", "bower", "grunt"):  # the first also compiles the code
        home.run(
            *hook(home, "UserPromptSubmit", "filing", {"prompt": f"Never run `{program} add`"})
        )
        stop = peak(home, *hook(home, "Stop", "filing", {"last_assistant_message": "Noted."}))
        after = peak(home, *hook(home, call[0], "filing", call[1]))
    print(f"  a Stop that files a rule: {stop:.0f} MB; the next call: {after:.0f} MB")


def main(sizes: list[int]) -> None:
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            home = Home(Path(folder))
            titles = home.fill(size)
            floor = statistics.median(home.run(FLOOR)[0] for _ in range(9))
            print(f"{size} topics; the floor is {floor * 1000:.0f} ms")
            first = hook(home, "UserPromptSubmit", "first", {"prompt": titles[0]})
            seconds, _ = home.run(*first)
            print(
                f"  a prompt before any index: {seconds:.1f} s; the next: {peak(home, *first):.0f} MB"
            )
            print(f"  indexing everything: {home.cli('reindex')[0]:.1f} s")
            saves = [home.cli("save", f"Port {7000 + n} is taken")[0] for n in range(5)]
            print(f"  one save, by the CLI: {statistics.median(saves) / floor:.1f} x floor")
            report(home, titles)
            report_filing(home)


if __name__ == "__main__":
    main(arguments.store_sizes(__doc__))
