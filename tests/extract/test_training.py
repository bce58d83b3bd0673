import json
import runpy
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import ROOT

from muse_memory.extract.weights import WEIGHTS


class Training(unittest.TestCase):
    def train(self, lines):
        with tempfile.TemporaryDirectory() as folder:
            messages, output = Path(folder, "messages.jsonl"), Path(folder, "weights.py")
            messages.write_text("\n".join(lines), "utf-8")
            command = [sys.executable, "-B", "training/train.py", messages, "--output", output]
            done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
            return done, runpy.run_path(str(output))["WEIGHTS"] if output.exists() else None

    def test_the_weights_follow_the_labels(self):
        taught = {"role": "user", "text": "My ticket awaits a screenshot", "label": "durable"}
        done, weights = self.train([json.dumps(taught)] * 40)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertRegex(weights["user"], r"(?m)^\+.*'screenshot'")
        self.assertNotRegex(WEIGHTS["user"], r"(?m)^\+.*'screenshot'")

    def test_a_bad_line_is_named_and_nothing_is_written(self):
        done, weights = self.train(['{"text": "no label"}'])
        self.assertEqual((done.returncode, weights), (2, None))
        self.assertIn("line 1 must be", done.stderr)
