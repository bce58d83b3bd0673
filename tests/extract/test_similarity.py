import unittest

import support  # noqa: F401

from muse_memory.extract.contradiction import CLEAR, NONE, POSSIBLE, contradiction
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
RELATED = {
    CLEAR: """\
Always squash before merging.|Never squash before merging.
Never push to main.|You can push to main.
The dev server runs on port 8080.|The dev server now runs on port 9090.
Always use npm.|Use pnpm instead of npm.
I prefer tabs over spaces.|I prefer spaces over tabs.
Always use tabs for indentation.|Always use spaces for indentation.
We use Postgres for storage.|We switched from Postgres to Dynamo for storage.
We use Postgres for storage.|We no longer use Postgres.
We use Jest for unit tests.|We don't use Jest anymore, we use Vitest.
Always squash before merging.|I changed my mind, never squash before merging.
The dev server runs on port 3000.|Correction: the dev server runs on port 4000.
The default branch is master.|The default branch is now main.
We decided to use Redis for sessions.|We decided against Redis for sessions.
Stop the worker before a deploy.|Never stop the worker before a deploy.""",
    POSSIBLE: """\
We use Redis for caching.|We use Memcached for caching.
We use Postgres and Redis.|We no longer use Postgres.
We use Jest in the old package.|Use Vitest instead of Jest.
We use Jest.|We no longer use Jest for snapshots.
Always run `make lint` before committing.|Always run `just lint` before committing.
Always ask Dana before changing the schema.|Always ask Priya before changing the schema.
We decided to deploy on Tuesdays.|We decided to deploy on Thursdays.
The billing service on node 3 is flaky.|The billing service on node 4 is flaky.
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
We use Docker.|We use React.
Never deploy on Fridays.|Never deploy on Mondays.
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
