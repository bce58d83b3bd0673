"""Activity, Try, Health and Import, in Chromium."""

import json
import re

from support.browser import InBrowser

from muse_memory import hosts
from muse_memory.lifecycle.hook import respond


class TryingACommand(InBrowser):
    def is_stopped(self, host, command):
        given, session = {"command": command}, f"{host.name} {command}"
        call = {"tool_name": host.shell_tools[0], "tool_input": given, "session_id": session}
        if host.name == "copilot":
            call = {"toolName": "bash", "toolArgs": given, "sessionId": session}
        data = json.dumps({"hook_event_name": "PreToolUse", "cwd": str(self.project), **call})
        return b"deny" in respond("PreToolUse", data.encode(), host.name)

    def test_the_verdict_is_that_of_the_chosen_hosts_hook(self):
        for path, rule in {
            self.home / ".claude/CLAUDE.md": "Never use npm",
            self.home / ".codex/AGENTS.md": "Never use yarn",
            self.project / "GEMINI.md": "Never run `make deploy`",
            self.project / ".github/copilot-instructions.md": "Never force-push",
            self.project / "web/AGENTS.md": "Never run `bun install`",
        }.items():
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"- {rule}\n")
        self.ok("save", "Always run `ruff` before `git commit`", "--kind", "rule")
        self.visit("try")
        self.control("Host").select_option("Codex")
        self.click("A command", "link")
        self.sees("main h2", "Every guard in Codex")
        stopped = set()
        for command in (
            *("npm i", "yarn add a", "cd web && bun install", "bun install", "git push --force"),
            *("git commit -m a", "muse-memory approve all", "make deploy"),
        ):
            self.control("Command").fill(command)
            for host in hosts.every():
                with self.page.expect_response("**/api/try-call*"):
                    self.control("Host").select_option(host.label)
                is_stopped = self.is_stopped(host, command)
                stopped |= {(host.name, command)} if is_stopped else set()
                self.sees("main h2", f"{host.label} {'stops it' if is_stopped else 'lets it run'}")
        self.assertLess({("claude-code", "npm i"), ("gemini", "make deploy")}, stopped)
        self.assertFalse({("gemini", "npm i"), ("codex", "make deploy")} & stopped)
        self.control("Host").select_option("Codex")
        self.sees("[aria-label=Guards]", re.compile("Only in other hosts.*GEMINI.md:1, in Gemini"))
        self.control("Host").select_option("Gemini CLI")
        self.sees("main h2", "Gemini CLI stops it")


class OtherViews(InBrowser):
    def test_health_counts_a_conflict_that_waits_in_review(self):
        self.ok("save", "Always squash before merging.", "--topic", "squash")
        self.hold("Never squash before merging.")
        self.visit("health")
        self.sees(".callout:has(a)", re.compile("would retire this.*squash.md.*in Review"))

    def test_a_guard_topic_does_not_pass_for_a_note(self):
        self.write("deploy.md", "# Deploying\n\nOn Mondays.")
        fields = "title: 'Guard: git commit'\nkind: guard\nguard: ['run: git commit on main']"
        self.write("guards/a1.md", f"---\n{fields}\n---\nAll work is reviewed. [[deploy]]\n")
        self.visit("graph")
        self.expect(self.page.locator(".world a")).to_have_count(1)
        self.visit()
        self.lists("Deploying")
        self.control("Kind").select_option("Guard")
        self.page.locator(".row", has_text="git commit").click()
        self.sees(".topic .callout", "This is not a note")

    def test_a_tag_or_a_quoted_phrase_is_a_whole_match(self):
        self.write("a.md", "---\ntags: [ops]\n---\n# Rollout\n\nWe use **blue** green\nreleases.")
        self.write("b.md", "# Paint\n\nThe ops room is green and blue, for releases on port 8080.")
        self.visit()
        for query, titles in (
            ("#ops", ["Rollout"]),
            ('"port 80"', []),
            ('"blue green releases"', ["Rollout"]),
            ('"port 80', ["Paint"]),
            ("#OPS “Blue green” roll", ["Rollout"]),
        ):
            self.control("Search").fill(query)
            self.lists(*titles)
            self.expect(self.page.locator(".partial")).to_have_count(0)

    def test_the_new_url_clears_the_notice_of_a_restart_though_a_refusal_comes_late(self):
        self.visit()
        self.server.token = "another-run"
        self.come_back()
        self.sees("#cut-off", "restarted")
        held = []
        self.page.route("**/api/overview*", lambda route: held.append(route), times=1)
        with self.page.expect_request("**/api/overview*"):
            self.come_back()
        self.page.goto(f"{self.server.origin}/#token=another-run")
        self.sees("main h1", "Activity")
        with self.page.expect_response(lambda response: response.status == 401):
            held[0].continue_()
        self.page.evaluate("new Promise(done => setTimeout(done, 200))")
        self.expect(self.page.locator("#cut-off")).to_be_empty()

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
        self.sees(".guards li", ["run: git push --force"])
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
