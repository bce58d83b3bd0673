"""The one write path: all of a Change or none, and never over someone else's edit."""

import errno
import os
import stat
import unittest
from unittest import mock

from support import Sandbox

from muse_memory.errors import BusyError, ConflictError
from muse_memory.store import files, journal
from muse_memory.store.topic import Topic
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace
from muse_memory.workspace.write import changing


class Writing(Sandbox):
    def setUp(self):
        super().setUp()
        self.revision = self.ok("save", "Port 8443", "--topic", "deploy")["revision"]
        self.path = self.folder() / "deploy.md"

    def assert_unchanged(self):
        self.assertEqual(self.topics(), ["deploy.md"])
        self.assertEqual(self.ok("show", "deploy")["revision"], self.revision)

    def test_a_dry_run_shows_the_diff_and_writes_nothing(self):
        self.assertIn(
            "\n+- Blue\n", self.ok("save", "Blue", "--topic", "deploy", "--dry-run")["diff"]
        )
        for words in ("forget deploy --purge", "pin deploy", "share deploy", "undo", "init"):
            self.assertTrue(self.ok(*words.split(), "--dry-run")["dry_run"])
        self.assert_unchanged()
        self.assertEqual(os.listdir(self.project), [".git"])

    def test_a_stale_revision_is_refused_with_the_current_one(self):
        for words in (["save", "Blue", "--topic", "deploy"], ["forget", "deploy"]):
            result = self.cli(*words, "--if-revision", "0" * 16, "--json")
            self.assertEqual((result.status, result.json["revision"]), (1, self.revision))
        self.assert_unchanged()
        self.ok("pin", "deploy", "--if-revision", self.revision)

    def test_an_edit_made_while_planning_wins_and_stops_the_whole_change(self):
        ws = Workspace(str(self.project), Caller(BY_USER))
        with ws, self.assertRaises(ConflictError), changing(ws, "save") as change:
            for name in ("new.md", "deploy.md"):
                change.put(ws.scope(), name, Topic(name, b"Ours\n"))
            self.path.write_bytes(b"Theirs\n")
        self.assertEqual((self.path.read_bytes(), self.topics()), (b"Theirs\n", ["deploy.md"]))

    def test_a_second_writer_gives_up_but_readers_go_on(self):
        with Workspace(str(self.project), Caller(BY_USER)) as ws, changing(ws, "save"):
            self.assert_unchanged()
            ws.caller.lock_timeout = 0
            with self.assertRaises(BusyError), changing(ws, "save"):
                pass

    def test_parallel_writers_lose_nothing(self):
        facts = [f"Fact {number}" for number in range(4)]
        for process in [self.cli_process("save", fact, "--topic", "deploy") for fact in facts]:
            output = process.communicate()
            self.assertEqual(process.returncode, 0, output)
        lines = self.ok("show", "deploy")["text"].strip().split("\n\n")
        self.assertCountEqual(lines, [f"- {text}" for text in ["Port 8443", *facts]])

    def test_a_full_disk_changes_nothing(self):
        with mock.patch.object(files, "create", side_effect=OSError(errno.ENOSPC, "No space left")):
            self.assertIn("No space left", self.cli("archive", "deploy").error)
        self.assert_unchanged()

    def test_the_next_writer_finishes_an_interrupted_change(self):
        with mock.patch.object(journal, "_put", side_effect=KeyboardInterrupt):
            self.assertEqual(self.cli("archive", "deploy").status, 130)
        self.ok("save", "Later", "--topic", "later")
        self.assertEqual((self.topics(), self.topics("--archived")), (["later.md"], ["deploy.md"]))

    def test_a_newer_format_is_read_only(self):
        (self.state / "format.json").write_text('{"format": 99}')
        self.assertIn("newer", self.cli("forget", "deploy").error)
        self.assert_unchanged()

    @unittest.skipIf(os.name == "nt", "POSIX only")
    def test_personal_files_are_private_and_a_chosen_mode_is_kept(self):
        self.assertEqual([p for p in self.data.rglob("*") if p.stat().st_mode & 0o077], [])
        self.path.chmod(0o640)
        self.ok("pin", "deploy")
        self.assertEqual(stat.S_IMODE(self.path.stat().st_mode), 0o640)
