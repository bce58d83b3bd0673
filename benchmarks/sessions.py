"""What a long history costs: reading it, searching it, and the hooks and the brief beside it.

Times are processor time, with elapsed time for `backfill` and the server. Needs Linux or macOS, and git.
"""

from __future__ import annotations

import json
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import arguments
from invented import Home, Words, processor_time

import hooks

TURNS_IN_A_SESSION, CALLS_IN_A_TURN, OUTPUT_CHARS = 25, 10, 3500
Json = dict[str, Any]


def turn_rows(words: Words, calls: int, output: str) -> Iterator[tuple[str, object, Json]]:
    """(role, content, other fields), as Claude Code writes them. One call in ten fails."""
    yield "user", f"Can you look into the {words.phrase(18)}?", {}
    for number in range(calls):
        call, path = uuid.uuid4().hex, f"src/{words.phrase(1)}.py"
        name = ("Bash", "Read", "Edit")[number % 3]
        given = {"command": f"pytest -q {path}"} if name == "Bash" else {"file_path": path}
        yield "assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}], {}
        result: Json = {"type": "tool_result", "tool_use_id": call, "content": output}
        if number == 6:
            error = f"Exit code 1\n{output}\nValueError: no {words.phrase(2)}"
            result.update(content=error, is_error=True)
        yield "user", [result], {"toolUseResult": {"stdout": output}}
    yield "assistant", [{"type": "text", "text": words.paragraph() * 2}], {}


def write_history(home: Home, calls: int, *, turns: float = 1e9, size: float = 1e15) -> int:
    """Until either limit is reached. Returns the number of turns."""
    folder = Path(home.env["HOME"], ".claude", "projects", "project")
    folder.mkdir(parents=True)
    words, written, start = Words(), 0, time.time() - 60 * 86_400
    while written < turns and size > 0:
        lines = []
        output = "\n".join(words.phrase(10) for _ in range(OUTPUT_CHARS // 70))
        for _ in range(TURNS_IN_A_SESSION):
            written += 1
            moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(start + 60 * written))
            for role, content, more in turn_rows(words, calls, output if calls > 1 else "ok"):
                row = {"type": role, "message": {"role": role, "content": content}, **more}
                lines.append(json.dumps({**row, "cwd": str(home.project), "timestamp": moment}))
        size -= (folder / f"{uuid.uuid4()}.jsonl").write_text("\n".join(lines) + "\n")
    return written


def used(home: Home, command: list[str], stdin: bytes = b"") -> float:
    start = processor_time()
    home.run(command, stdin)
    return processor_time() - start


def reading(home: Home, megabytes: int) -> None:
    turns = write_history(home, CALLS_IN_A_TURN, size=megabytes * 1e6)
    print(f"{megabytes} MB of transcripts, with {turns} turns")
    home.cli("status")  # compiles
    for label in ("backfill", "a second run"):
        start, began = processor_time(), time.perf_counter()
        peak = hooks.peak(home, home.command("backfill"), b"")
        elapsed, cost = time.perf_counter() - began, processor_time() - start
        print(f"  {label}: {cost:.2f} s, {elapsed:.2f} s elapsed, {peak:.0f} MB")


class Server:
    def __init__(self, home: Home) -> None:
        pipe, command = subprocess.PIPE, home.command("mcp")
        self.process = subprocess.Popen(
            command, cwd=home.project, env=home.env, stdin=pipe, stdout=pipe
        )
        self.ask("initialize", {"clientInfo": {"name": "claude-code"}})

    def ask(self, method: str, params: Json) -> Any:
        assert self.process.stdin and self.process.stdout
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())["result"]

    def call(self, tool: str, **given: object) -> tuple[float, str]:
        start = time.perf_counter()
        result = self.ask("tools/call", {"name": tool, "arguments": given})
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise SystemExit(text)
        return time.perf_counter() - start, text


