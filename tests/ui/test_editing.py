"""Changing a topic from the page, in Chromium."""

import re

from support.browser import InBrowser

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

    def test_changes_to_other_lines_and_fields_are_merged_before_anything_is_saved(self):
        self.start_editing()
        self.click("Review changes")
        self.sees(".diff del", "Mondays")
        self.file.write_text(theirs := f"---\ntags: [ops]\n---\n{TEXT}\nAsk ops first.\n")
        self.click("Save")
        self.sees("main", "to other lines are merged into your text")
        self.expect(self.page.locator(".diff del")).to_have_text(["Deploy on Mondays."])
        self.assertEqual(self.file.read_text(), theirs)
        self.click("Save")
        self.sees(".topic .prose", re.compile("Fridays.*Ask ops first"))
        self.sees(".labels", "#ops")

    def test_the_warning_stays_for_as_long_as_saving_would_remove_anothers_line(self):
        self.start_editing()
        self.file.write_text(TEXT.replace("Mondays", "Sundays"))
        self.click("Review changes")
        for step in ("Back to editing", "Review changes", "Back to editing"):
            self.sees("[role=alert]", "Saving removes theirs:Deploy on Sundays.")
            self.click(step)
        self.read("deploy.md")
        self.click("Edit")
        self.sees("[role=alert]", "Deploy on Sundays.")
        self.control("Text").fill("Deploy on Sundays.\nOr on Fridays.")
        self.expect(self.page.get_by_role("alert")).to_have_count(0)

    def test_a_draft_follows_a_rename_though_another_topic_takes_the_name(self):
        self.start_editing()
        self.page.go_back()
        self.click("Rename")
        self.control("File name").fill("release")
        self.agree("Rename")
        self.sees(".topic .place", "release.md")
        self.write("deploy.md", "Something else.\n")
        self.visit("edit?ref=project-personal/deploy.md")
        self.expect(self.control("Text")).to_have_value("Something else.\n")
        self.visit("edit?ref=project-personal/release.md")
        self.expect(self.control("Text")).to_have_value(re.compile("Fridays"))
        self.ok("rename", "release", "shipping")
        self.click("Review changes")
        self.sees("main", "It is now project-personal/shipping.md")
        self.click("Save")
        self.sees(".topic .place", "shipping.md")
        self.sees(".topic .prose", "Fridays")

    def test_an_edit_leaves_each_lines_ending_as_it_was(self):
        body = b"# Deploying\r\n\nDeploy on Mondays.\r\nAsk first.\nThen wait.\r\n"
        self.file.write_bytes(body)
        self.visit("edit?ref=project-personal/deploy.md")
        text = self.control("Text").input_value()
        self.control("Text").fill(text.replace("first.", "twice.\nPolitely."))
        self.click("Review changes")
        self.click("Save")
        self.sees(".topic .prose", "Politely")
        wanted = body.replace(b"first.", b"twice.\nPolitely.")
        self.assertEqual(self.file.read_bytes()[-len(wanted) :], wanted)

    def test_renaming_a_global_topic_keeps_the_links_of_other_projects(self):
        other = self.repository("other")
        self.write("tone.md", "Be brief.\n", "global")
        self.ok("save", "Write as in [[tone]] and [this](tone.md).", "--topic", "docs", cwd=other)
        self.visit("browse?ref=global/tone.md")
        self.click("Rename")
        self.control("File name").fill("voice")
        self.agree("Rename")
        for name in ("voice.md", "tone.md"):
            self.sees(".topic .place", name)
            shown = self.ok("show", "docs", cwd=other)
            self.assertEqual((shown["links"], shown["broken_links"]), ([f"global/{name}"], []))
            if name == "voice.md":
                self.click("Undo")

    def test_copying_names_the_links_that_it_breaks_and_keeps_the_others(self):
        other = self.repository("other")
        self.ok("save", "Ring tones are off.", "--topic", "tone", cwd=other)
        self.write("tone.md", "Be brief.\n", "global")
        self.write("backup.md", "Back up nightly.\n")
        self.file.write_text("First [[backup]], and mind the [[tone]].\n")
        self.read("deploy.md")
        self.click("Copy to…")
        self.sees("dialog", re.compile(r"lead nowhereFrom \S+ to project-personal/backup.mdCancel"))
        self.assertEqual(self.topics("--scope", "project-personal", cwd=other), ["tone.md"])
        self.agree("Copy")
        self.sees(".toast", "Copied")
        self.assertEqual(self.ok("show", "deploy", cwd=other)["links"], ["global/tone.md"])

    def test_text_whose_file_has_gone_can_become_a_new_topic(self):
        self.visit("edit")
        self.control("Title").fill("Another draft")
        self.start_editing()
        self.ok("forget", "deploy")
        self.click("Review changes")
        self.click("Keep it as a new topic")
        self.sees("main", "Also unsaved: Another draft")
        self.click("Review changes")
        self.click("Save")
        self.sees(".topic .prose", "Fridays")
        self.click("New")
        self.expect(self.control("Title")).to_have_value("Another draft")

    def test_one_line_is_saved_as_typed_and_an_edit_leaves_the_title_as_written(self):
        self.file.write_text(before := "---\ntitle: 'Deploying'\n---\n" + TEXT)
        self.start_editing()
        self.click("Review changes")
        self.click("Save")
        self.sees(".topic .prose", "Fridays")
        self.assertEqual(self.file.read_text().splitlines()[:2], before.splitlines()[:2])
        self.click("New")
        self.control("Text").fill("The office closes at six.")
        self.click("Review changes")
        self.click("Save")
        self.expect(self.page.locator(".topic .place")).to_contain_text("office")
        (file,) = self.file.parent.glob("*office*")
        self.assertTrue(file.read_text().endswith("---\nThe office closes at six.\n"))

    def test_an_archived_topic_is_restored_though_one_of_its_name_is_in_the_trash(self):
        self.ok("forget", "deploy")
        self.ok("save", "Deploy on Sundays.", "--topic", "deploy")
        self.read("deploy.md")
        self.click("Archive")
        self.click("Restore")
        self.sees(".toast", "Restored.")
        self.assertIn("Sundays", self.file.read_text())

    def test_the_page_follows_a_topic_that_is_renamed_here_elsewhere_or_by_hand(self):
        self.read("deploy.md")
        self.click("Rename")
        self.control("File name").fill("release")
        self.page.keyboard.press("Enter")
        self.sees(".topic .place", "release.md")
        self.ok("rename", "release", "shipping")
        self.ok("edit", "shipping", "--append", "Ask first.")
        self.come_back()
        self.sees(".topic .place", "shipping.md")
        self.file.with_name("shipping.md").rename(self.file.with_name("launch.md"))
        self.come_back()
        self.sees(".topic .place", "launch.md")

    def test_a_refused_name_is_asked_for_again_and_an_unchanged_one_does_nothing(self):
        self.write("backup.md", "Back up nightly.\n")
        self.read("deploy.md")
        self.click("Rename")
        self.control("File name").fill("backup")
        self.agree("Rename")
        self.sees("dialog [role=alert]", "project-personal/backup.md already exists")
        self.expect(self.control("File name")).to_have_value("backup")
        self.control("File name").fill("deploy")
        self.agree("Rename")
        self.expect(self.page.locator("dialog, .toast, button[aria-busy]")).to_have_count(0)
        self.assertEqual(self.topics(), ["backup.md", "deploy.md"])

    def test_a_long_dialog_keeps_its_question_and_its_buttons_in_view(self):
        self.page.set_viewport_size({"width": 390, "height": 400})
        for number in range(8):
            self.file.with_name(f"step-{number}.md").write_text(f"Step {number}.")
        self.file.write_text(" ".join(f"[[step-{number}]]" for number in range(8)))
        self.read("deploy.md")
        self.click("Share")
        for part in ("dialog h2", "dialog .primary"):
            self.expect(self.page.locator(part)).to_be_in_viewport()

    def test_links_follow_a_new_title_and_a_rollback_names_those_that_cannot(self):
        self.write("backup.md", "# Saving copies\n\nNightly.\n")
        self.write("gone.md", "Soon gone.\n")
        self.ok("edit", "deploy", "--append", "See [[backup]] and [[gone]].")
        self.ok("edit", "deploy", "--find", "[[backup]] and [[gone]]", "--replace", "nothing")
        plan = self.write("plan.md", "First [[Saving copies]].\n")
        self.visit("edit?ref=project-personal/backup.md")
        self.control("Title").fill("Snapshots")
        self.click("Review changes")
        self.sees("main", "Links are kept working in project-personal/plan.md")
        self.click("Save")
        self.sees("[aria-label='Linked from']", "First")
        self.ok("rename", "backup", "snapshots")
        self.assertEqual(plan.read_text(), "First [[snapshots]].\n")
        self.ok("forget", "gone")
        self.visit("browse?ref=project-personal/deploy.md&tab=history")
        self.page.get_by_text("Version 2", exact=True).click()
        self.click("Restore this version")
        self.sees("dialog", re.compile("lead nowhereFrom project-personal/deploy.md to goneCancel"))
        self.agree("Restore")
        self.sees(".toast", "Version 2 is back")
        self.assertIn("See [[snapshots]] and [[gone]].", self.file.read_text())

    def test_sharing_names_the_links_that_it_breaks_and_leaves_a_global_topic(self):
        self.write("tone.md", "Be brief, as in [[style]].\n", "global")
        self.write("style.md", "Short lines.\n", "global")
        self.visit("browse?ref=global/tone.md")
        self.click("Share")
        self.sees("dialog", re.compile("other projects keep it.*lead nowhere.*global/style.md"))
        self.agree("Share")
        self.sees(".topic .place", "Shared")
        self.assertTrue((self.folder("global") / "tone.md").exists())
        self.click("Undo")
        self.sees(".topic .place", "Global")

    def test_a_toast_covers_nothing_and_a_lost_server_is_noticed(self):
        self.page.set_viewport_size({"width": 390, "height": 500})
        self.read("deploy.md")
        self.click("Pin")
        toast, main = (self.page.locator(part).bounding_box() for part in (".toast", "main"))
        self.assertGreaterEqual(toast["y"] + 0.5, main["y"] + main["height"])
        self.server.token = "that of another run"
        self.come_back()
        self.sees("[role=alert]", "The server has been restarted")
        self.server.shutdown()
        self.server.server_close()
        self.come_back()
        self.sees("[role=alert]", "The server has stopped")
        self.sees(".topic .prose", "Mondays")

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
        self.agree("Share")
        self.sees(".topic .place", "Shared")
        self.assertEqual((self.project / ".agents/memory/deploy.md").read_text(), TEXT)
        self.click("Undo")
        self.sees(".topic .place", "Personal")
