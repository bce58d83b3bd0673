"""Opposite rules that no save compared."""

import time
from itertools import product
from unittest import mock

from support import Sandbox
from support.teaching import in_turn

from muse_memory.workspace.scopes import BY_USER, Caller, Workspace

ALWAYS, NEVER = "Always squash before merging", "Never squash before merging"
OTHER, MINE = "Always write the changelog in English", "project-personal/mine.md"
VERBS = ("approve", "reject")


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

    def test_the_teams_rule_is_never_changed_and_both_say_which_holds(self):
        self.write("team.md", f"---\nkind: rule\n---\n{NEVER}\n", "project-shared")
        self.ok("approve", self.assert_disputed("project-shared/team.md"))
        self.assertEqual((self.topics(), self.proposals()), (["mine.md", "team.md"], []))
        told = self.hook("SessionStart", "two").context
        self.assertIn(f"{ALWAYS} (the user chose this over project-shared/team.md)", told)
        self.assertIn(f"{NEVER} (overruled where it differs from {MINE}", told)

    def add_opposite(self, where):
        """Each side says more, so that neither is archived if it loses."""
        self.write("mine.md", f"---\nkind: rule\n---\n- Always keep commits small\n- {ALWAYS}\n")
        if where == "./AGENTS.md":
            (self.project / "AGENTS.md").write_text(f"- {NEVER}\n- {OTHER}\n")
        else:
            scope, name = where.split("/")
            self.write(name, f"---\nkind: rule\n---\n- {NEVER}\n- {OTHER}\n", scope)

    def overruled(self, *asked):
        with Workspace(str(self.project), Caller(BY_USER)) as ws:
            return ws.is_overruled(*asked)

    @in_turn(*product(("project-shared/team.md", "global/all.md", "./AGENTS.md"), VERBS))
    def test_once_it_is_settled_the_agent_is_told_which_holds_and_not_to_ask(self, other, verb):
        self.add_opposite(other)
        self.ok(verb, self.assert_disputed(other))
        self.ok("save", "Always sign tags")  # so that the rules are compared again
        mark = (
            "the user chose this over" if verb == "approve" else "overruled where it differs from"
        )
        with mock.patch("time.time", return_value=time.time() + 400 * 86_400):
            self.ok("cleanup")
        opening = self.hook("SessionStart", "two")
        self.assertIn(f"{ALWAYS} ({mark} {other}", opening.context)
        for said in (opening, self.turn("do we squash before merging?", session="three")):
            self.assertIn("the user chose", said.context)
            self.assertNotIn("ask the user", said.context)
            self.assertNotIn("contradict", said.notice)
        self.assertEqual(self.proposals(), [])
        asked = ((MINE,), (other, NEVER), (other, OTHER))
        self.assertEqual(
            [self.overruled(*each) for each in asked], [verb == "reject", verb == "approve", False]
        )

    def test_a_choice_against_a_global_rule_holds_in_this_project_alone(self):
        self.add_opposite("global/all.md")
        self.ok("approve", self.assert_disputed("global/all.md"))
        told = self.hook("SessionStart", "two", cwd=self.repository("other")).context
        self.assertIn(NEVER, told)
        self.assertNotIn("overruled", told)

    def test_an_overruled_rule_holds_again_while_the_line_that_beat_it_is_away(self):
        self.add_opposite("./AGENTS.md")
        self.ok("reject", self.assert_disputed("./AGENTS.md"))
        (self.project / "AGENTS.md").write_text(f"- {OTHER}\n")
        self.assertNotIn("AGENTS.md", self.hook("SessionStart", "two").context)
        self.add_opposite("./AGENTS.md")
        self.assertIn("overruled", self.hook("SessionStart", "three").context)

    @in_turn(*VERBS)
    def test_a_choice_can_be_undone(self, verb):
        self.add_opposite("./AGENTS.md")
        self.ok(verb, self.assert_disputed("./AGENTS.md"))
        self.ok("undo")
        self.assertIn("ask the user", self.hook("SessionStart", "two").context)
        self.assertEqual(len(self.proposals()), 1)

    @in_turn(("rename", "mine", "ours"), ("rename", "project-shared/team", "crew"))
    def test_a_choice_follows_a_topic_that_is_renamed(self, *command):
        self.add_opposite("project-shared/team.md")
        self.ok("approve", self.assert_disputed("project-shared/team.md"))
        self.ok(*command)
        self.assertIn("the user chose this", self.hook("SessionStart", "two").context)
        self.assertEqual(self.proposals(), [])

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
