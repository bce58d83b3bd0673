"""Changing memory from the page, in Chromium."""

import json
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
        self.sees("[aria-label=Recalled]", "No topic is recalled")
        self.sees("[aria-label=Captured] small", re.compile(r"^It does not read like [a-z, ]+\.$"))
        self.sees("[aria-label=Captured] details", re.compile(r"Score -\d+, bar -\d+"))
        self.control("Host").select_option("Codex")
        self.control("Prompt").fill("/remember --key port 8080")
        self.sees("[aria-label=Captured] li", "Filedport: 8080")
        self.assertEqual((self.topics(), self.proposals()), (["gateway.md"], []))

    def test_activity_shows_what_a_session_learned_told_and_stopped(self):
        self.turn("Never use npm in this project.")
        self.hook("SessionStart", "two")
        self.hook("PreToolUse", "two", tool_name="bash", tool_input={"command": "npm install"})
        self.visit("activity")
        self.sees(".visit li", ["ToldNever use npm", "Stoppednpm install", "LearnedNever use npm"])
        self.page.locator(".visit li", has_text="Stopped").get_by_role("link").click()
        self.sees(".topic h1", "Never use npm")

    def test_a_guard_is_seen_edited_made_firm_and_tried(self):
        self.ok("save", "Never force-push.", "--topic", "git")
        self.read("git.md")
        self.sees(".guards li", "run: git push --force")
        self.click("Change them", "link")
        self.page.get_by_role("textbox", name="Guards").fill("run: git reset --hard")
        self.click("Review changes")
        self.click("Save")
        self.control("Mode of run: git reset --hard").select_option("Always stops")
        self.sees(".toast", "Always stops")
        self.click("try a command", "link")
        self.control("Command").fill("cd web && git reset --hard HEAD")
        self.expect(self.page.locator(".verdicts li")).to_have_text(
            ["Always stopsrun: git reset --hardFrom project-personal/git.md"]
        )
        self.control("Command").fill("git status")
        self.sees("main", "No guard stops that")

    def test_health_leads_to_each_topic_that_has_a_problem(self):
        self.configure(session_start_max_chars=300)
        (self.project / "auth.py").write_text("")
        self.ok("save", "Sessions are checked in auth.py", "--topic", "auth")
        (self.project / "auth.py").unlink()
        self.write("team.md", "# Team\n\nSee [[Missing Page]].", "project-shared")
        for word in ("Always", "Never"):
            self.write(f"{word}.md", f"---\nkind: rule\n---\n{word} squash before merging.")
        self.visit("health")
        self.sees(
            ".callout:has(a)",
            [
                re.compile("contradict.*Always.md.*Never.md"),
                "not fit at the start",
                "Missing Page",
                re.compile("project-personal/auth.md.*auth.py"),
            ],
        )
        self.click("project-shared/team.md", "link")
        self.sees(".topic h1", "Team")

    def test_health_has_doctors_problems_and_their_remedies(self):
        self.configure(capture_enabled=False)
        self.visit("health")
        problem = self.page.locator(".callout", has_text="capture_enabled is false")
        self.expect(problem).to_contain_text("Fix: unless you meant that")
        self.configure()
        self.click("Check again")
        self.expect(problem).to_have_count(0)

    def test_an_import_takes_what_was_previewed_and_stays_in_its_scope(self):
        vault, settings = self.root / "vault", self.home / ".config" / "obsidian"
        for folder in (vault, settings, self.project / ".cursor" / "rules"):
            folder.mkdir(parents=True)
        (settings / "obsidian.json").write_text(json.dumps({"vaults": {"a": {"path": str(vault)}}}))
        (vault / "brief.md").write_text("# Brief\n\nA shop for used books.\n")
        self.visit("import")
        self.control("Scope").select_option("Into Global")
        self.click("Preview")
        self.sees(".source", re.compile("Obsidian vault.*1 new.*brief.md.*A shop for used books"))
        (vault / "later.md").write_text("Written after the preview.\n")
        self.click("Import 1 note")
        self.sees(".source", "changed after the preview")
        self.assertEqual(self.topics(), [])
        self.click("Import 2 notes")
        self.sees(".source", "2 imported")
        self.click("Preview")
        self.sees(".source", "nothing new to import")
        self.assertEqual(self.ok("import", vault)["imported"], [])
        (self.project / ".cursor/rules/style.mdc").write_text("Use tabs.\n")
        self.come_back()
        self.sees(".source", ["Cursor rules", "Obsidian vault"])
