"""The hooks load their code from one cached file, which must never make them wrong."""

import json
import os
import shutil
import subprocess
import sys

from support import ROOT, Sandbox, needs


class TheBundle(Sandbox):
    def setUp(self):
        super().setUp()
        self.plugin, self.cache = self.root / "plugin", self.root / "bytecode"
        for folder in ("hooks", "muse_memory"):
            shutil.copytree(ROOT / folder, self.plugin / folder, ignore=lambda *_: ["__pycache__"])
        self.ok("save", "Never force push", "--kind", "rule")

    def opening(self, first="pass"):
        payload = {"session_id": "one", "cwd": str(self.project), "source": "startup"}
        start = f"import sys; {first}; __file__ = sys.argv.pop(1); exec(open(__file__).read())"
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", start, self.plugin / "hooks" / "session_start.py"],
            input=json.dumps(payload).encode(),
            env={**os.environ, "XDG_CACHE_HOME": str(self.cache)},
            capture_output=True,
            check=True,
        )
        self.assertEqual(done.stderr, b"")
        return done.stdout.decode()

    def bundle(self):
        [path] = self.cache.rglob("*.bundle")
        return path

    def test_it_is_written_only_when_a_hook_loads_something_new(self):
        for _ in range(3):
            self.opening()
        before = self.bundle().stat()
        self.assertIn("Never force push", self.opening())
        self.assertEqual(self.bundle().stat().st_ino, before.st_ino)

    def test_an_upgrade_in_place_takes_effect_at_once(self):
        self.opening()
        with (self.plugin / "muse_memory/lifecycle/session_start.py").open("a") as source:
            source.write("\nimport os\nos.write(1, b'upgraded')\n")
        for _ in range(2):
            self.assertIn("upgraded", self.opening())

    def test_a_damaged_one_is_made_again(self):
        self.opening()
        whole = self.bundle().read_bytes()
        half = len(whole) // 2
        for damaged in (b"", whole[:40], whole[:half], whole[:half] + bytes(half), b"\xff" * 999):
            self.bundle().write_bytes(damaged)
            self.assertIn("Never force push", self.opening())
            self.assertNotEqual(self.bundle().read_bytes(), damaged)

    def test_another_python_has_one_of_its_own(self):
        self.opening()
        ours = self.bundle()
        before = ours.read_bytes()
        self.assertIn("Never force push", self.opening("sys.version += ' other'"))
        self.assertEqual(len(list(self.cache.rglob("*.bundle"))), 2)
        self.assertEqual(ours.read_bytes(), before)

    @needs(os.name != "nt", "limits the size of files")
    def test_a_write_that_fails_leaves_nothing(self):
        limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))"
        self.assertIn("Never force push", self.opening(limit))
        left = [path.name for path in self.cache.rglob("*") if path.is_file()]
        self.assertEqual([name for name in left if not name.endswith(".pyc")], [])
