"""Whatever stops a sync, local work goes on, nothing is lost, and status and doctor say why."""

import os
import shutil
import unittest
from unittest import mock

from support.faults import KILLED, Faults, killed_at, status_of
from support.machines import BRANCH, Pair, adding
from support.stand_ins import calls_to, put_program

from muse_memory.sync import schedule


class Failures(Pair):
    def save_fails_to_travel(self, problem):
        result = self.a.cli("save", "The berth is number nine", "--topic", "berth")
        self.assertEqual(result.status, 0)
        self.assertIn(f"done here, but not synced yet: {problem}", result.err)
        self.assertIn(problem, self.a.problems())
        self.assertEqual(self.a.ok("sync", "status")["unsent"], 1)

    def recovers(self):
        self.settle(self.a, self.b)
        self.assertIn("number nine", self.b.read("berth.md"))
        self.assertEqual(self.a.problems(), "")

    def test_offline(self):
        self.a.go_offline()
        self.save_fails_to_travel("cannot reach the remote")
        self.assertEqual(self.a.cli("sync").status, 1)
        self.assertEqual(self.a.prompt().notice, "")
        self.a.go_online()
        self.recovers()

    def test_a_remote_that_never_answers(self):
        self.hang(self.a)
        with mock.patch.object(schedule, "AFTER_A_COMMAND", 0.5):
            self.save_fails_to_travel("the remote did not answer in time")
        self.a.go_online()
        self.recovers()

    def test_a_refused_login_asks_nobody(self):
        programs = self.root / "bin"
        put_program(programs, "ask")
        self.a.reroute(self.refusing_server())
        self.git("config", "-f", str(self.a.home / ".gitconfig"), "core.askPass", f"{programs}/ask")
        self.a.env.update(dict.fromkeys(("GIT_ASKPASS", "SSH_ASKPASS"), f"{programs}/ask"))
        self.save_fails_to_travel("the remote refused the login")
        self.assertEqual(calls_to(programs, "ask"), [])
        self.assertIn("could not sync everything", self.a.prompt().notice)
        self.a.cli("sync")
        self.assertEqual(self.a.prompt().notice, "")
        self.a.go_online()
        self.recovers()

    def test_a_rejected_push_still_pulls(self):
        self.b.ok("save", "The tide turns at six", "--topic", "tide")
        hook = self.remote / "hooks" / "pre-receive"
        hook.parent.mkdir()
        hook.write_text("#!/bin/sh\necho over quota\nexit 1\n")
        hook.chmod(0o755)
        self.save_fails_to_travel("the remote rejected the push (remote: over quota)")
        self.assertIn("tide.md", self.a.files())
        hook.unlink()
        self.recovers()

    def test_no_git(self):
        self.a.env["PATH"] = str(self.root / "empty")
        self.save_fails_to_travel("git is not on PATH")
        error = self.a.cli("sync", "setup", self.url).error
        self.assertEqual(error, "git is not on PATH; install git")
        del self.a.env["PATH"]
        self.recovers()

    def test_a_newer_format_stops_both_ways(self):
        marker = adding("muse-memory.json", '{"format": 2}')
        self.commit_to_remote(marker, adding("global/new.md", "In a form that we do not know"))
        before = self.remote_history()
        self.save_fails_to_travel("a newer muse-memory wrote the remote")
        self.assertEqual((self.remote_history(), self.a.files("global")), (before, {}))

    def test_a_remote_that_was_set_back_gets_again_what_it_lost(self):
        self.a.ok("save", "Cranes rest on Sunday", "--topic", "cranes")
        self.a.ok("save", "The tide turns at six", "--topic", "tide")
        earlier = self.in_remote("rev-parse", BRANCH).strip()
        self.a.ok("save", "The berth is number nine", "--topic", "berth")
        self.a.ok("save", "The tide is low at noon", "--topic", "tide")
        self.a.ok("forget", "cranes")
        self.in_remote("branch", "-f", BRANCH, earlier)
        self.b.ok("save", "Pilots board at the buoy", "--topic", "pilots")
        self.assertTrue(self.a.ok("sync")["rewritten"])
        self.assertIsNotNone(self.a.ok("sync", "status")["rewritten"])
        self.assertIn("the remote was rewritten", self.a.cli("doctor").out)
        self.recovers()
        self.assertEqual(sorted(self.b.files()), ["berth.md", "pilots.md", "tide.md"])
        self.assertIn("low at noon", self.b.read("tide.md"))

    def test_an_emptied_remote_or_a_vanished_folder_forgets_nothing(self):
        self.a.ok("save", "The berth is number nine", "--topic", "berth")
        self.b.ok("sync")
        self.in_remote("branch", "-D", BRANCH)
        self.recovers()
        shutil.rmtree(self.a.folder)
        self.recovers()

    def test_a_damaged_git_directory_or_record_is_made_again(self):
        cache = self.a.state / "sync" / "git"
        self.a.ok("save", "The berth is number nine", "--topic", "berth")
        for pattern in ("objects/??/*", "HEAD", "the record"):
            damaged = list(cache.glob(pattern))
            if pattern == "the record":
                ours = "kind = 'sync' AND key = 'sync'"
                self.assertTrue(self.a.sql(f"SELECT 1 FROM records WHERE {ours}"))
                self.a.sql(f"UPDATE records SET value = 'torn' WHERE {ours}")
            else:
                self.assertTrue(damaged)
            for path in damaged:
                path.unlink()
                path.write_text("torn")
            self.a.write("berth.md", f"{self.a.read('berth.md')}\n- Damage to {pattern}\n")
            self.recovers()
            self.assertIn(pattern, self.b.read("berth.md"))

    def test_the_users_git_settings_and_variables_do_not_get_in_the_way(self):
        self.in_remote("config", "receive.fsckObjects", "true")
        self.in_remote("config", "receive.denyNonFastForwards", "true")
        (self.a.home / ".gitconfig").write_text(
            "[commit]\ngpgSign = true\n[push]\ngpgSign = true\n[core]\nautocrlf = true\n"
            "[transfer]\nfsckObjects = true\n[user]\nuseConfigOnly = true\n"
            "[push]\npushOption = ci.skip\nnegotiate = true\n[core]\nignoreCase = true\n"
        )
        self.a.env["GIT_OBJECT_DIRECTORY"] = str(self.root / "nowhere")
        self.a.write("Berth.md", "The berth is number nine\n")
        self.a.ok("sync")
        (self.a.folder / "Berth.md").rename(self.a.folder / "berth.md")
        self.recovers()


@unittest.skipUnless(hasattr(os, "fork"), "needs fork")
class Kills(Pair, Faults):
    EVERY = 5  # of the writes of a sync

    def test_a_kill_at_any_step_loses_and_repeats_nothing(self):
        a, b = self.a, self.b
        self.project, said, reported = a.project, [], 0
        a.ok("save", "The log starts here", "--topic", "log")
        for step in range(1, 1000, self.EVERY):
            b.ok("save", f"B wrote entry b{step}x", "--topic", "log")
            a.write("log.md", f"{a.read('log.md')}\n- A wrote entry a{step}x\n")
            said += [f"a{step}x", f"b{step}x"]
            with mock.patch.dict(os.environ, a.env):
                status = status_of(self.start(["sync"], prepare=killed_at(step)))
            reported += "cut short" in str(a.ok("sync", "status")["problems"])
            a.ok("sync")
            if status != KILLED:
                break
        self.settle(a, b)
        self.assertEqual((status, list(a.files()), a.problems()), (0, ["log.md"], ""))
        self.assertEqual([mark for mark in said if b.read("log.md").count(mark) != 1], [])
        self.assertGreater(reported, 3)
