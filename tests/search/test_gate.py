from support import Sandbox

ZONES = "Store timestamps in UTC; the browser converts them to the local time zone."
ASKED = "which time zone are timestamps stored in?"
PLAN = f"# Plan\n\n## Context\n\n{ZONES}\n\n## Steps\n\n1. Add the column\n2. Backfill it"
LOG = "\n".join(f"10:0{n % 10}:07 INFO timestamps stored in UTC time zone" for n in range(30))


class Prompting(Sandbox):
    def told(self, prompt):
        self.asked = getattr(self, "asked", 0) + 1
        return self.hook("UserPromptSubmit", f"session-{self.asked}", prompt=prompt).files

    def assert_told(self, files, *prompts):
        for prompt in prompts:
            with self.subTest(prompt[:60]):
                self.assertEqual(self.told(prompt), files)


class ASmallStore(Prompting):
    def test_everyday_words_and_numbers_are_no_match(self):
        self.write("cache.md", "The cache size must stay under 2 GB, or builds get evicted")
        self.assert_told([], "the logo must stay on the left", "2", "do 2", "it must stay under 2")
        self.assert_told(["cache.md"], "why was my build evicted?", "raise the cache size")

    def test_common_programming_words_are_no_match(self):
        self.write("a.md", "Snapshots of the test database are rebuilt by a script on each branch")
        self.assert_told([], "run the tests", "write a script to test the coupon form")
        self.assert_told(["a.md"], "the database snapshot is stale")

    def test_a_poor_match_is_not_said_to_have_lost_to_a_better_one(self):
        self.write("best.md", "The staging database password rotates every Monday")
        self.write("poor.md", "Lunch is cancelled when the staging of the school play runs late")
        hits = self.ok("recall", "when does the staging database password rotate", "--explain")
        self.assertEqual([hit["file"] for hit in hits], ["best.md", "poor.md"])
        self.assertIn("too little in common", hits[1]["why"])

    def test_a_routine_order_is_about_no_topic(self):
        self.write("a.md", "Commits are squashed by the merge bot after a push")
        self.assert_told([], "commit and push", "yes, apply the fix", "merge it")
        self.assert_told(["a.md"], "who squashed my commits?")

    def test_a_long_note_does_not_match_by_everyday_words(self):
        self.write("a.md", "Kiln firing must keep going a long time, maybe a whole week. " * 9)
        self.assert_told([], "keep going, it must take a long time, maybe a whole week")

    def test_each_bullet_has_a_subject_of_its_own(self):
        bullets = ["- Staging listens on 8443", "- Roll back by tag"]
        for lines in (bullets[:1], bullets, bullets[::-1]):
            self.write("deploy.md", "\n".join(["# Deploy\n", *lines]))
            self.assert_told(["deploy.md"], "which port is staging on?")
        self.assert_told([], "8443", "order 8443 was refunded twice")
        self.assert_told([], "tag the photo with its author")


class TheUsersOwnWords(Prompting):
    def setUp(self):
        super().setUp()
        self.write("zones.md", ZONES)

    def test_what_is_pasted_or_wrapped_counts_for_nothing_but_words_beside_it_do(self):
        for pasted in (
            f"<system_instruction>\n{ZONES}\n</system_instruction>",
            f"<system-reminder>Error: {ZONES}</system-reminder>",
            f"```python\n# {ZONES}\nnow = clock()\n```",
            f"<logs>\n{LOG}\n</logs>",
            PLAN,
            LOG,
        ):
            self.assert_told([], pasted, f"{pasted}\n\ngo ahead", f"Have a look:\n{pasted}")
            self.assert_told(["zones.md"], f"{pasted}\n\n{ASKED}", f"{ASKED}\n{pasted}")

    def test_a_short_pasted_error_counts(self):
        error = "ValueError: timestamps must be UTC, not a local time zone"
        self.assert_told(["zones.md"], error, f"why?\n```\n{error}\n```", f"```{error}```")

    def test_a_tag_that_is_never_closed_hides_nothing(self):
        self.assert_told(["zones.md"], f"<time> {ASKED}")

    def test_a_search_on_request_reads_all_of_its_query(self):
        self.assertEqual([hit["file"] for hit in self.ok("recall", LOG)], ["zones.md"])
