import unittest

import support  # noqa: F401

from muse_memory.capture.contradiction import CLEAR, NONE, POSSIBLE, contradiction
from muse_memory.capture.similarity import Statement, similarity

SAME = """\
Always run ruff before pushing.|Make sure to run ruff before you push any code.
Always run the tests before committing.|Before each commit, run the test suite.
Always use pnpm instead of npm.|Use pnpm, never npm, in this repo.
Never commit to main.|Don't ever commit directly to the main branch.
Indent with two spaces.|Indent with 2 spaces.
Avoid global state.|Never use global state."""
RELATED = {
    CLEAR: """\
Always squash before merging.|Never squash before merging.
Never push to main.|You can push to main.
The dev server runs on port 8080.|The dev server now runs on port 9090.
Always use npm.|Use pnpm instead of npm.
I prefer tabs over spaces.|I prefer spaces over tabs.
Always use tabs for indentation.|Always use spaces for indentation.
We use Postgres for storage.|We switched from Postgres to Dynamo for storage.
Stop the worker before a deploy.|Never stop the worker before a deploy.""",
    POSSIBLE: """\
We use Redis for caching.|We use Memcached for caching.
We use Postgres for storage.|We no longer use Postgres.
Always use npm.|Always use yarn.
Always use npm.|Never use npm in CI.
Worker 1 sends the mail.|Worker 2 sends the mail.
Run the slow integration tests of the billing API before a release.|\
Skip the slow integration tests of the billing API before a release.""",
    NONE: """\
Always run ruff before pushing.|Always run mypy before pushing.
We use port 8080 for the API.|We use port 9090 for the admin.
We use Redis for caching.|We also use Memcached for caching.
Never push to main.|Never push to release.
Always deploy from staging.|Always deploy to staging.
Always run ruff before pushing.|Never push without running ruff.
Never delete a branch.|Never delete code.""",
}


def pairs(table):
    for line in table.split("\n"):
        yield line, *map(Statement, line.split("|"))


class Statements(unittest.TestCase):
    def test_rewording_leaves_a_rule_the_same(self):
        for line, old, new in pairs(SAME):
            with self.subTest(line):
                self.assertEqual((similarity(new, old), contradiction(new, old)), (1, NONE))

    def test_a_changed_negation_number_name_or_order_is_never_a_repeat(self):
        for line, old, new in pairs("\n".join(RELATED.values())):
            with self.subTest(line):
                self.assertEqual((similarity(new, old), similarity(old, new)), (0, 0))

    def test_how_surely_one_takes_back_another(self):
        for level, table in RELATED.items():
            for line, old, new in pairs(table):
                with self.subTest(line):
                    self.assertEqual(contradiction(new, old), level)
