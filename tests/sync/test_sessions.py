"""The MCP server syncs while a session is open, and nothing waits for it."""

import os
import signal
import sys
import time
import unittest
from unittest import mock

from support.machines import PATIENCE, Pair, Session, eventually, processes_in

from muse_memory.sync import schedule


class OpenSessions(Pair):
    def test_a_save_is_pushed_and_the_next_session_elsewhere_pulls_it_as_one_change(self):
        session = Session(self.a)
        session.call("memory_save", text="The berth is number nine", topic="berth")
        session.call("memory_save", text="Answer in English", scope="global")
        eventually(lambda: all(s in self.remote_history() for s in ("number nine", "in English")))
        other = Session(self.b)
        eventually(lambda: self.b.files() and self.b.files("global"))
        other.end()
        said = self.b.prompt("what number is the berth?")
        self.assertEqual(
            (said.notice, said.files), ("muse-memory synced 2 memories.", ["berth.md"])
        )
        self.assertEqual(len(self.b.sql("SELECT id FROM changes")), 1)

    def pulls_after(self, trigger):
        before = self.b.last_sync()
        with (
            mock.patch.dict(os.environ, self.b.env),
            mock.patch.object(schedule, "LOOK_EVERY", 0.05),
            schedule.in_background(),
        ):
            self.b.has_synced_since(before)
            self.a.write("berth.md", "The berth is number nine\n")
            self.cli_process("sync", cwd=self.a.project, env=self.a.env).communicate()
            self.assertIn("number nine", self.remote_history())
            self.assertEqual(self.b.files(), {})
            trigger()
            eventually(self.b.files)

    def test_it_pulls_again_after_a_while(self):
        patch = mock.patch.object(schedule, "PULL_EVERY", 0.2)
        self.addCleanup(patch.stop)
        self.pulls_after(patch.start)

    def test_it_pulls_when_a_session_starts_on_the_same_server(self):
        self.pulls_after(lambda: self.hook("SessionStart", cwd=self.b.project, source="clear"))

    def test_what_was_filed_last_goes_as_the_session_ends(self):
        rules = {"close": "Always run ruff before pushing", "signal": "Never deploy on a Friday"}
        for ending, rule in rules.items():
            before = self.a.last_sync()
            session = Session(self.a, LOOK_EVERY=PATIENCE)
            self.a.has_synced_since(before)
            self.a.is_told(rule)
            self.assertNotIn(rule, self.remote_history())
            if ending == "signal" and os.name != "nt":
                session.process.terminate()
            self.assertEqual(session.end(), 0)
            self.assertIn(rule, self.remote_history())

    @unittest.skipIf(os.name == "nt", "has no such signals")
    def test_what_a_killed_server_left_is_pushed_as_the_next_session_starts(self):
        rule, before = "Always run ruff before pushing", self.a.last_sync()
        session = Session(self.a, LOOK_EVERY=PATIENCE)
        self.a.has_synced_since(before)
        self.a.is_told(rule)
        for ending, pause in ((signal.SIGINT, 0.02), (signal.SIGTERM, 0.02), (signal.SIGKILL, 0)):
            session.process.send_signal(ending)
            time.sleep(pause)
        session.end()
        eventually(lambda: not processes_in(self.a.state))
        following = Session(self.a, LOOK_EVERY=PATIENCE)
        eventually(lambda: rule in self.remote_history())
        following.end()

    def test_a_read_only_server_does_not_sync(self):
        self.a.write("berth.md", "The berth is number nine\n")
        Session(self.a, "--read-only").end()
        self.assertNotIn("number nine", self.remote_history())


@unittest.skipUnless(sys.platform == "linux", "reads /proc")
class ARemoteThatHangs(Pair):
    def setUp(self):
        super().setUp()
        was_called = self.hang(self.a)
        self.session = Session(self.a, AT_THE_END=0.2)
        was_called()
        self.waiting = processes_in(self.a.state)
        self.assertIn(b"ls-remote", b"".join(self.waiting))

    def test_tools_and_hooks_go_on_while_git_waits(self):
        self.session.call("memory_save", text="The berth is number nine")
        self.a.is_told("Always run ruff before pushing")
        self.assertEqual((len(self.a.files()), self.a.problems()), (2, ""))
        self.assertEqual(processes_in(self.a.state), self.waiting)

    def test_the_server_ends_all_the_same_and_the_next_sync_sends_the_rest(self):
        self.session.call("memory_save", text="The berth is number nine")
        self.assertEqual(self.session.end(), 0)
        eventually(lambda: not processes_in(self.a.state))
        self.assertEqual(self.a.problems(), "the last sync was cut short")
        self.a.go_online()
        self.assertEqual((self.a.ok("sync")["sent"], self.a.problems()), (1, ""))

    def test_git_ends_with_a_server_that_is_killed(self):
        self.session.process.send_signal(signal.SIGKILL)
        self.session.process.wait()  # until then it holds the lock, and the sync counts as running
        eventually(lambda: not processes_in(self.a.state))
        self.assertEqual(self.a.problems(), "the last sync was cut short")

    def test_switching_off_ends_the_wait(self):
        off = self.cli_process("sync", "off", cwd=self.a.project, env=self.a.env)
        off.communicate(timeout=PATIENCE / 4)
        eventually(lambda: not processes_in(self.a.state))
        self.assertEqual((off.returncode, self.session.ask("ping")), (0, {}))
