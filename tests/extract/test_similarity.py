import unittest

import support  # noqa: F401

from muse_memory.extract.contradiction import negates
from muse_memory.extract.similarity import Statement, similarity

SAME = """\
Always run ruff before pushing.|Make sure to run ruff before you push any code.
Always run the tests before committing.|Before each commit, run the test suite.
Always use pnpm instead of npm.|Use pnpm, never npm, in this repo.
Never commit to main.|Don't ever commit directly to the main branch.
Indent with two spaces.|Indent with 2 spaces.
Always run the tests before pushing.|Like I said, always run the tests before pushing.
Never commit directly to main.|I told you to never commit straight to main!
Always run `make lint` first.|Always run make lint first.
Avoid global state.|Never use global state."""
NEGATED = """\
Always squash before merging.|Never squash before merging.
Never push to main.|You can push to main.
Always use npm.|Use pnpm instead of npm.
Always squash before merging.|I changed my mind, never squash before merging.
We decided to use Redis for sessions.|We decided against Redis for sessions.
Stop the worker before a deploy.|Never stop the worker before a deploy."""
# Whether these can both hold is for a model to say.
DIFFERENT = """\
The dev server runs on port 8080.|The dev server now runs on port 9090.
I prefer tabs over spaces.|I prefer spaces over tabs.
We use Redis for caching.|We use Memcached for caching.
We use Postgres and Redis.|We no longer use Postgres.
We use Jest.|We no longer use Jest for snapshots.
Always run `make lint` before committing.|Always run `just lint` before committing.
Always use npm.|Never use npm in CI.
Always retry on HTTP 429.|Always retry on HTTP 503.
Always deploy to Oslo.|Always deploy to Lima.
Never push to main.|Never push to release.
Always deploy from staging.|Always deploy to staging.
Always run ruff before pushing.|Never push without running ruff.
Never delete a branch.|Never delete code."""


def pairs(table):
    for line in table.split("\n"):
        yield line, *map(Statement, line.split("|"))


class Statements(unittest.TestCase):
    def test_rewording_leaves_a_rule_the_same(self):
        for line, old, new in pairs(SAME):
            with self.subTest(line):
                self.assertEqual((similarity(new, old), negates(new, old)), (1, False))

    def test_a_changed_negation_number_name_or_order_is_never_a_repeat(self):
        for line, old, new in pairs(f"{NEGATED}\n{DIFFERENT}"):
            with self.subTest(line):
                self.assertEqual((similarity(new, old), similarity(old, new)), (0, 0))

    def test_only_a_plain_negation_takes_a_statement_back(self):
        for table in (NEGATED, DIFFERENT):
            for line, old, new in pairs(table):
                with self.subTest(line):
                    self.assertEqual(negates(new, old), table is NEGATED)
