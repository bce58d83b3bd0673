"""`install` at a terminal, and what it then offers."""

import json
import os
import re
import select
import shutil
import unittest
from contextlib import suppress

from recall.test_twins import write_auto_memory
from support.stand_ins import MUSE, calls_to, put_program
from support.teaching import Teaching

NOTE = "The logs go in var."
ANSWER = {"changes": [{"text": NOTE, "kind": "decision", "because": "put the logs in var"}]}


@unittest.skipIf(os.name == "nt", "needs a pseudo-terminal")
class ClosingOffer(Teaching):
    def setUp(self):
        super().setUp()
        self.bin = self.root / "bin"
        put_program(self.bin, "python3")
        put_program(self.bin, "muse", MUSE)
        put_program(self.bin, "claude", f"sys.stdin.read(); print({json.dumps(ANSWER)!r})")
        (self.bin / "git").symlink_to(shutil.which("git"))

    def install(self, *answers):
        """What the terminal shows. Each answer is typed once its question has been asked."""
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        shown, left = b"", list(answers)
        with self.cli_process(
            "install", "--host=muse", env={"PATH": str(self.bin)}, **terminal
        ) as cli:
            os.close(theirs)
            try:
                with suppress(OSError):  # which is how Linux says that it has ended
                    while select.select([ours], [], [], 30)[0] and (more := os.read(ours, 9999)):
                        shown += more
                        if shown.endswith(b"[y/N] "):
                            os.write(ours, left.pop(0).encode())
                self.assertEqual((cli.wait(30), left), (0, []), shown)
            finally:
                cli.kill()
        return re.sub(r"\x1b\[[\d;]*[mK]", "", shown.decode())

    def with_a_past(self):
        self.earlier_session(("put the logs in var", "Done."))
        (self.project / "AGENTS.md").write_text("- Keep it simple.\n")

    def test_with_nothing_to_learn_from_it_asks_nothing(self):
        self.assertIn("run muse-memory reflect in its folder", self.install())

    def test_it_names_what_it_found_and_learns_from_it(self):
        self.with_a_past()
        transcript = next(self.home.glob(".claude/projects/*/*.jsonl"))
        transcript.rename(write_auto_memory(self).with_name(transcript.name))
        shown = self.install("y\n", "y\n", "y\n")
        self.assertRegex(shown, r"1 Claude Code session\s+AGENTS.md\s+Claude Code auto memory")
        self.assertRegex(
            shown, rf"(?s)This sends 1 turn.* to Claude Code.*{NOTE}.*muse-memory undo"
        )
        self.assertEqual(len(self.topics()), 2)
        self.ok(*re.search("To stop following it: muse-memory (.*)", shown)[1].split())

    def test_enter_or_the_end_of_input_at_either_question_sends_nothing(self):
        self.with_a_past()
        for answers in (["\n"], ["\x04"], ["y\n", "\n"]):
            self.assertIn("later, run muse-memory reflect", self.install(*answers))
        self.assertEqual((calls_to(self.bin, "claude"), self.topics()), ([], []))

    def test_with_no_host_that_can_answer_it_says_what_else_to_do(self):
        self.with_a_past()
        (self.bin / "claude").unlink()
        self.assertIn("/memorize all", self.install("y\n"))
