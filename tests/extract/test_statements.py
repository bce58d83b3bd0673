import unittest

import support  # noqa: F401

from muse_memory.extract.prose import is_payload
from muse_memory.extract.statements import kind_of, says_everywhere, shows_correction, stated_in
from muse_memory.sessions.record import lines_of

RULE = "Always run ruff before pushing."
PLAIN = {
    "rule": """
        Always run ruff before pushing
        always use tabs
        Please always rebase before opening a pull request
        Never force-push.
        NEVER EDIT THE LOCK FILE BY HAND
        Never ever commit the .env file!
        Don\u2019t ever skip the changelog.
        You must never log request bodies.
        Never use `any`.
        Never let coverage drop below 80%.
        Always pin tools, e.g. ruff, and lint `src/**/*.py` with `ruff check . --fix`.
        In all my projects, never force-push
        From now on, write commit subjects in the imperative.
        Use pnpm from now on.
        In the future, use the staging bucket for experiments.
    """,
    "decision": """
        We decided to store prices in cents
        We've decided on Postgres for the job queue.
        Decision: invoices are immutable once sent.
    """,
    "preference": """
        I prefer small pull requests.
        I always want type hints on public functions.
    """,
    "fact": """
        We use pnpm for package management
        No, we don't use Docker in development.
        This project uses Postgres for storage.
        Remember that staging listens on port 8443.
    """,
}
NOTHING = """
    tests pass now
    perfect!
    Never mind, I found the file.
    Always the same error, try again.
    Always fails on the second run.
    Never seen that error before.
    Always show the total at the bottom of the page.
    never do that again
    yes, do that from now on
    I prefer this one.
    I prefer the second option.
    don't commit yet
    Always skip the slow tests for now.
    Should we never touch the auth module?
    the promise is never awaited
    the checkbox should always be visible
    we never update the timestamp after a save
    We decided to go with option B.
    Maybe we should always retry failed uploads.
    The message says "always use HTTPS" in the banner.
    Put this in the bot's prompt: from now on answer in metres
    make it easier to sync with upstream in future
    going forward with the plan
    You are a code reviewer. From now on cite line numbers.
"""


def cases(text):
    return [line.strip() for line in text.strip().splitlines()]


def stated(text):
    return [(each.text, each.is_certain) for each in stated_in(lines_of(text))]


class Statements(unittest.TestCase):
    def test_a_prompt_that_is_only_a_statement_is_certain_and_has_its_kind(self):
        for kind, statements in PLAIN.items():
            for text in cases(statements):
                with self.subTest(text):
                    (found,) = stated_in(lines_of(text))
                    self.assertEqual((found.kind, found.is_certain), (kind, True))
                    self.assertEqual(kind_of(text), kind)

    def test_questions_reports_requests_and_pointers_are_none(self):
        for text in cases(NOTHING):
            with self.subTest(text):
                self.assertEqual(stated(text), [])

    def test_beside_a_task_only_one_that_says_it_will_last_is_certain(self):
        self.assertEqual(stated(f"Fix the typo. {RULE}"), [(RULE, False)])
        self.assertEqual(stated(f"{RULE}\n```\nx = 1\n```"), [(RULE, False)])
        lasting = "From now on, sign every tag."
        self.assertEqual(stated(f"Fix the typo. {lasting}"), [(lasting, True)])

    def test_a_plans_rules_end_with_its_job(self):
        self.assertEqual(stated("The page is blank. " * 80 + "From now on, sign every tag."), [])
        self.assertEqual(stated(f"# Plan\n## One\n## Two\n{RULE}"), [])

    def test_the_request_to_remember_is_left_out(self):
        self.assertEqual(stated("Remember that we bill monthly."), [("we bill monthly.", True)])

    def test_only_words_about_all_projects_reach_everywhere(self):
        self.assertTrue(says_everywhere("Always sign commits in every repo."))
        self.assertFalse(says_everywhere("Always reinstall my projects with uv."))

    def test_a_rule_in_another_language_is_known_as_one_when_it_is_saved(self):
        for text in ("Immer vor dem Push testen", "コミットの前に必ずテストする"):
            self.assertEqual(kind_of(text), "rule")

    def test_a_correction_is_a_sign(self):
        self.assertTrue(shows_correction(lines_of("I told you already, pnpm not npm!")))
        self.assertFalse(shows_correction(lines_of("> I told you already\nSummarise that mail")))


class WhatIsNotTheUsersWord(unittest.TestCase):
    def test_private_text(self):
        secret = "Always bill Initech double."
        for text in (
            f"<private>{secret}</private> {RULE}",
            f"{RULE} <PRIVATE>\n{secret}",
            f"<private><private>x</private> {secret}</private>{RULE}",
        ):
            self.assertEqual(lines_of(text), [RULE], text)

    def test_a_secret_that_spans_sentences(self):
        key = (
            "-----BEGIN "
            + "PRIVATE KEY-----\nAlways keep zq81 in the vault.\n-----END PRIVATE KEY-----"
        )
        for text in (key, 'Log in with password="zq81 one. Never use zq81 two" from the office.'):
            self.assertNotIn("zq81", str(lines_of(text)))

    def test_payload_lines(self):
        for line in ('"a": 1,', "12:  x", "a/b.py:3: x", "10:00:01 up", "ERROR no disk", "x = y;"):
            self.assertTrue(is_payload(line), line)
        for line in (RULE, "Staging is at localhost:8080", "Use `{a: 1};` there", "部署前运行测试"):
            self.assertFalse(is_payload(line), line)

    def test_huge_and_odd_input_is_survived(self):
        for unit in (
            "a",
            "<",
            "<tag>",
            "<private>",
            "`. ",
            "e.g. ",
            "always ",
            ", ",
            "\ud800 ",
            "\0",
        ):
            lines = lines_of(f"{RULE}\n" + unit * (1_000_000 // len(unit)))
            self.assertEqual(lines[0], RULE, ascii(unit))
            self.assertLessEqual(len(stated_in(lines)), 1)
