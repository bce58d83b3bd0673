import time
from unittest import mock

from support.hosts import row
from support.teaching import Teaching

SQUASH, NO_SQUASH = "Always squash before merging.", "Never squash before merging."
REDIS, MEMCACHED = "We use Redis for caching.", "We use Memcached for caching."
RULE = "Always run ruff before pushing."


class Reversals(Teaching):
    def test_the_later_word_wins_and_the_earlier_is_archived_and_linked(self):
        self.turn(SQUASH)
        self.turn(NO_SQUASH, session="two")
        self.assertEqual((self.filed(), self.filed("--archived")), ([NO_SQUASH], [SQUASH]))
        (new,), (old,) = (list(self.folder().glob(p)) for p in ("[a-z]*.md", ".archive/*.md"))
        self.assertIn(f"superseded_by: {new.name}", old.read_text("utf-8"))
        self.assertIn(f"supersedes: {old.name}", new.read_text("utf-8"))
        self.ok("undo")
        self.assertEqual(self.filed(), [SQUASH])

    def test_a_prompt_is_not_told_what_it_takes_back(self):
        self.turn("We decided to serve the tide tables on port 8080.")
        said = self.turn("We decided to serve the tide tables on port 9090.", session="two")
        self.assertEqual(said.context, "")
        said = self.turn("We decided to serve the tide tables on port 9090.", session="three")
        self.assertIn("port 9090", said.context)

    def test_the_user_may_change_their_mind_twice(self):
        for port in (8080, 9090, 8080):
            self.turn(f"We decided to serve on port {port}.")
        self.assertEqual((self.filed(), self.queued()), (["We decided to serve on port 8080."], []))

    def test_neither_the_assistant_nor_an_old_transcript_overrules_the_user(self):
        self.turn(f"{NO_SQUASH} We decided to serve on port 8080.")
        before = self.filed()
        self.transcript("codex").write_bytes(row("codex", "user", SQUASH))
        self.send("codex", "Stop", last_assistant_message="We decided to serve on port 9090.")
        self.ok("approve")
        self.assertEqual(self.filed(), before)
        self.assertEqual([bool(p["contradicts"]) for p in self.proposals()], [True])

    def test_a_projects_exception_leaves_the_global_rule_standing(self):
        self.ok("save", SQUASH, "--scope", "global")
        self.turn(NO_SQUASH)
        self.assertEqual(self.filed(), [SQUASH, NO_SQUASH])

    def test_only_the_contradicted_line_leaves_a_longer_topic(self):
        path = self.write("git.md", f"# Git\n\n- {SQUASH}\n- Sign every tag.\n")
        self.turn(NO_SQUASH)
        self.assertIn(SQUASH, path.read_text("utf-8"))
        self.ok("approve", self.proposals()[0]["id"])
        self.assertTrue(path.read_text("utf-8").endswith("# Git\n\n- Sign every tag.\n"))
        self.assertEqual(self.filed("--archived"), [SQUASH])


class Conflicts(Teaching):
    def setUp(self):
        super().setUp()
        self.old = self.ok("save", REDIS)["file"]
        self.asked = self.hook("UserPromptSubmit", prompt=MEMCACHED).context
        self.notice = self.hook("Stop").notice
        (self.conflict,) = self.proposals()

    def test_both_stay_and_everyone_is_told_once(self):
        self.assertEqual(
            (self.filed(), self.conflict["contradicts"]), ([MEMCACHED, REDIS], self.old)
        )
        self.assertIn(f"may have taken back {self.old}", self.asked)
        self.assertIn(f"/approve {self.conflict['id']}", self.notice)
        self.assertEqual(self.hook("Stop").raw, b"")

    def test_approving_it_supersedes_the_earlier(self):
        self.turn(f"/approve {self.conflict['id']}")
        self.assertEqual((self.filed(), self.filed("--archived")), ([MEMCACHED], [REDIS]))

    def test_rejecting_it_keeps_the_earlier(self):
        self.ok("reject", self.conflict["id"])
        self.assertEqual((self.filed(), self.queued()), ([REDIS], []))

    def test_neither_all_nor_expiry_takes_a_side(self):
        self.ok("approve", "all")
        self.ok("reject", "all")
        self.ok("undo")
        with mock.patch("time.time", return_value=time.time() + 8 * 86_400):
            self.assertEqual(self.ok("consolidate")["proposals_expired"], 1)
        self.assertEqual(self.filed(), [MEMCACHED, REDIS])

    def test_forgetting_a_side_ends_it(self):
        self.ok("forget", self.old)
        self.assertEqual((self.filed(), self.queued()), ([MEMCACHED], []))


class Repeats(Teaching):
    def test_a_rule_said_in_three_ways_is_one_topic(self):
        self.turn(RULE)
        self.turn("Always make sure to run ruff before you push any code.")
        self.turn("Remember to always run ruff before every push.")
        self.assertEqual((self.filed(), self.queued()), ([RULE], []))
        self.assertGreaterEqual(self.ok("list")[0]["access_count"], 2)

    def test_a_name_added_to_a_long_rule_is_not_lost(self):
        rule = "Always run ruff, {}the unit tests and the schema check before pushing a tag."
        self.turn(rule.format(""))
        self.turn(rule.format("mypy, "))
        self.assertEqual(self.filed(), [rule.format("mypy, ")])

    def test_the_assistants_echo_is_not_proposed(self):
        self.turn(RULE, reply="Always run ruff before you push, understood.")
        self.turn("ok", reply="We decided to always run ruff before pushing.")
        self.assertEqual((self.filed(), self.queued()), ([RULE], []))

    def test_what_was_injected_is_not_mined_back(self):
        self.ok("save", "Always use pnpm.")
        injected = self.hook("SessionStart").context
        self.assertIn("Always use pnpm.", injected)
        rows = [row("codex", role, injected) for role in ("user", "assistant")]
        self.transcript("codex").write_bytes(b"".join(rows))
        self.send("codex", "Stop", last_assistant_message="Always use pnpm.")
        self.assertEqual((self.filed(), self.queued()), (["Always use pnpm."], []))

    def test_what_an_instruction_file_says_is_not_filed_unless_the_user_insists(self):
        rules = "# Rules\n\n- Use **pnpm**, not npm.\n\nRun `ruff` before you push (CI is slow).\n"
        (self.project / "AGENTS.md").write_text(rules)
        self.turn(f"Always use pnpm. {RULE}")
        self.assertEqual((self.filed(), self.queued()), ([], []))
        self.turn("Never use pnpm.")
        self.turn(f"/remember {RULE}")
        self.assertEqual(self.filed(), [RULE, "Never use pnpm."])

    def test_a_merged_capture_that_is_restored_stays(self):
        for name in ("one", "two"):
            self.write(f"{name}.md", f"---\nsource: prompt\n---\n{RULE}\n")
        self.write("bit.md", '---\nsource: reply\n---\n{"a": [1, 2], "b": null}\n')
        self.ok("cleanup")
        archived = self.topics("--archived")
        self.assertEqual(len(archived), 2)
        for name in archived:
            self.ok("restore", name)
        self.ok("cleanup")
        self.assertEqual(len(self.topics()), 3)


class AutoSave(Teaching):
    def test_it_uses_the_topic_that_is_named(self):
        self.ok("save", f"Thanks! {RULE} {REDIS}", "--auto", "--topic", "habits")
        self.assertEqual(self.topics(), ["habits.md"])
        self.assertIn(REDIS, self.ok("show", "habits")["text"])
