import subprocess
import sys

from support import ROOT

from muse_memory.store import database
from real_hosts.base import CLAUDE, RealHosts


class IdleCalls(RealHosts):
    def test_they_end_in_the_shortcut_and_still_reach_the_log(self):
        self.install(CLAUDE)
        self.ok("save", "Never run `git tag`, because releases are tagged in CI.")
        log, path = self.root / "imports", str(self.project / "src/app.py")
        (self.project / "src").mkdir()
        self.add_script("python3", f'exec "{sys.executable}" -X importtime "$@" 2>> "{log}"')
        self.talk(
            CLAUDE,
            "Hello",
            {"shell": "echo first"},  # which may have to write the cues
            {"shell": ": > ../imports"},
            {"tool": "Write", "input": {"file_path": path, "content": "x = 1\n"}},
            {"tool": "Read", "input": {"file_path": path}},
            {"shell": "git status"},
            {"shell": "cp ../imports ../imports.idle"},
        )
        imports = log.with_suffix(".idle").read_text()
        self.assertGreaterEqual(imports.count("muse_memory.shortcut"), 6)
        self.assertEqual(imports.count("muse_memory.lifecycle.hook"), 0)
        self.assertIn("muse_memory.lifecycle.hook", log.read_text())  # at Stop
        calls = database.rows("SELECT text, outcome FROM calls ORDER BY number")
        self.assertEqual(
            (len(calls), calls[2:4]), (5, [("src/app.py", "ok"), ("git status", "ok")])
        )

    def test_the_benchmark_of_their_cost_runs_at_a_small_size(self):
        script = [
            sys.executable,
            "-B",
            ROOT / "benchmarks/claude_code.py",
            self.bin / "claude",
            ROOT,
        ]
        out = subprocess.check_output([*script, "--calls=5", "--runs=1"], text=True)
        self.assertIn("ms a call", out)