def costs(home: Home, server: Server, run: int) -> Iterator[tuple[str, float]]:
    paths = sorted(Path(home.env["HOME"]).glob(".claude/projects/*/*.jsonl"))
    prompt = json.loads(paths[run % len(paths)].read_text().partition("\n")[0])
    query = " ".join(prompt["message"]["content"].split()[5:10])
    yield "recall, by the CLI", used(home, home.command("recall", query, "--sessions"))
    seconds, found = server.call("memory_recall", query=query)
    if query not in found:
        raise SystemExit(f"The turn with {query!r} was not found")
    yield "recall, in the server", seconds
    shell = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}}
    error = {"error": f"Exit code 1\nValueError: no {query}"}
    steps: dict[str, tuple[str, Json]] = {
        "SessionStart": ("SessionStart", {"source": "startup"}),
        "Where were we?": ("UserPromptSubmit", {"prompt": "Where were we?"}),
        "A prompt about the past": ("UserPromptSubmit", {"prompt": f"How did we fix {query}?"}),
        "Any other prompt": ("UserPromptSubmit", {"prompt": f"Look into the {query}"}),
        "PreToolUse": ("PreToolUse", shell),
        "PostToolUseFailure": ("PostToolUseFailure", {**shell, **error}),
        "PostToolUse": ("PostToolUse", {**shell, "tool_response": {"stdout": "ok"}}),
        "Stop": ("Stop", {"last_assistant_message": "Done."}),
        "SessionEnd": ("SessionEnd", {}),
    }
    for label, (event, fields) in steps.items():
        command, payload = hooks.hook(home, event, f"timed-{run}", fields, "claude-code")
        yield label, used(home, command, payload)


def searching(folder: Path, sizes: list[int], runs: int) -> None:
    """The two logs take turns, so that a busy machine slows both alike."""
    homes = [Home(folder / str(size)) for size in sizes]
    for home, size in zip(homes, sizes):
        write_history(home, 1, turns=size)
        home.cli("backfill")
        first = used(home, home.command("recall", "anything", "--sessions"))
        print(f"{size} turns; the first search, which makes the index: {first:.2f} s")
    servers = list(map(Server, homes))
    rows: dict[str, tuple[list[float], list[float]]] = {}
    for run in range(runs + 1):
        for side, (home, server) in enumerate(zip(homes, servers)):
            for label, cost in costs(home, server, run):
                rows.setdefault(label, ([], []))[side].append(cost * 1000)
    print(f"  {'median ms, by turns':<30}{sizes[0]:>8}{sizes[1]:>8}   ratio")
    for label, sides in rows.items():
        few, many = (statistics.median(side[1:]) for side in sides)
        print(f"  {label:<30}{few:8.1f}{many:8.1f}{many / few:8.2f}")
    for home, server, size in zip(homes, servers, sizes):
        command, payload = hooks.hook(
            home, "UserPromptSubmit", "all", {"prompt": "/memorize all"}, "claude-code"
        )
        home.run(command, payload)
        seconds, brief = server.call("memory_reflect")
        print(f"  the brief, of {size} turns: {len(brief)} characters, {seconds * 1000:.0f} ms")
        server.process.communicate()


def main() -> None:
    line = arguments.parser(__doc__)
    line.add_argument("--megabytes", type=int, default=1000, help="of transcripts (default: 1000)")
    line.add_argument("--turns", type=int, default=50_000, help="and a tenth (default: 50000)")
    line.add_argument("--runs", type=int, default=15, help="of each search and hook (default: 15)")
    args = line.parse_args()
    if args.megabytes > 0:
        with tempfile.TemporaryDirectory() as folder:
            reading(Home(Path(folder).resolve()), args.megabytes)
    if args.turns >= 10:
        with tempfile.TemporaryDirectory() as folder:
            searching(Path(folder).resolve(), [args.turns // 10, args.turns], max(args.runs, 1))


if __name__ == "__main__":
    main()
