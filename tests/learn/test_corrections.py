import json

from support.hosts import row
from support.teaching import Teaching, in_turn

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
        self.turn("Always squash the fixup commits before merging.")
        said = self.turn("Never squash the fixup commits before merging.", session="two")
        self.assertEqual(said.files, [])
        said = self.turn("Shall I squash the fixup commits?", session="three")
        self.assertIn("Never squash", said.context)

    def test_the_user_may_change_their_mind_twice(self):
        for rule in (SQUASH, NO_SQUASH, SQUASH):
            self.turn(rule)
        self.assertEqual((self.filed(), self.queued()), ([SQUASH], []))

    @in_turn(
        ("We decided to serve on port 8080.", "We decided to serve on port 9090."),
        ("Always retry on HTTP 429.", "Always retry on HTTP 503."),
        ("Always deploy to Lima.", "Always deploy to Oslo."),
        (MEMCACHED, REDIS),
    )
    def test_any_other_difference_leaves_both_and_the_next_brief_shows_them(self, one, other):
        self.teaches(one)
        self.reflects()
        self.teaches(other, session="two")
        self.assertEqual((self.filed(), self.queued()), ([one, other], []))
        notes = self.brief().partition("<notes>")[2]
        self.assertEqual((one in notes, other in notes), (True, True))

    def test_an_older_transcript_does_not_overrule_the_user(self):
        self.turn(NO_SQUASH)
        old = {**json.loads(row("codex", "user", SQUASH)), "timestamp": "2020-01-01T00:00:00Z"}
        self.transcript("codex").write_text(json.dumps(old) + "\n")
        self.send("codex", "Stop", last_assistant_message=SQUASH)
        self.assertEqual((self.filed(), self.queued()), ([NO_SQUASH], []))

    def test_a_projects_exception_leaves_the_global_rule_standing(self):
        self.ok("save", SQUASH, "--scope", "global")
        self.turn(NO_SQUASH)
        self.assertEqual(self.filed(), [SQUASH, NO_SQUASH])

    def test_a_longer_topic_is_left_as_it_was_written_and_the_pair_is_reviewed(self):
        path = self.write("git.md", f"# Git\n\n- {SQUASH}\n- Sign every tag.\n")
        self.turn(NO_SQUASH)
        self.assertIn(SQUASH, path.read_text("utf-8"))
        self.assertEqual([item["source"] for item in self.proposals()], ["conflict"])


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
