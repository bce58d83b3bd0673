"""Every file of local state, truncated or corrupted in turn."""

import json
import random

from support import FIXTURES
from support.faults import Faults

from muse_memory.lifecycle import hook

DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "noise": lambda data: random.Random(1).randbytes(len(data) + 20),
    "wrong types": lambda data: json.dumps(_retyped(data)).encode(),
}


def _retyped(data):
    """The same keys, and each value of another type."""
    try:
        document = json.loads(data)
    except ValueError:
        return [1]
    return {
        key: {inner: [{}] for inner in value} if isinstance(value, dict) else [[]]
        for key, value in (document.items() if isinstance(document, dict) else ())
    }


class DamagedState(Faults):
    def setUp(self):
        super().setUp()
        self.transcript = str(FIXTURES / "claude-code-payloads" / "transcript.jsonl")
        self.configure(recall_top_k=4)
        self.ok("save", "Staging listens on port 8443", "--topic", "deploy", "--pin")
        self.ok("save", "Releases go out on Tuesdays", "--topic", "deploy")
        self.ok("recall", "staging")
        self.ok("rename", "deploy", "ship")
        self.session()
        self.event("UserPromptSubmit", prompt="From now on, always run ruff before pushing.")

    def event(self, name, **fields):
        payload = {"session_id": "one", "cwd": str(self.project), **fields}
        payload["transcript_path"] = self.transcript
        return hook.respond(name, json.dumps(payload).encode()).decode()

    def session(self):
        said = self.event("SessionStart", source="startup")
        self.event("UserPromptSubmit", prompt="Which port does staging listen on?")
        self.event("Stop", last_assistant_message="It is 8443.")
        return said

    def test_each_state_file_may_be_damaged_and_no_topic_is_lost(self):
        put_back, topics = self.keep(), self.topic_files()
        paths = sorted(path for path in self.state.rglob("*") if path.is_file())
        kinds = {part for path in paths for part in path.parts}
        self.assertLessEqual({"changes", "history", "queue", "projects", "sessions"}, kinds)
        for path in paths:
            for name, damage in DAMAGE.items():
                with self.subTest(path=str(path.relative_to(self.state)), damage=name):
                    put_back()
                    path.write_bytes(damage(path.read_bytes()))
                    self.assertIn("ship.md", [h["file"] for h in self.ok("recall", "staging port")])
                    self.assertIn("8443", self.session())
                    for line in (
                        "log",
                        "history ship",
                        "pending",
                        "pin ship",
                        "unpin ship",
                        "undo",
                    ):
                        self.ok(*line.split())
                    self.assertLessEqual(topics.items(), self.topic_files().items())
                    self.assertEqual(self.errors_logged(), "")

    def test_what_cannot_be_rebuilt_is_set_aside_and_not_overwritten(self):
        put_back = self.keep()
        for pattern in (
            "changes/*",
            "projects/*",
            "**/queue/*",
            "**/history/*/*2.json",
            "**/uses.json",
        ):
            with self.subTest(pattern):
                put_back()
                min(self.state.glob(pattern)).write_bytes(b'{"cut off')
                for line in ("log", "list", "pending", "history ship"):
                    self.ok(*line.split())
                kept = [path.read_bytes() for path in self.state.rglob("*.corrupt-*")]
                self.assertEqual(kept, [b'{"cut off'])
                self.assertIn(".corrupt-", self.cli("doctor").out)


class DamagedHistory(Faults):
    def test_a_version_or_a_record_that_was_altered_is_set_aside_and_never_restored(self):
        for text in ("Staging listens on 8443", "Releases go out on Tuesdays"):
            self.ok("save", text, "--topic", "deploy")
        [first] = self.state.glob("scopes/**/history/*/00000001.json")
        first.write_text(first.read_text().replace("8443", "1"))
        record = min(self.state.glob("changes/*"))
        record.write_text(json.dumps({**json.loads(record.read_text()), "files": [{}]}))
        self.assertEqual([v["version"] for v in self.ok("history", "deploy")["versions"]], [2])
        self.assertEqual(len(self.ok("log")), 1)
        self.assertIn("no longer kept", self.cli("undo").error)
        self.assertEqual(len(list(self.state.rglob("*.corrupt-*"))), 2)
