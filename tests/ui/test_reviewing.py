"""Deciding proposals and conflicts on the page, in Chromium."""

import re

from support.browser import InBrowser
from support.machines import Machines

TEXT = "# Deploying\n\nDeploy on Mondays.\n"


class Reviewing(InBrowser):
    def decide(self, keys, left):
        for key in keys:
            self.page.keyboard.press(key)
        self.expect(self.page.locator(".proposal")).to_have_count(left)

    def said(self):
        return {topic["summary"]: (topic["scope"], topic["origin"]) for topic in self.ok("list")}

    def test_a_tools_words_are_accepted_edited_moved_and_rejected_by_keyboard(self):
        for text in (
            "Always set TZ to UTC in tests.",
            "Never edit the generated client.",
            "Always squash before merging.",
        ):
            self.hold(text)
        self.visit("review")
        self.sees(".count", "3")
        self.sees(".proposal:first-child", re.compile("From a tool.*Accept it only if"))
        first, _, third = self.page.locator(".words").all_text_contents()
        self.decide("jr", left=2)
        self.decide("e", left=2)
        self.page.keyboard.type(" Ask")
        self.hold("Always rebase before pushing.")  # while the window was in the background
        self.come_back()
        self.decide("", left=3)
        self.page.keyboard.type(" Ada.")
        self.decide(["Escape", "m", "a"], left=2)
        self.page.locator(".proposal", has_text="rebase").focus()
        self.decide("r", left=1)
        self.decide("a", left=0)
        self.assertEqual(
            self.said(),
            {
                f"{third} Ask Ada.": ("project-shared", "shared"),
                first: ("project-personal", "tool"),
            },
        )
        self.assertEqual(self.proposals(), [])
        self.decide("u", left=1)

    def test_a_conflict_shows_both_sides_and_either_or_both_can_stay(self):
        earlier, later = "Always squash before merging.", "Never squash before merging."
        self.ok("save", earlier)
        self.hold(later)
        self.visit("review")
        self.control("Scope").select_option("Shared")
        self.expect(self.page.get_by_role("button", name="Replace")).to_be_disabled()
        self.sees(".proposal", "cannot replace one of your own")
        self.control("Scope").select_option("Personal")
        for choice, standing in (
            ("Replace", {later}),
            ("Keep both", {earlier, later}),
            ("Reject", {earlier}),
        ):
            self.sees(".proposal blockquote", earlier)
            self.click(choice)
            self.sees("main", "Nothing is waiting")
            self.assertEqual(set(self.said()), standing)
            self.click("Undo")
        self.sees(".toast", "Undone")

    def test_a_card_says_what_each_button_retires(self):
        self.ok("save", "Always squash before merging.", "--topic", "squash")
        self.hold("Never squash before merging.")
        self.visit("review")
        self.expect(self.page.locator(".effects > *")).to_have_text(
            [
                *("Replace", "Archives project-personal/squash.md."),
                *("Keep both", "Retires nothing.", "Reject", "Retires nothing."),
            ]
        )

    def test_rejecting_a_live_rule_says_so_before_and_after(self):
        self.write("mine.md", "---\nkind: rule\n---\nAlways squash before merging.")
        self.write(
            "team.md", "---\nkind: rule\n---\nNever squash before merging.", "project-shared"
        )
        self.visit("review")
        self.sees(
            ".effects dd",
            [
                "Overrules that line of project-shared/team.md",
                "nothing",
                "Archives project-personal/mine",
            ],
        )
        self.assertEqual(self.topics(), ["mine.md", "team.md"])
        self.click("Reject")
        self.sees(".toast", "Rejected. Archives project-personal/mine.md.")
        self.assertEqual(self.topics(), ["team.md"])

    def test_a_double_click_decides_one_and_a_rewording_outlasts_another_view(self):
        self.hold("Always set TZ to UTC in tests.")
        self.hold("Never edit the generated client.")
        self.visit("review")
        self.page.get_by_role("button", name="Reject").first.hover()
        for count in (1, 2):  # the next card has taken the first one's place by the second click
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            self.decide("", left=1)
        self.click("Edit")
        self.control("Wording").fill("Half a thought")
        self.visit("browse")
        self.visit("review")
        self.expect(self.control("Wording")).to_have_value("Half a thought")
        self.click("Cancel")
        self.expect(self.page.locator(".words")).to_be_visible()
        self.assertEqual(len(self.proposals()), 1)

    def reword(self, text):
        self.click("Edit")
        self.control("Wording").fill(text)
        self.click("Accept")

    def test_it_says_what_files_itself_and_what_became_of_a_rewording(self):
        self.ok("save", "Always squash before merging.")
        self.hold("Never edit the generated client.")
        self.hook("UserPromptSubmit", prompt="Never commit the lock file.")
        self.visit("review")
        self.sees("main .callout.plain", re.compile("without review.*Never commit the lock file"))
        self.sees(".count", "1")
        self.reword("Always squash before merging.")
        self.sees(".toast", "says this already, so no topic was added")
        self.click("Undo")
        self.reword("The bot pushes with ghp_" + "a1B2c3D4e5F6" * 3)
        self.sees(".toast", "A credential in it was redacted")

    def test_a_rewording_that_reverses_a_rule_comes_up_as_a_conflict(self):
        self.configure(capture_auto_file_importance=5)
        self.ok("save", "Always squash before merging.")
        self.turn("I prefer tabs over spaces in this project.")
        self.visit("review")
        self.reword("Never squash before merging.")
        self.sees(".proposal", re.compile("(?=.*Conflict)(?=.*Always squash)(?=.*Never squash)"))
        self.assertEqual(len(self.said()), 2)

    def test_a_global_topic_is_replaced_only_from_the_global_scope(self):
        earlier, later = "Always squash before merging.", "Never squash before merging."
        self.ok("save", earlier, "--scope", "global")
        self.hold(later)
        self.visit("review")
        self.click("Accept here only")
        self.sees("main", "Nothing is waiting")
        self.assertEqual((set(self.said()), self.proposals()), ({earlier, later}, []))
        self.click("Undo")
        self.control("Scope").select_option("Global")
        self.sees(".proposal", "replaces it for other projects too")
        self.click("Replace")
        self.sees(".toast", "It replaces global/")
        self.assertEqual(set(self.said()), {later})


class Syncing(InBrowser, Machines):
    def test_a_conflict_between_two_machines_is_settled_in_review(self):
        file = self.write("deploy.md", TEXT)
        self.ok("sync", "setup", self.url)
        desk = self.machine("desk")
        file.write_text(TEXT.replace("Mondays", "Fridays"))
        desk.write("deploy.md", TEXT.replace("Mondays", "Sundays"))
        desk.ok("sync")
        self.ok("sync")
        self.visit("review")
        self.sees(".proposal", re.compile("(?=.*From a sync conflict)(?=.*Fridays)(?=.*Sundays)"))
        self.sees(".effects dd", ["Takes the earlier words out", "nothing", "to the trash"])
        chosen = self.page.locator(".words").text_content()
        self.click("Replace")
        self.sees("main", "Nothing is waiting")
        self.assertEqual([topic["summary"] for topic in self.ok("list")], [chosen])
