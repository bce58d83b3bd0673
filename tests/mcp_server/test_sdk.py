import json
import os
import subprocess
import sys
from pathlib import Path

from support import OUTER_ENV, ROOT, Sandbox, needs

# The SDK needs Python 3.10, so the client has an interpreter of its own. The server runs on this one.
CLIENT_PYTHON = OUTER_ENV.get("MUSE_MEMORY_TESTS_PYTHON", "")
FACT = "The staging gateway listens on port 8443"
REF = "project-personal/staging.md"


@needs(CLIENT_PYTHON, "needs MUSE_MEMORY_TESTS_PYTHON, a Python with .ci/requirements.txt")
class OfficialClient(Sandbox):
    def converse(self, calls, *flags, mode="auto"):
        server = {
            "command": sys.executable,
            "args": ["-I", "-S", str(ROOT / "mcp" / "server.py"), *flags],
            "cwd": str(self.project),
            "env": dict(os.environ),
        }
        done = subprocess.run(
            [CLIENT_PYTHON, "-I", str(Path(__file__).with_name("sdk_client.py"))],
            input=json.dumps({"server": server, "mode": mode, "calls": calls}),
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_it_lists_and_calls_every_tool(self):
        script = [
            ("memory_save", {"text": FACT, "topic": "staging"}, "staging.md"),
            ("memory_recall", {"query": "gateway port"}, FACT),
            ("memory_reflect", {}, "Nothing is due"),
            ("memory_list", {}, "staging.md"),
            ("memory_stats", {}, '"files": 1'),
            ("memory_manage", {"action": "pin", "ref": REF}, "staging.md"),
            ("memory_get", {"ref": REF}, FACT),
            ("memory_purge", {"ref": REF}, "staging.md"),
        ]
        seen = self.converse([step[:2] for step in script])
        self.assertEqual(set(seen["tools"]), {name for name, _, _ in script})
        for (name, _, expected), (is_error, text) in zip(script, seen["results"]):
            self.assertFalse(is_error, text)
            self.assertIn(expected, text, name)
        self.assertEqual(self.topics(), [])
        self.assertEqual(seen["spoken"], seen["newest"])

    def test_the_revision_with_no_handshake_is_spoken(self):
        calls = [("memory_save", {"text": FACT}), ("memory_recall", {"query": "gateway port"})]
        seen = self.converse(calls, mode="2026-07-28")
        self.assertEqual(len(seen["tools"]), 8)
        self.assertIn(FACT, seen["results"][1][1])

    def test_the_older_handshake_sees_a_read_only_server_and_its_refusals(self):
        seen = self.converse([("memory_get", {"ref": REF})], "--read-only", mode="legacy")
        readers = ("memory_recall", "memory_list", "memory_stats", "memory_get")
        self.assertEqual(seen["tools"], dict.fromkeys(readers, True))
        is_error, text = seen["results"][0]
        self.assertTrue(is_error)
        self.assertIn("staging.md", text)
