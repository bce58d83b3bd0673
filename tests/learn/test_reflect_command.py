"""Reflecting through a program, at the user's command or in the background."""

import json
import os
import shlex
import sys
import time
from unittest import mock

from support import ROOT
from support.teaching import Teaching, in_turn

from muse_memory.learn.reflection import program

# Stands in for a model: it keeps the last thing that the user said about each subject.
MODEL = """
import json, re, sys
brief = sys.stdin.read()
changes = []
for subject, value in re.findall(r"User.*: put the (\\w+) in (\\w+)", brief):
    old = re.search(rf"(?m)^(\\S+) \\(user\\): The {subject} ", brief)
    change = {"text": f"The {subject} go in {value}.", "because": f"put the {subject} in {value}"}
    changes.append({**change, "topic": old[1]} if old else {**change, "kind": "decision"})
for name in re.findall(r"(rule/\\d+): .*reviewed", brief):
    changes.append({"topic": name, "guard": ["run: git commit on main"]})
print('Let me think {about it}.\\n```json', json.dumps({"changes": changes}), '```\\nDone.', sep='\\n')
"""
FILLER = [(f"Rework part {n}. " + "Take care. " * 40, "Reworked it. " * 30) for n in range(25)]


class WithAProgram(Teaching):
    def program(self, code=MODEL):
        path = self.root / "model.py"
        path.write_text(code)
        return shlex.join([sys.executable, str(path)])

    def reflect(self, code=MODEL):
        return self.cli("reflect", "--with", self.program(code), "--yes")


class AtTheUsersCommand(WithAProgram):
    def setUp(self):
        super().setUp()
        self.earlier_session(("put the logs in tmp", "Done."), *FILLER, days_ago=60)
        self.earlier_session(("put the logs in var", "Done."), ("put the docs in site", "Done."))

    def test_it_learns_from_old_sessions_the_newest_winning_and_one_undo_takes_all_back(self):
        (self.project / "AGENTS.md").write_text("- Changes land only once they are reviewed.\n")
        result = self.reflect()
        self.assertRegex(result.err, r"sends 28 turns, 1 rule to python.*about [\d,]+ characters")
        self.assertIn("- Guard: run: git commit on main\n2 notes", result.out)
        self.assertIn("The logs go in var.", self.filed())
        self.assertGreater(self.ok("status")["spent"]["requests"], 2)
        self.ok("undo")
        self.assertEqual((self.topics(), self.ok("guards")["guards"]), ([], []))

    def test_it_sends_nothing_until_the_user_agrees(self):
        for answer, status, notes in (("", 1, 0), ("n\n", 1, 0), ("y\n", 0, 2)):
            result = self.cli("reflect", "--with", self.program(), stdin=answer)
            self.assertEqual((result.status, len(self.topics())), (status, notes))
        self.assertIn("Nothing is waiting", self.reflect().out + self.reflect().out)

    def test_a_run_that_breaks_off_is_resumed_and_still_has_one_undo(self):
        first = self.reflect(
            MODEL + "if 'in tmp' not in brief or 'The logs go' in brief: sys.exit(3)"
        )
        self.assertIn("ended with status 3", first.out)
        self.assertEqual(self.filed(), ["The logs go in tmp."])
        self.assertEqual(self.reflect().status, 0)
        self.assertEqual(len(self.topics()), 2)
        self.ok("undo")
        self.assertEqual(self.topics(), [])

    @in_turn(
        ("import time; time.sleep(60)", "gave no answer in 0.3 seconds"),
        ("import sys; sys.exit('not logged in')", "not logged in"),
        ("print('I cannot help with that')", "gave no JSON"),
        ("import time; print('y' * 40_000_000); time.sleep(5)", "printed more than 32 MB"),
    )
    def test_a_program_that_does_not_answer_is_named_in_status_and_loses_no_turn(self, code, said):
        with mock.patch.object(program, "SECONDS", 0.3 if "sleep(60)" in code else 60):
            self.assertEqual(self.reflect(code).status, 1)
        self.assertIn(said, self.cli("status").out)
        self.reflect()
        self.assertEqual(len(self.topics()), 2)

    @in_turn(("SIGTERM",), ("SIGHUP",))
    def test_a_kill_or_a_closed_terminal_ends_the_program_too(self, name):
        mark = self.root / name
        code = f"""import os, pathlib, signal, time
pathlib.Path({str(mark)!r}).write_text(str(os.getpid()))
os.kill(os.getppid(), signal.{name})
time.sleep(5)"""
        process = self.cli_process("reflect", "--with", self.program(code), "--yes")
        self.assertIn(b"it was interrupted", process.communicate(timeout=30)[0])
        self.assertRaises(ProcessLookupError, os.kill, int(mark.read_text()), 0)

    def test_an_old_turn_does_not_replace_what_was_said_since(self):
        self.ok("save", "The logs go in the journal.", "--kind", "decision")
        self.reflect()
        self.assertIn("The logs go in the journal.", self.filed())

    def test_a_host_that_it_starts_runs_none_of_our_hooks(self):
        payload = {"session_id": "inner", "cwd": str(self.project), "prompt": "Always use zebras"}
        hook = [sys.executable, "-I", "-S", str(ROOT / "hooks" / "user_prompt_submit.py")]
        self.reflect(
            f"import subprocess\nsubprocess.run({hook}, input={json.dumps(payload).encode()})"
            + MODEL
        )
        self.assertEqual([p for p in self.files_holding("zebras") if p.name != "model.py"], [])

    def test_the_agent_cannot_run_it(self):
        with mock.patch.dict("os.environ", CLAUDECODE="1"):
            self.assertIn("only the user", self.reflect().err)

    def test_memorize_all_does_the_same_inside_the_agent(self):
        self.says("/memorize")
        self.assertNotIn("put the logs", self.brief())
        self.says("/memorize all")
        self.assertIn("put the logs in tmp", self.brief())
        self.assertTrue(self.is_approved(tool="memory_reflect"))
        self.assertIn("More waits", self.reflects())


class InTheBackground(WithAProgram):
    def after_a_run(self, is_done):
        give_up = time.monotonic() + 30
        while not is_done():
            self.assertLess(time.monotonic(), give_up)
            time.sleep(0.1)

    def test_no_conversation_is_asked_and_the_daily_limit_holds(self):
        self.earlier_session(("put the docs in site", "Done."))
        self.ok("backfill")
        self.configure(reflect_command=self.program(), reflect_daily_limit=1)
        self.assertFalse(self.teaches("put the logs in var, I told you before").asks_to_reflect)
        self.after_a_run(lambda: "The logs go in var" in self.says("/memories", "two").notice)
        self.assertEqual(self.filed(), ["The logs go in var."])
        self.teaches("put the keys in vault, I told you before")
        self.after_a_run(
            lambda: self.cli("reflect", "--background") and "daily_limit" in self.cli("status").out
        )
        self.assertIn("1 of them in the background", self.cli("status").out)

    def test_a_repository_cannot_set_the_command(self):
        (self.project / ".muse").mkdir()
        (self.project / ".muse" / "memory.json").write_text(json.dumps({"reflect_command": "true"}))
        self.assertTrue(self.teaches("put the logs in var, I told you before").asks_to_reflect)
