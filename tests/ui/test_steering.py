"""Changing memory from the page, in Chromium."""

import re

from support.browser import InBrowser
from support.machines import Machines

TEXT = "# Deploying\n\nDeploy on Mondays.\n"


class Editing(InBrowser):
    def setUp(self):
        super().setUp()
        self.file = self.write("deploy.md", TEXT)

    def start_editing(self):
        self.read("deploy.md")
        self.page.keyboard.press("e")
        self.control("Text").fill(TEXT.replace("Mondays", "Fridays"))

    def test_the_key_edits_the_topic_that_was_chosen_though_it_has_not_loaded(self):
        self.write("backup.md", "Back up nightly.\n")
        self.read("deploy.md")
        held = []
        self.page.route("**/api/topic?*backup*", lambda route: held.append(route), times=1)
        with self.page.expect_request("**/api/topic?*backup*"):
            self.page.locator(".row", has_text="Back up").click()
        self.page.keyboard.press("e")
        self.sees(".topic .place", "deploy.md")
        held[0].continue_()
        self.expect(self.control("Text")).to_have_value(re.compile("Back up nightly"))

    def test_a_new_topic_is_shown_as_a_diff_before_it_is_written(self):
        self.visit()
        self.click("New")
        self.control("Title").fill("Release day")
        self.control("Text").fill("Tag the release, then [[deploy]] it **once**.")
        self.control("Tags").fill("release, ops")
        self.page.get_by_label("Scope").select_option("Global")
        self.click("Preview")
        self.sees(".preview strong", "once")
        self.click("Review changes")
        self.sees(".diff .file", "global/release-day.md")
        self.assertEqual(self.topics(), ["deploy.md"])
        self.click("Save")
        self.sees(".topic h1", "Release day")
        shown = self.ok("show", "global/release-day")
        self.assertEqual((shown["tags"], shown["origin"]), (["release", "ops"], "user"))

    def test_a_refusal_keeps_the_text(self):
        self.visit("edit")
        self.control("Text").fill("Something new")
        self.control("File name").fill("deploy")
        self.click("Review changes")
        self.sees("[role=alert]", "already exists")
        self.expect(self.control("Text")).to_have_value("Something new")

    def test_an_edit_has_a_diff_and_a_history_and_can_be_taken_back(self):
        self.start_editing()
        self.page.keyboard.press("Control+Enter")
        self.sees(".diff del", "Deploy on Mondays.")
        self.assertEqual(self.file.read_text(), TEXT)
        self.page.keyboard.press("Enter")
        self.sees(".topic .prose", "Deploy on Fridays.")
        self.click("History", "link")
        self.sees(
            "summary", [re.compile(r"Version 2edited by you.*20\d\d"), "Version 1edited outside"]
        )
        self.sees("details[open] del", "Deploy on Mondays.")
        self.page.get_by_text("Version 1", exact=True).click()
        self.control("Compare").select_option("What restoring it would change")
        self.sees("details:last-child del", ["Deploy on Fridays."])
        self.click("Restore this version")
        self.sees("summary", ["Version 3restored by youCurrent"])
        self.assertEqual(self.file.read_text(), TEXT)

    def test_a_file_that_changed_meanwhile_is_not_overwritten_and_the_text_is_kept(self):
        self.start_editing()
        self.click("Review changes")
        self.sees(".diff del", "Mondays")
        self.file.write_text(theirs := TEXT + "\nAsk ops first.\n")
        self.click("Save")
        self.sees("[role=alert]", "The file changed while you were editing")
        self.expect(self.control("Text")).to_have_value(re.compile("Fridays"))
        self.assertEqual(self.file.read_text(), theirs)
        self.click("Compare with the new version")
        self.sees(".diff del", ["Ask ops first."])
        self.click("Save")
        self.sees(".topic .prose", "Fridays")

    def test_text_whose_file_has_gone_can_become_a_new_topic(self):
        self.start_editing()
        self.ok("forget", "deploy")
        self.click("Review changes")
        self.click("Keep it as a new topic")
        self.sees("main h1", "New topic")
        self.click("Review changes")
        self.click("Save")
        self.sees(".topic .prose", "Fridays")

    def test_unsaved_text_outlasts_another_view_until_it_is_discarded(self):
        self.start_editing()
        self.page.go_back()
        self.click("Edit")
        self.expect(self.control("Text")).to_have_value(re.compile("Fridays"))
        self.click("Cancel")
        self.click("Discard")
        self.click("Edit")
        self.expect(self.control("Text")).to_have_value(TEXT)

    def test_pin_archive_forget_restore_and_undo(self):
        self.read("deploy.md")
        for action, selector, shown, key, value in (
            ("Pin", ".labels", "Pinned", "pinned", True),
            ("Unpin", ".topic header .actions", "EditePin", "pinned", False),
            ("Archive", ".topic .callout", "is archived", "state", "archived"),
            ("Forget", ".topic .callout", "in the trash", "state", "trash"),
        ):
            self.click(action)
            self.sees(selector, shown)
            self.assertEqual(self.ok("show", "deploy")[key], value)
        self.lists()
        self.control("Shelf").select_option("Trash")
        self.lists("Deploying")
        self.click("Restore")
        self.sees(".listing", "The trash is empty")
        self.assertEqual(self.topics(), ["deploy.md"])
        self.page.keyboard.press("u")
        self.lists("Deploying")
        self.assertEqual(self.topics(), [])

    def test_an_action_on_text_that_was_not_seen_is_refused(self):
        self.read("deploy.md")
        self.file.write_text("# Deploying\n\nNewer words.")
        self.click("Forget")
        self.sees(".toast", "nothing was done")
        self.sees(".prose", "Newer words.")
        self.assertEqual(self.topics(), ["deploy.md"])

    def test_copy_to_another_project_and_share(self):
        other = self.repository("other")
        self.ok("list", cwd=other)
        self.read("deploy.md")
        self.click("Copy to…")
        self.click("Copy")
        self.sees(".toast", "Copied to other.")
        self.assertEqual(self.topics(cwd=other), ["deploy.md"])
        self.click("Undo")
        self.sees(".toast", "Undone")
        self.assertEqual(self.topics(cwd=other), [])
        self.click("Share")
        self.page.get_by_role("dialog").get_by_role("button", name="Share").click()
        self.sees(".topic .place", "Shared")
        self.assertEqual((self.project / ".agents/memory/deploy.md").read_text(), TEXT)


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
        self.page.evaluate("dispatchEvent(new Event('focus'))")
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
        chosen = self.page.locator(".words").text_content()
        self.click("Replace")
        self.sees("main", "Nothing is waiting")
        self.assertEqual([topic["summary"] for topic in self.ok("list")], [chosen])


