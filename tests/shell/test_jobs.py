import unittest

import support  # noqa: F401

from muse_memory.shell.jobs import drastic_part, is_same_work


class Jobs(unittest.TestCase):
    def test_overriding_a_safeguard_is_drastic_in_a_command_or_a_note(self):
        for text in (
            *("git push --force", "git push -f origin main", "git push origin +main", "sudo make"),
            *("git branch -D old", "git commit -n -m x", "HUSKY=0 git commit", "rm -rf .git"),
            *("git -c core.hooksPath=/dev/null commit", "Force-push when the push is rejected."),
        ):
            self.assertTrue(drastic_part(text), text)

    def test_naming_a_file_or_following_a_log_is_not(self):
        for text in (
            "make -f ci.mk",
            "tail -f log",
            "git push",
            "git branch -d old",
            "cmake -D X=1",
        ):
            self.assertFalse(drastic_part(text), text)

    def test_the_same_work_may_be_done_another_way(self):
        self.assertTrue(is_same_work("pytest -x tests", "uv run pytest tests | tail"))
        self.assertFalse(is_same_work("pytest tests", "git commit -m tests"))
