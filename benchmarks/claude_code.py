"""The time that a plugin's hooks add to a session of the real Claude Code, with a scripted model.

Each session runs in a scratch home with no network, as in tests/real_hosts, and sessions with each
plugin and with none take turns. Needs Linux, unshare and git.
"""

from __future__ import annotations

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

import arguments
from invented import ROOT, Home

RULE = "Never run `git tag`, because releases are tagged in CI."
_OPTIONS = "-p --permission-mode dontAsk --allowedTools Bash Read Edit Grep"
_ENVIRONMENT = {
    "SHELL": "/bin/bash",
    "ANTHROPIC_API_KEY": "dummy",
    "ANTHROPIC_BASE_URL": "http://127.0.0.1:8765",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "MCP_CONNECTION_NONBLOCKING": "false",
}


def script(home: Home, calls: int) -> list[object]:
    """Two commands, two reads and an edit in every five calls."""
    (home.project / "src").mkdir(exist_ok=True)
    turns: list[object] = []
    for number in range(0, calls, 5):
        one, other = (home.project / "src" / f"{name}{number}.py" for name in ("app", "lib"))
        for path in (one, other):
            path.write_text("x = 1\n")
        edit = {"file_path": str(one), "old_string": "1", "new_string": "2"}
        turns += [{"tool": "Read", "input": {"file_path": str(path)}} for path in (one, other)]
        turns += [{"shell": "ls src"}, {"tool": "Edit", "input": edit}, {"shell": "git status -s"}]
    return turns[:calls]


def session(home: Home, claude: Path, plugin: Path | None, prompt: str, calls: int) -> float:
    """Elapsed seconds."""
    programs = home.project.with_name("bin")
    if not programs.exists():
        programs.mkdir()
        (programs / "python3").symlink_to(sys.executable)  # and not a version manager's shim
    job = {
        "command": [claude, *(["--plugin-dir", plugin] if plugin else []), *_OPTIONS.split()],
        "cwd": home.project,
        "env": {**home.env, **_ENVIRONMENT, "PATH": f"{programs}:/usr/bin:/bin"},
        "stdin": prompt,
        "turns": [*script(home, calls), {"text": "Done."}],
    }
    unshare = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    unshare += ["--map-current-user", "--keep-caps"] if os.geteuid() else []
    runner = [sys.executable, "-B", "-S", str(ROOT / "tests/real_hosts/isolated.py")]
    seconds, output = home.run([*unshare, *runner], json.dumps(job, default=str).encode())
    status, out, err, requests, unplayed = json.loads(output)
    if status or unplayed or (plugin and RULE not in json.dumps(requests[0])):
        raise SystemExit(f"The session failed, or the hooks of {plugin} did not run.\n{out}{err}")
    return seconds


def main() -> None:
    line = arguments.parser(__doc__)
    line.add_argument("claude", type=Path, help="the program, as .ci/package.json pins it")
    line.add_argument("plugins", metavar="FOLDER", type=Path, nargs="+", help="of a plugin")
    line.add_argument("--calls", type=int, default=100, help="in a session (default: 100)")
    line.add_argument("--runs", type=int, default=5, help="of each session (default: 5)")
    args = line.parse_args()
    claude, calls = args.claude.resolve(), max(args.calls, 1)
    plugins = [None, *dict.fromkeys(folder.resolve() for folder in args.plugins)]
    with tempfile.TemporaryDirectory() as scratch:
        homes = {plugin: Home(Path(scratch, str(n))) for n, plugin in enumerate(plugins)}
        times: dict[tuple[Path | None, int], list[float]] = {}
        for plugin, home in homes.items():
            session(home, claude, plugin, RULE, 5)  # it learns the rule, and compiles
        for _ in range(max(args.runs, 1)):
            for plugin, size in ((plugin, size) for size in (0, calls) for plugin in plugins):
                seconds = session(homes[plugin], claude, plugin, "Tidy the sources", size)
                times.setdefault((plugin, size), []).append(seconds)
    median = {key: statistics.median(values) for key, values in times.items()}
    print(f"With no plugin, {calls} calls take {median[None, calls]:.2f} s")
    for plugin in plugins[1:]:
        fixed, added = (median[plugin, size] - median[None, size] for size in (0, calls))
        each = (added - fixed) / calls * 1000
        print(f"{plugin} adds {added:.2f} s: {fixed:.2f} s for the session, {each:.1f} ms a call")


if __name__ == "__main__":
    main()
