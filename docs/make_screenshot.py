"""Redraw docs/web.png from invented topics, in a scratch home.

Needs what the browser tests need. Reduce the result to 128 colours before you commit it.
"""

import sys
import time
from pathlib import Path

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from support.browser import InBrowser  # noqa: E402

DEPLOY = """Every merge to `main` is built once, and the same image goes to staging and then to production.

## Steps

1. Run `make migrate` first. See [[database-migrations|how migrations work]].
2. Run `make deploy ENV=staging`, and wait for the smoke tests.
3. Check the [[payment-webhooks|payment webhooks]], which fail **silently** on a stale secret.

| Environment | Region | Deploys on |
|---|---|---|
| staging | eu-west | every merge |
| production | eu-west, us-east | a signed tag |
"""
# scope, file, days since it changed, frontmatter, body
TOPICS = (
    (
        "project-personal",
        "ops/deploying.md",
        0.1,
        "title: Deploying to staging\nkind: note\ntags: [deploy, staging]\npinned: true\n"
        'guard: ["first: make migrate before make deploy"]\n'
        "description: What to run, and in which order, to get a change onto staging",
        DEPLOY,
    ),
    (
        "project-personal",
        "ruff.md",
        1,
        "title: Lint before pushing\nkind: rule\nsource: prompt",
        "Always run ruff and the unit tests before pushing.",
    ),
    (
        "project-shared",
        "prices.md",
        3,
        "title: Prices are stored in cents\nkind: decision",
        "Floats lost a cent on split refunds, so every amount is an integer.",
    ),
    (
        "project-personal",
        "payment-webhooks.md",
        6,
        "title: Payment webhooks\nkind: gotcha\nanchors: [billing/hooks.py]",
        "The handler in `billing/hooks.py` must answer within 5 seconds. Amounts follow [[prices]].",
    ),
    (
        "global",
        "tone.md",
        12,
        "title: Short commit messages\nkind: preference\nsource: prompt",
        "I prefer an imperative subject, and a body that says why.",
    ),
    (
        "project-personal",
        "database-migrations.md",
        20,
        "title: Database migrations\nkind: fact",
        "Migrations run before the new code, so they only add columns. See [[deploying]].",
    ),
    (
        "project-personal",
        "flaky-checkout.md",
        75,
        "title: The flaky checkout test\nkind: fix\nsource: reply",
        "It failed at midnight UTC. Freeze the clock before [[deploying]].",
    ),
)


class Screenshot(InBrowser):
    def repository(self, name):
        return super().repository("bookshop" if name == "project" else name)

    def furnish(self):
        for scope, name, days, fields, body in TOPICS:
            when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - days * 86_400))
            self.write(name, f"---\n{fields}\ncreated: {when}\n---\n{body}\n", scope)
        self.ok("recall", "deploying to staging", "--top-k", "1")
        self.hold("Always set TZ=UTC when running the tests.")
        self.hold("Never edit the generated client.")

    def draw(self):
        self.furnish()
        self.page.set_viewport_size({"width": 1280, "height": 920})
        self.read("ops/deploying.md")
        self.page.screenshot(path=DOCS / "web.png")


if __name__ == "__main__":
    Screenshot.setUpClass()
    Screenshot("draw").debug()
