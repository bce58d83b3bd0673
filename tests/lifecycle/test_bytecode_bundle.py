"""The hooks load their code from one cached file, which must never make them wrong."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from support import ROOT, Sandbox


class TheBundle(Sandbox):
    def setUp(self):
        super().setUp()
        self.plugin, self.cache = self.root / "plugin", self.root / "bytecode"
        for folder in ("hooks", "muse_memory"):
            shutil.copytree(ROOT / folder, self.plugin / folder, ignore=lambda *_: ["__pycache__"])
        self.ok("save", "Never force push", "--kind", "rule")

    def opening(self, session="one"):
        payload = {"session_id": session, "cwd": str(self.project), "source": "startup"}
        done = subprocess.run(
            [sys.executable, "-I", "-S", self.plugin / "hooks" / "session_start.py"],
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

    def test_that_of_another_python_is_not_used(self):
        self.opening()
        version, whole = sys.version.encode(), self.bundle().read_bytes()
        other = whole.replace(version, b"9" + version[1:], 1)
        self.bundle().write_bytes(other.replace(b"hookSpecificOutput", b"hookSpecificOutpux"))
        self.assertIn("hookSpecificOutput", self.opening())

    def test_hooks_that_all_write_it_at_once_all_answer(self):
        with ThreadPoolExecutor(4) as pool:
            said = [*pool.map(self.opening, "abcd"), self.opening()]
        self.assertEqual(["Never force push" in each for each in said], [True] * 5)
        self.assertEqual(list(self.bundle().parent.glob("*.bundle.*")), [])
