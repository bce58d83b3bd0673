"""Whether anything that was acknowledged is lost to kills, or to sessions that run side by side.

Hooks, the MCP server and the command line run as whole processes. A hook has acknowledged when it
exits, and a save or a reflection when it has answered without an error. Exits 1 if anything was
lost. Needs Linux or macOS, and git.
"""

from __future__ import annotations

import json
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, cycle
from pathlib import Path
from typing import Any

import arguments
from invented import Home, Words

from hooks import hook

SESSIONS, PARALLEL_CALLS = 8, 4
KINDS = ("prompt", "edit", "reply", "reflection", "save")
IN_TOPICS = ("reflection", "save")
_LETTERS = str.maketrans("0123456789", "abdeilmoru")  # a word with digits is masked in the log


class Trial:
    """Each step stores a mark of its own, which has to be there at the end if it was acknowledged."""

    def __init__(self, folder: Path) -> None:
        self.home, self._data = Home(folder), folder / ".local" / "share" / "muse"
        self.home.env["CLAUDE_PROJECT_DIR"] = str(self.home.project)
        self._transcript = str(folder / ".claude" / "projects" / "none.jsonl")
        self._numbers, self._words = count(100_000), Words()
        self.acknowledged: list[tuple[str, str]] = []
        self.refused: Counter[str] = Counter()
        self._prompts: dict[str, str] = {}  # by session: the mark of its open turn

    def step(self, kind: str, session: str, kill_after: float | None = None) -> bool:
        """Returns False if it was killed."""
        mark = "mark" + str(next(self._numbers)).translate(_LETTERS)
        if kind == "reply":  # a turn has one, however often its Stop is made
            mark = self._prompts[session].replace("mark", "said")
        command, data = self._command(kind, session, mark)
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, cwd=self.home.project, env=self.home.env, **pipes) as child:
            try:
                said = child.communicate(data, kill_after)[0]
            except subprocess.TimeoutExpired:
                child.kill()
                said = child.communicate()[0]
        is_killed = child.returncode == -9
        said = b"".join(said.splitlines()[kind == "reflection" :])  # after the greeting
        has_answered = b".md" in said and b'"isError": true' not in said
        if has_answered if kind in IN_TOPICS else not child.returncode:
            self.acknowledged.append((kind, mark))
        elif not is_killed:  # as when another session has answered the same brief
            self.refused[said.decode().rpartition('"text": "')[2][:45]] += 1
        if kind == "prompt":
            self._prompts[session] = mark
        return not is_killed

    def _command(self, kind: str, session: str, mark: str) -> tuple[list[str], bytes]:
        fact = f"The {self._words.phrase(6)} is {mark}."
        if kind == "save":
            return self.home.command("save", fact, "--topic", f"notes-{mark[-1]}"), b""
        if kind == "reflection":
            brief = self.home.run(self.home.command("mcp"), _call())[1].decode()
            batch = "".join(re.findall(r'batch=\\"(\w+)', brief)[:1])
            change = {"text": fact, "because": f"look at {self._prompts[session]}"}
            return self.home.command("mcp"), _call(batch=batch, changes=[change])
        edit = {"tool_name": "Edit", "tool_input": {"file_path": f"{mark}.py"}}
        events: dict[str, tuple[str, dict[str, Any]]] = {
            "prompt": ("UserPromptSubmit", {"prompt": f"please look at {mark} for me"}),
            "edit": ("PostToolUse", edit),
            "reply": ("Stop", {"last_assistant_message": f"That was {mark}."}),
        }
        event, fields = events[kind]
        return hook(
            self.home,
            event,
            session,
            {**fields, "transcript_path": self._transcript},
            "claude-code",
        )

    def report(self) -> bool:
        """Returns whether all is well, once the next writer has had its turn."""
        self.home.run(*hook(self.home, "SessionStart", "next", {}, "claude-code"))
        self.home.cli("save", "The trial is over")
        state = self._data / "muse-memory"
        with closing(sqlite3.connect(state / "state.db")) as db:
            [check] = db.execute("PRAGMA integrity_check").fetchone()
            log = str([db.execute(f"SELECT * FROM {t}").fetchall() for t in ("turns", "calls")])
        paths = (path for path in self._data.glob("memory/**/*.md") if path.name != "MEMORY.md")
        topics = "".join(path.read_text() for path in paths)
        lost = [
            k for k, mark in self.acknowledged if mark not in (topics if k in IN_TOPICS else log)
        ]
        faults = [*state.rglob("*.corrupt-*"), *state.glob("diagnostics.log")]
        print(f"  acknowledged: {_counted([kind for kind, _ in self.acknowledged])}")
        print(f"  lost: {_counted(lost)}; refused: {dict(self.refused)}")
        print(f"  database: {check}; damaged files and error logs: {len(faults)}")
        return not (lost or faults) and check == "ok"


def _call(**given: object) -> bytes:
    hello = {"method": "initialize", "params": {"clientInfo": {"name": "claude-code"}}}
    call = {"method": "tools/call", "params": {"name": "memory_reflect", "arguments": given}}
    return "".join(
        json.dumps({"jsonrpc": "2.0", "id": 1, **r}) + "\n" for r in (hello, call)
    ).encode()


def _counted(kinds: list[str]) -> str:
    each = ", ".join(f"{kind} {n}" for kind, n in Counter(kinds).items())
    return f"{len(kinds)} ({each})" if kinds else "0"


def with_kills(trial: Trial, wanted: int) -> None:
    """A step that is killed is made again, as a user would, until it gets through."""
    chance = random.Random(1)
    killed: list[str] = []
    longest = dict.fromkeys(KINDS, 0.1)
    for kind in KINDS:  # so that the bytecode is there
        trial.step(kind, "one")
    for kind in cycle(KINDS):
        # Python takes the first half of a process's life to start.
        while not trial.step(kind, "one", chance.uniform(0.4, 1) * longest[kind]):
            killed.append(kind)
            longest[kind] *= 1.03  # follows the speed of the machine
            if len(killed) == wanted:
                print(f"Kills: {_counted(killed)}")
                return
        longest[kind] *= 0.9


def side_by_side(trial: Trial, turns: int) -> None:
    def session(name: str) -> None:
        for _ in range(turns):
            trial.step("prompt", name)
            with ThreadPoolExecutor(PARALLEL_CALLS) as calls:
                list(calls.map(trial.step, ["edit"] * PARALLEL_CALLS, [name] * PARALLEL_CALLS))
            for kind in KINDS[2:]:
                trial.step(kind, name)

    with ThreadPoolExecutor(SESSIONS) as pool:
        list(pool.map(session, [f"session-{number}" for number in range(SESSIONS)]))
    print(f"{SESSIONS} sessions of {turns} turns, each with {PARALLEL_CALLS} calls at once")


def main(kills: int, turns: int) -> int:
    results = []
    for run, size in ((with_kills, kills), (side_by_side, turns)):
        with tempfile.TemporaryDirectory() as folder:
            run(trial := Trial(Path(folder)), size)
            results.append(trial.report())
    return int(not all(results))


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


if __name__ == "__main__":
    line = arguments.parser(__doc__)
    line.add_argument("kills", nargs="?", type=_positive, default=1000, help="default: 1000")
    line.add_argument(
        "turns", nargs="?", type=_positive, default=10, help="a session's; default: 10"
    )
    sys.exit(main(**vars(line.parse_args())))