class OtherViews(InBrowser):
    def test_a_prompt_shows_what_it_would_recall_and_teach(self):
        self.ok("save", "The staging gateway listens on port 8443", "--topic", "gateway")
        self.visit("try")
        self.control("Prompt").fill(
            "Which port does the staging gateway use? Never commit the lock file."
        )
        self.sees("[aria-label=Recalled] li", re.compile("InjectedGatewayIt"))
        self.sees(
            "[aria-label=Captured] li", ["FiledNever commit the lock file", "Passed overWhich port"]
        )
        self.control("Prompt").fill("Rename this variable")
        self.sees("[aria-label=Recalled]", "the hook stays silent")
        self.sees("[aria-label=Captured] small", re.compile(r"^It does not read like [a-z, ]+\.$"))
        self.sees("[aria-label=Captured] details", re.compile(r"Score -\d+, bar -\d+"))
        self.assertEqual((self.topics(), self.proposals()), (["gateway.md"], []))

    def test_health_has_doctors_problems_and_their_remedies(self):
        self.configure(capture_enabled=False)
        self.visit("health")
        problem = self.page.locator(".callout", has_text="capture_enabled is false")
        self.expect(problem).to_contain_text("Fix: unless you meant that")
        self.configure()
        self.click("Check again")
        self.expect(problem).to_have_count(0)

    def test_a_found_source_is_previewed_and_then_imported(self):
        (self.project / "memory-bank").mkdir()
        (self.project / "memory-bank" / "brief.md").write_text(
            "# Brief\n\nA shop for used books.\n"
        )
        self.visit("import")
        self.click("Preview")
        self.sees(".source", re.compile("1 new.*brief.md.*A shop for used books"))
        self.assertEqual(self.topics(), [])
        self.click("Import 1 note")
        self.sees(".source", "1 imported")
        self.assertEqual(len(self.topics()), 1)
        self.click("Preview")
        self.sees(".source", "nothing new to import")
