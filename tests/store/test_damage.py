"""Every file of local state, truncated or corrupted in turn."""

import errno
import json
import random
import sqlite3
import time
from contextlib import closing
from unittest import mock

from support import FIXTURES
from support.faults import Faults

from muse_memory.lifecycle import hook
from muse_memory.store import conversations, database, lock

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
        self.assertLessEqual({"state.db", "format.json", "history", "projects"}, kinds)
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
            "state.db",
            "projects/*",
            "**/history/*/*2.json",
        ):
            with self.subTest(pattern):
                put_back()
                min(self.state.glob(pattern)).write_bytes(b'{"cut off')
                for line in ("log", "list", "pending", "history ship"):
                    self.ok(*line.split())
                kept = [path.read_bytes() for path in self.state.rglob("*.corrupt-*")]
                self.assertEqual(kept, [b'{"cut off'])
                self.assertIn(".corrupt-", self.cli("doctor").out)


class TheDatabase(Faults):
    starts_hook_scripts = False

    def setUp(self):
        super().setUp()
        self.ok("save", "Staging listens on 8443", "--topic", "deploy")
        self.turn("<private>the okapi deal</private>")
        database.close()
        self.file = self.state / "state.db"

    def set_aside(self):
        return list(self.state.glob("state.db.corrupt-*"))

    def test_a_private_session_stays_so_however_it_is_lost(self):
        put_back = self.keep()
        for lose in (b"", b"noise" * 99, None):
            with self.subTest(lose):
                put_back()
                self.file.unlink() if lose is None else self.file.write_bytes(lose)
                self.turn("go on", "The okapi deal is signed.")
                self.assertEqual((self.files_holding("okapi"), len(self.set_aside())), ([], 1))
                self.hook("SessionStart", "new", source="startup")
                self.assertFalse(conversations.of("new").had_private)

    def test_one_that_was_set_aside_is_emptied_after_a_week(self):
        self.turn("paint the gnu", session="two")
        database.close()
        self.file.write_bytes(b"noise" * 9 + self.file.read_bytes())
        self.hook("SessionStart", "three")
        self.assertEqual(self.files_holding("gnu"), self.set_aside())
        with mock.patch("time.time", return_value=time.time() + 8 * 86_400):
            self.hook("SessionStart", "four")
        self.assertEqual((self.files_holding("gnu"), len(self.set_aside())), ([], 1))

    def test_a_newer_format_is_never_taken_for_damage(self):
        with closing(sqlite3.connect(self.file)) as db:
            db.executescript("DROP TABLE uses; DROP TABLE records; PRAGMA user_version = 99")
        (self.state / "format.json").write_text('{"format": 99}')
        before = self.file.read_bytes()
        self.assertTrue(self.ok("recall", "staging"))
        self.assertIn("8443", self.hook("SessionStart", "two").context)
        self.assertEqual((self.set_aside(), self.file.read_bytes()), ([], before))

    def test_a_disk_without_locks_recalls_without_waiting(self):
        no_locks = mock.patch.object(lock, "_take", side_effect=OSError(errno.ENOLCK, "No locks"))
        with closing(sqlite3.connect(self.file)) as db, no_locks:
            db.execute("BEGIN EXCLUSIVE")  # as such a disk looks to SQLite
            self.assertTrue(self.ok("recall", "staging"))
            self.assertIn("8443", self.hook("SessionStart", "two").context)
            self.assertIn("no file locks", self.cli("save", "Port 1 is free").error)

    def test_a_change_made_while_it_is_busy_stands_and_is_logged_later(self):
        self.ok("log")
        with (
            closing(sqlite3.connect(self.file)) as db,
            mock.patch.object(database, "WAIT_SECONDS", 0),
        ):
            database.close()
            db.execute("BEGIN IMMEDIATE")
            self.assertTrue(self.ok("recall", "staging"))
            self.ok("save", "Port 1 is free", "--topic", "ports")
        self.ok("undo")
        self.assertEqual(self.topics(), ["deploy.md"])

    def test_text_that_is_not_unicode_is_stored(self):
        self.turn("paint the gnu \ud83d", "Painted \udc00.", "\ud83d")
        self.assertEqual((self.files_holding("the gnu"), self.errors_logged()), ([self.file], ""))


class DamagedHistory(Faults):
    def test_a_version_that_was_altered_is_set_aside_and_never_restored(self):
        for text in ("Staging listens on 8443", "Releases go out on Tuesdays"):
            self.ok("save", text, "--topic", "deploy")
        [first] = self.state.glob("scopes/**/history/*/00000001.json")
        first.write_text(first.read_text().replace("8443", "1"))
        self.assertEqual([v["version"] for v in self.ok("history", "deploy")["versions"]], [2])
        self.assertIn("no longer kept", self.cli("undo").error)
        self.assertEqual(len(list(self.state.rglob("*.corrupt-*"))), 1)
