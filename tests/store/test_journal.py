"""Real processes that race, are killed, or run out of disk."""

import os
import random
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count

from support import ROOT
from support.faults import KILLED, Faults, full_from, killed_at, limit_file_size, status_of

APPEND = ("save", "The proxy is Envoy", "--topic", "deploy")
SUPERSEDE = ("save", "Staging listens on 9443", "--topic", "ports", "--supersedes", "deploy")
PURGE = ("forget", "deploy", "--purge")
COMMANDS = (APPEND, SUPERSEDE, PURGE, ("rename", "deploy", "ops/ship"), ("undo",))


class ManyWriters(Faults):
    def test_eight_writers_lose_none_of_200_saves(self):
        facts = [[f"Writer {writer} knows fact {n}" for n in range(25)] for writer in range(8)]
        # The store is new, and half of them add to one topic.
        writers = [
            self.start(*(("save", fact, "--topic", "all" * (number % 2)) for fact in own))
            for number, own in enumerate(facts)
        ]
        self.assertEqual([status_of(writer) for writer in writers], [0] * 8)
        lines = b"".join(self.topic_files().values()).decode().splitlines()
        saved = [line[2:] for line in lines if line.startswith("- Writer")]
        self.assertCountEqual(saved, [fact for own in facts for fact in own])
        self.assertEqual((len(self.topics()), len(self.ok("log", "--limit", 999))), (101, 200))
        self.assertEqual(self.errors_logged(), "")

    def test_killed_and_parallel_sessions_lose_nothing_that_was_acknowledged(self):
        command = [sys.executable, "-B", str(ROOT / "benchmarks" / "durability.py"), "5", "1"]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout.count("lost: 0;")), (0, 2), done)


class Interrupted(Faults):
    def setUp(self):
        super().setUp()
        self.ok("save", "Staging listens on 8443", "--topic", "deploy")
        self.ok("save", "Releases go out on Tuesdays", "--topic", "deploy")
        self.put_back, self.old = self.keep(), self.recovered()

    def outcome_of(self, command):
        self.put_back()
        self.assertEqual(status_of(self.start(command)), 0)
        return self.recovered()

    def is_new(self, new):
        """Asserts that the store is in the old state or the new, and says which."""
        for path, data in self.topic_files().items():  # a reader may come before any writer
            self.assertIn(data, (self.old[0].get(path), new[0].get(path)), path)
        state = self.recovered()
        self.assertIn(state, (self.old, new))
        return state == new

    def test_a_kill_at_each_step_leaves_the_old_state_and_then_the_new(self):
        for command in (SUPERSEDE, PURGE):
            new, seen = self.outcome_of(command), []
            for step in count(1):
                self.put_back()
                if status_of(self.start(command, prepare=killed_at(step))) != KILLED:
                    break
                seen.append(self.is_new(new))
                if command == PURGE and seen[-1]:
                    left = [p for p in self.files_holding("Tuesdays") if self.home in p.parents]
                    self.assertEqual(left, [], step)
            self.assertEqual((seen[0], seen[-1], seen), (False, True, sorted(seen)))

    def test_a_kill_at_each_step_of_recovery_is_recovered_from(self):
        new = self.outcome_of(SUPERSEDE)
        self.stop_once_committed()
        put_back = self.keep()
        for step in count(1):
            put_back()
            status = status_of(self.start(("pin", "missing"), prepare=killed_at(step)))
            self.assertTrue(self.is_new(new))
            if status != KILLED:
                break
        self.assertGreater(step, 5)

    def test_200_kills_at_random_moments_leave_the_old_state_or_the_new(self):
        chance, seen = random.Random(5), []
        outcomes = {command: self.outcome_of(command) for command in COMMANDS}
        longest = 0.02
        while len(seen) < 200:
            command = COMMANDS[len(seen) % len(COMMANDS)]
            self.put_back()
            process = self.start(command)
            time.sleep(chance.random() * longest)
            os.kill(process, signal.SIGKILL)
            was_killed = status_of(process) == KILLED
            longest *= 1.03 if was_killed else 0.8  # follows the speed of the machine
            is_new = self.is_new(outcomes[command])
            seen += [is_new] * was_killed
        self.assertEqual(set(seen), {False, True})

    def test_a_disk_that_fills_at_any_step_changes_all_or_nothing_and_says_which(self):
        new, statuses = self.outcome_of(SUPERSEDE), []
        while statuses[-12:] != [0] * 12:
            self.put_back()
            statuses.append(status_of(self.start(SUPERSEDE, prepare=full_from(len(statuses) + 1))))
            self.assertEqual(statuses[-1], 0 if self.is_new(new) else 1, len(statuses))
        self.assertEqual(statuses[0], 1)

    def test_a_write_that_is_cut_short_changes_nothing(self):
        for size in (1, 100, 1000):
            long = ("save", "Word " * 400, "--topic", "deploy")
            self.assertEqual(status_of(self.start(long, prepare=partial(limit_file_size, size))), 1)
            self.assertEqual(self.recovered(), self.old)

    def stop_once_committed(self):
        step = 0
        while not (step and (self.state / "staging" / "journal.json").exists()):
            step += 1
            self.put_back()
            self.assertEqual(status_of(self.start(SUPERSEDE, prepare=killed_at(step))), KILLED)
        return step

    def test_an_edit_made_after_a_kill_is_kept_and_the_rest_is_all_or_nothing(self):
        path, new = self.folder() / "deploy.md", self.outcome_of(SUPERSEDE)
        edit = {str(path.relative_to(self.root)): b"Edited\n"}
        states = [({**topics, **edit}, *rest) for topics, *rest in (self.old, new)]
        first, seen = self.stop_once_committed(), set()
        for step in range(first, first + 8):
            self.put_back()
            status_of(self.start(SUPERSEDE, prepare=killed_at(step)))
            path.write_bytes(b"Edited\n")
            seen.add(states.index(self.recovered()))
        self.assertEqual(seen, {0, 1})

    def test_damage_to_what_a_killed_writer_staged_loses_no_text(self):
        new = self.outcome_of(SUPERSEDE)
        self.stop_once_committed()
        put_back = self.keep()
        for path in sorted((self.state / "staging").iterdir()):
            put_back()
            path.write_bytes(path.read_bytes()[:40])
            self.assertIn(self.recovered()[0], (self.old[0], new[0]), path.name)
            self.ok(*APPEND)
