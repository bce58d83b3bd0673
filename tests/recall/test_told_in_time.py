"""Rules and the last work reach a context that has not asked for them by name."""

import re

from support.hosts import HOSTS
from support.teaching import Teaching, in_turn

REMAINING = "Remaining: the total check, then tests"


class Rules(Teaching):
    def put_rules(self, numbers, source):
        for n in numbers:
            rule = f"Always run the checks of module {n} before you merge a change to it."
            self.write(f"{source}-{n}.md", f"---\nkind: rule\nsource: {source}\n---\n{rule}\n")

    def test_forty_open_a_session_and_a_subagent_in_every_host(self):
        self.put_rules(range(40), "manual")
        for host in HOSTS:
            for event in ("SessionStart", "SubagentStart"):
                said = self.send(host, event)
                self.assertEqual((len(said.lines), said.notice), (40, ""), (host, event))
                self.assertIn("standing instructions", said.context)

    def test_of_too_many_the_deliberate_come_first_and_the_rest_when_relevant(self):
        self.put_rules(range(20), "manual")
        self.put_rules(range(20, 149), "prompt")
        zones = "---\nkind: rule\nsource: prompt\nimportance: 1\n---\nNever store naive timestamps."
        self.write("zones.md", zones)
        said = self.opens("one")
        modules = {int(re.search(r"module (\d+)", line)[1]) for line in said.lines[:20]}
        self.assertEqual(modules, set(range(20)))
        self.assertIn(f" {150 - len(said.lines)} rules do not fit", said.notice)
        self.assertNotIn("naive", said.context)
        self.assertEqual(self.says("can we store naive timestamps?").files, ["zones.md"])
        self.assertEqual(self.opens("two").notice, "")

    def test_they_open_a_session_without_the_index(self):
        self.put_rules(range(20), "manual")
        self.opens("one")
        indexes = [path for path in self.home.rglob("*") if path.is_file()]
        indexes = [path for path in indexes if path.read_bytes().startswith(b"SQLite")]
        self.assertTrue(indexes)
        for path in indexes:
            path.unlink()
        self.assertEqual(len(self.opens("two").lines), 20)


class LastWork(Teaching):
    def setUp(self):
        super().setUp()
        self.git("switch", "-c", "checkout")
        self.says("build the checkout page")
        self.edits("cart.py")
        self.replies(f"The form is done. {REMAINING}")

    def test_it_is_told_to_whoever_asks(self):
        for prompt in (
            "where were we?",
            "Hi, where did we leave off",
            "ok where were we with this?",
            "what's left to do?",
            "pick up where we left off",
            "what was I working on?",
            "continue from last time",
            "let's continue",
        ):
            self.assertIn(REMAINING, self.says(prompt, prompt).context, prompt)
        self.assertEqual(self.filed(), [])

    @in_turn("add a footer", "where are we validating the email?", "continue the list in README")
    def test_not_for_other_work(self, prompt):
        self.assertEqual((self.opens("two").context, self.says(prompt, "two").context), ("", ""))

    def test_not_on_another_branch(self):
        self.git("switch", "main")
        self.assertEqual(self.says("where were we?", "two").context, "")

    def test_it_belongs_to_the_branch_on_which_its_turn_ended(self):
        self.says("start on refunds, on a new branch")
        self.git("switch", "-c", "refunds")
        self.replies("The refund form is in, without its tests.")
        self.assertIn("The refund form", self.says("where were we?", "two").context)
        self.git("switch", "checkout")
        self.assertIn(REMAINING, self.says("where were we?", "three").context)
