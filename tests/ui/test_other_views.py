"""Activity, Try, Health and Import, in Chromium."""

import json
import re

from support.browser import InBrowser


class OtherViews(InBrowser):
    def test_a_prompt_shows_what_it_would_recall_and_teach(self):
        self.ok("save", "The staging gateway listens on port 8443", "--topic", "gateway")
        self.visit("try")
        self.control("Prompt").fill("Which port does the staging gateway use?")
        self.sees("[aria-label=Recalled] li", re.compile("Left outGatewayThe session opened with"))
        self.configure(session_start_max_chars=200)  # no room for it
        self.control("Prompt").fill(
            "Which port does the staging gateway use? From now on, sign every tag."
        )
        self.sees("[aria-label=Recalled] li", re.compile("InjectedGatewayIt"))
        self.sees(
            "[aria-label=Captured] li",
            ["FiledFrom now on, sign every tag", "Passed overWhich port"],
        )
        self.control("Prompt").fill("Rename this variable")
        self.sees("[aria-label=Recalled]", "No topic is recalled")
        self.sees("[aria-label=Captured] small", re.compile(r"^It is no plain statement, .*\.$"))
        self.control("Prompt").fill("No, that is the wrong folder")
        self.sees("[aria-label=Captured] li", re.compile(r"^Left to a reflection.* is due\.$"))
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
