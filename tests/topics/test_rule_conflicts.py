"""Opposite rules that no save compared."""

from support import Sandbox

ALWAYS, NEVER = "Always squash before merging", "Never squash before merging"


class OppositeRules(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", ALWAYS, "--topic", "mine")

    def tearDown(self):
        self.assertEqual(self.errors_logged(), "")

    def assert_disputed(self, other):
        said = self.hook("SessionStart")
        self.assertIn(f"{ALWAYS} (conflicts with {other};", said.context)
        self.assertIn("two rules contradict each other", said.notice)
        (conflict,) = self.proposals()
        self.assertEqual((conflict["text"], conflict["contradicts"]), (ALWAYS, other))
        return conflict["id"]

    def test_an_imported_rule_wins_if_the_conflict_is_rejected(self):
        self.ok("import", "-", stdin=f"<<<< MEMORY-FILE: theirs.md >>>>\n{NEVER}\n")
        self.ok("reject", self.assert_disputed("project-personal/theirs.md"))
        self.assertEqual(self.topics(), ["theirs.md"])
        self.assertNotIn("conflicts", self.hook("SessionStart", "two").context)

    def test_the_teams_rule_is_never_changed_and_both_stay_marked(self):
        self.write("team.md", f"---\nkind: rule\n---\n{NEVER}\n", "project-shared")
        self.ok("approve", self.assert_disputed("project-shared/team.md"))
        self.assertEqual((self.topics(), self.proposals()), (["mine.md", "team.md"], []))
        self.assertEqual(self.hook("SessionStart", "two").context.count("(conflicts with"), 2)

    def test_a_conflict_with_an_instruction_file_ends_when_the_line_goes(self):
        path = self.project / "AGENTS.md"
        path.write_text("## Never\n\n- Squash before merging\n")
        self.assert_disputed("./AGENTS.md")
        path.write_text(f"- {ALWAYS}\n")
        self.assertNotIn("conflicts", self.hook("SessionStart", "two").context)
        self.assertEqual(self.proposals(), [])

    def test_rules_that_can_hold_together_are_left_alone(self):
        for text in (
            "Always retry on HTTP 429",
            "Always retry on HTTP 503",
            "Always rebase before merging",
        ):
            self.ok("save", text)
        (self.project / "AGENTS.md").write_text("- Never squash fixtures into one file\n")
        self.assertEqual(self.proposals(), [])

    def test_a_conflict_waits_on_when_one_side_is_reworded(self):
        path = self.project / "AGENTS.md"
        path.write_text(f"- {NEVER}\n")
        self.assert_disputed("./AGENTS.md")
        path.write_text("- Do not squash before merging\n")
        self.hook("SessionStart", "two")
        self.assertEqual([item["contradicts"] for item in self.proposals()], ["./AGENTS.md"])
