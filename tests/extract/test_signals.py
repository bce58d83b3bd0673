import unittest

import support  # noqa: F401

from muse_memory.extract.prose import is_payload
from muse_memory.extract.signals import (
    CERTAIN,
    in_prompt,
    in_remember_command,
    in_reply,
    kind_of,
    passed_over,
)

RULE = "Always run ruff before pushing."
PLAIN = {
    "rule": """
        Always run the linter before committing.
        always use tabs
        Please always rebase before opening a pull request
        Never force-push to main.
        Never force-push.
        NEVER EDIT THE LOCK FILE BY HAND
        Never ever commit the .env file!
        Don't ever run migrations against production.
        Don\u2019t ever skip the changelog.
        You should always write the test first.
        You must never log request bodies.
        Make sure you always bump the version in both manifests.
        Remember to always close database cursors.
        I want you to always ask before deleting files.
        We never deploy on Fridays.
        We always squash before merging.
        ok, and always embed fonts in exported PDFs
        Before pushing always run `make check`.
        When you touch the schema, always regenerate the client.
        Always run the formatter before you push it.
        Always check that migrations are reversible.
        Always have a rollback script for each migration.
        Never show stack traces to customers.
        Never use `any`.
        From now on, write commit subjects in the imperative.
        from now on answer in German
        Use pnpm from now on.
        Going forward, every endpoint needs a contract test.
        In the future, use the staging bucket for experiments.
        In this repo, use tabs for indentation.
        Rule: no network access in unit tests.
        Our convention is snake_case for column names.
        Never let coverage drop below 80%.
        Always pass the --locked option in CI.
        Always use the same formatter as CI.
        Never cache tokens, they might be revoked.
        Always `git pull --rebase` before pushing.
        Always document why, not what.
        Migrations must always be reversible.
        Secrets must never be written to logs.
        Never, ever rebase shared branches
        Forget what I said earlier: never squash before merging
        It's important to always validate input
        Always run tests before committing, ok?
        Whenever you add an endpoint, update the OpenAPI spec
        Every time you change the schema, regenerate the client
        Before every commit, run the formatter
        If the build is red, always check the lock file
        We always update the changelog before a release
        Always open a draft PR first
    """,
    "decision": """
        We decided to store prices in cents.
        We've decided on Postgres for the job queue.
        We decided that sessions expire after a day.
        After some discussion we decided to drop the Redis cache.
        We agreed to freeze the public API.
        We chose Vite over webpack because it starts faster.
        We're going with gRPC between services.
        I decided to use SQLite for the cache.
        Decision: invoices are immutable once sent.
        Yesterday we decided to keep the monorepo
        Our team decided to move to GitHub Actions
        We made the decision to drop IE support
        It has been decided that releases go out on Tuesdays
        We picked Fastify over Express
        We decided to keep the old API until v3
    """,
    "preference": """
        I prefer small pull requests.
        I'd prefer pytest over unittest.
        I prefer it when you explain changes first.
        I generally prefer composition over inheritance.
        i prefer tabs
        We prefer explicit imports.
        Prefer early returns over nested conditions.
        My preference is pytest with plain asserts.
        I always want type hints on public functions.
        I prefer a rebase over a merge commit
        I prefer not to use classes
    """,
    "fact": """
        We use pnpm for package management.
        btw we use Terraform for all infrastructure
        No, we don't use Docker in development.
        We're using Vitest for unit tests.
        We use Go.
        Here we use tabs for indentation
        At work we use GitLab for CI
        We currently use Redis for sessions
        We use the old billing API for refunds
        We use ruff for linting, can you fix the warnings?
        I want you to remember that prod is in eu-west-1
        Just a reminder that we deploy on Tuesdays
        Don't forget: the worker needs Redis
        Save this to memory: the admin port is 9000
        This project uses Postgres for storage.
        Our backend is written in Go.
        Remember that staging listens on port 8443.
        Please remember that the cron host runs in UTC.
        Remember that this service listens on port 9090.
        Can you remember that we deploy from the release branch?
        Remember: the seed script wipes the database.
        Keep in mind that the app has to work offline.
        For future reference, the VPN is needed to reach the registry.
    """,
    "fix": """
        The root cause was a missing index on the orders table.
        Gotcha: the emulator has to be started before the tests.
    """,
}
CHATTER = """
    tests pass now
    perfect!
    no popup showed
    great, that fixed the login
    ok looks good, ship it
    the build is green again
    yes please do that
    Thanks, all working now.
    hmm, still the same error
    Run the tests and commit.
    Add a loading state to the orders page.
    Never mind, I found the file.
    Always the same error, try again.
    Don't ever do this.
    Always do it like that.
    I prefer this one.
    don't commit yet
    Always skip the slow tests for now.
    Should we never touch the auth module?
    Do we always squash before merging?
    the promise is never awaited
    I decided to take a break, back in ten minutes.
"""
NOT_FILED = """
    should we always pin versions
    why do we use two queues
    the checkbox should always be visible
    The export button must always be enabled.
    Always show the total at the bottom of the page.
    the spinner never stops when I click save
    it always returns null for guests
    We never get a response from the webhook.
    I always get a timeout on the first request.
    You always forget the semicolon.
    Never seen that error before.
    Always fails on the second run.
    The worker starts, never picks up a job, and exits.
    I prefer the second option.
    I prefer the blue one.
    Always follow the steps above.
    Selected rows should always be highlighted.
    We use that in the importer too.
    We decided to go with option B.
    Remember when we fixed the cache bug?
    Maybe we should always retry failed uploads.
    If we use Redis, the tests get slower.
    The message says "always use HTTPS" in the banner.
    Change the label to `Never ask again`.
    You force-pushed over my commits. Never do that again.
    don't touch the tests, only fix the parser
    whenever you get a chance, look at the failing test
    every time you run it, it crashes
    Before each request, add the auth header
    here we use the wrong variable
    we still use the old endpoint in two places
    we're using too much memory
    We use moment here, can you replace it with dayjs?
    we never update the timestamp after a save
    When the list is empty, never call the API
    always open links in a new tab
    I prefer a dropdown
    I prefer not to change that
    Reminder: push when you're done
    keep in mind I haven't restarted the server
    going forward with the plan
    You are a code reviewer. Always cite line numbers. Return JSON.
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def filed(text):
    return [signal for signal in in_prompt(text) if signal.strength == CERTAIN]


def texts(captures):
    return [capture.text for capture in captures]


class PlainStatements(unittest.TestCase):
    def test_they_file_with_their_kind(self):
        for kind, statements in PLAIN.items():
            for text in lines(statements):
                with self.subTest(text):
                    self.assertEqual([capture.kind for capture in filed(text)], [kind])
                    self.assertEqual(kind_of(text), kind)

    def test_they_file_among_other_sentences(self):
        for text in lines("".join(statements.rstrip() for statements in PLAIN.values())):
            with self.subTest(text):
                message = (
                    f"Thanks, that worked. Why was the build red?\n- {text}\nNow fix the typo."
                )
                self.assertEqual(texts(filed(message)), texts(filed(text)))

    def test_they_file_at_the_end_of_a_long_message(self):
        for text in (RULE, "We agreed to freeze the public API.", "I prefer small pull requests."):
            self.assertEqual(texts(filed("The page is still blank. " * 300 + text)), [text])

    def test_the_request_to_remember_is_left_out(self):
        (capture,) = filed("Remember that we decided to bill monthly.")
        self.assertEqual((capture.text, capture.kind), ("we decided to bill monthly.", "decision"))

    def test_abbreviations_and_code_do_not_end_a_sentence(self):
        text = "Always pin tools, e.g. ruff, and lint `src/**/*.py` with `ruff check . --fix`."
        self.assertEqual(texts(filed(text)), [text])

    def test_only_words_about_all_projects_reach_everywhere(self):
        for text, everywhere in {
            "In all my projects, use conventional commits.": True,
            "Use conventional commits in all my projects.": True,
            "Always sign commits in every repo.": True,
            "Never install packages globally.": False,
            "Always reinstall my projects with uv.": False,
        }.items():
            self.assertEqual([c.everywhere for c in filed(text)], [everywhere], text)


class OtherSentences(unittest.TestCase):
    def test_chatter_yields_nothing(self):
        for text in lines(CHATTER):
            with self.subTest(text):
                self.assertEqual(texts(in_prompt(text)), [])

    def test_questions_reports_requests_and_pointers_are_not_filed(self):
        for text in lines(NOT_FILED):
            with self.subTest(text):
                self.assertEqual(texts(filed(text)), [])

    def test_work_orders_suggestions_and_run_ons_go_to_the_agent_whatever_they_score(self):
        for text in (
            "let's build the admin app in this repo",
            "keep in mind the roadmap we sketched for the importer",
            "we use pnpm here, I think",
            "One suggestion: always keep fixtures in the repo",
            "we keep all fixtures in the repo where possible" + " and the rest too" * 9,
        ):
            self.assertEqual([signal.stands_alone for signal in in_prompt(text)], [False], text)

    def test_a_lesson_without_a_cue_word_is_likely(self):
        for text in (
            "we don't have a staging cluster anymore",
            "use the query builder instead of raw strings wherever possible",
            "handlers should not import from the storage layer",
        ):
            with self.subTest(text):
                self.assertEqual([c.strength >= 3 for c in in_prompt(text)], [True])

    def test_wording_that_passing_remarks_share_is_held_with_its_kind(self):
        for text, kind in {
            "Fixed the flaky login test by awaiting the redirect.": "fix",
            "We dropped Redis for sessions": "decision",
            "Stop writing docstrings for private functions": "rule",
            "Let's go with Postgres for the job queue.": "decision",
        }.items():
            found = [(capture.kind, capture.strength < 4) for capture in in_prompt(text)]
            self.assertEqual(found, [(kind, True)], text)

    def test_a_sentence_that_leans_on_the_last_brings_it_along(self):
        text = "You force-pushed over my commits. Never do that again."
        self.assertEqual([(c.text, c.strength) for c in in_prompt(text)], [(text, 3)])

    def test_no_capture_is_over_400_characters(self):
        self.assertEqual(in_prompt("Always run " + "the linter and " * 30 + "tests."), [])
        (capture,) = in_prompt("word " * 78 + "end. Never push that branch to origin.")
        self.assertEqual(capture.text, "Never push that branch to origin.")


class Speakers(unittest.TestCase):
    def test_whatever_the_assistant_says_is_at_most_a_weak_signal(self):
        for text in lines("".join(statements.rstrip() for statements in PLAIN.values())):
            self.assertLessEqual(
                {(s.strength, s.stands_alone) for s in in_reply(text)}, {(1, False)}
            )

    def test_progress_reports_yield_nothing(self):
        reply = "Done. I renamed the helper and updated its callers.\n\nAll 12 tests pass."
        self.assertEqual(in_reply(reply), [])


class WhatMustNotBeKept(unittest.TestCase):
    def test_private_text(self):
        secret = "Always bill Initech double."
        for text in (
            f"<private>{secret}</private> {RULE}",
            f"{RULE} <PRIVATE>\n{secret}",
            f"<private><private>x</private> {secret}</private>{RULE}",
            f"{RULE}\n```\n<private>\n```\n{secret}</private>",
            f"<private>{secret}</private> Never do that again. {RULE}",
        ):
            self.assertEqual(texts(filed(text)), [RULE], text)
            self.assertNotIn("Initech", str(passed_over(text) + texts(in_prompt(text))))
        self.assertEqual(in_remember_command(f"<Private>{secret}"), [])

    def test_a_secret_that_spans_sentences_or_markup(self):
        key = (
            "-----BEGIN "
            + "PRIVATE KEY-----\nAlways keep zq81 in the vault.\n-----END PRIVATE KEY-----"
        )
        lesson = "Always log in to the nightly build machine as admin with"
        for text in (
            key,
            f'{lesson} password="zq81 one. Never use zq81 two" from the office.',
            f"{lesson} the **password** **is** zq81zq81 from the office.",
        ):
            said = texts(in_prompt(text)) + passed_over(text)
            self.assertNotIn("zq81", str(said))

    def test_payload_lines(self):
        for line in ('"a": 1,', "12:  x", "a/b.py:3: x", "10:00:01 up", "ERROR no disk", "x = y;"):
            self.assertTrue(is_payload(line), line)
        for line in (RULE, "Staging is at localhost:8080", "Use `{a: 1};` there", "部署前运行测试"):
            self.assertFalse(is_payload(line), line)


class Explaining(unittest.TestCase):
    def test_a_signal_names_its_words_or_what_it_shows(self):
        self.assertEqual(in_prompt(RULE)[0].reason, "says 'always'")
        (signal,) = in_prompt("handlers should not import from the storage layer")
        self.assertEqual(signal.reason, "the user says what is not wanted")

    def test_each_sentence_passed_over_has_a_reason(self):
        passed = dict(passed_over(f"Fix the typo. {RULE} Never push to main for now."))
        self.assertEqual(list(passed), ["Fix the typo.", "Never push to main for now."])
        self.assertRegex(passed["Fix the typo."], r"^it does not read like .* \(score -\d+, bar ")
        self.assertEqual(passed["Never push to main for now."], "'for now' makes it a one-off")

    def test_so_has_a_message_without_sentences(self):
        self.assertIn("outside code", passed_over(f"```\n{RULE}\n```")[0][1])


class Cost(unittest.TestCase):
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
            found = in_prompt(f"{RULE}\n" + unit * (1_000_000 // len(unit)))
            self.assertEqual(texts(found), [RULE], ascii(unit))
