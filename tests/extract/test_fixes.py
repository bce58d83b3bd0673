"""The lesson that a turn's commands leave no doubt about."""

import unittest

import support  # noqa: F401

from muse_memory.extract.failures import failure_in
from muse_memory.extract.fixes import evident_fix, fixes_by
from muse_memory.extract.turn import Step, Turn

NO_MODULE = "Error: Cannot find module 'left-pad'"


def failed(command, output):
    return Step(**vars(failure_in(command, output, failed=True)))


def lessons(failure, *commands):
    """Each lesson's text and certainty, once the last of these commands has passed."""
    turn = Turn()
    for step in (failure, *(Step(command=command) for command in commands[:-1])):
        turn.add(step)
    return [(fix.text, fix.certain) for fix in fixes_by(turn, Step(command=commands[-1]))]


class Fixes(unittest.TestCase):
    def test_an_install_that_provides_what_was_missing_is_certain(self):
        [(text, certain)] = lessons(failed("npm test", NO_MODULE), "npm install", "npm test")
        self.assertTrue(text.startswith("Run `npm install` before `npm test`, which failed"), text)
        self.assertTrue(certain)

    def test_a_build_or_a_second_repair_leaves_doubt(self):
        for steps in (["npm run build"], ["npm install", "rm -r .cache"]):
            [(_, certain)] = lessons(failed("npm test", NO_MODULE), *steps, "npm test")
            self.assertFalse(certain, steps)

    def test_installing_one_package_is_for_the_agent_to_word(self):
        found = lessons(failed("npm test", NO_MODULE), "npm install left-pad", "npm test")
        self.assertEqual(found, [("", False)])

    def test_a_plain_retry_teaches_nothing(self):
        self.assertEqual(lessons(failed("npm test", NO_MODULE), "ls", "npm test"), [])

    def test_a_command_that_works_only_from_the_root_says_so(self):
        failure = failed("npm run lint", 'npm error Missing script: "lint"')
        [(text, certain)] = lessons(failure, "cd . && npm run lint")
        self.assertIn("Run `npm run lint` from the project's root", text)
        self.assertTrue(certain)

    def test_an_unknown_option_that_is_dropped_is_certain(self):
        failure = failed("pytest --fast tests", "pytest: error: unrecognized argument --fast")
        [(text, certain)] = lessons(failure, "pytest tests")
        self.assertTrue(text.startswith("Use `pytest tests`, not `pytest --fast tests`"), text)
        self.assertTrue(certain)

    def test_some_errors_say_themselves_what_to_do(self):
        for command, output, lesson in (
            ("ls src/*.spec.ts", "zsh: no matches found: src/*.spec.ts", "Quote globs in zsh"),
            ("grep -P x a.txt", "grep: invalid option -- P", "Do without `grep -P`"),
        ):
            self.assertIn(lesson, evident_fix(failed(command, output)))
        self.assertEqual(evident_fix(failed("npm test", NO_MODULE)), "")
