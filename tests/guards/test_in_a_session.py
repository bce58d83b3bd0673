"""Guards that depend on the branch, the prompt, the folder or what ran before."""

import json
import re

from support.teaching import HOST, Teaching, in_turn

LINE = "Changes reach the default branch only through a reviewed pull request."


class Guarded(Teaching):
    def guard(self, *lines):
        self.ok("save", "A house rule", "--kind", "rule", *(f"--guard={line}" for line in lines))

    def stops(self, call, session="one", **more):
        tool, given = ("Bash", {"command": call}) if isinstance(call, str) else ("Write", call)
        said = self.send(
            HOST, "PreToolUse", tool_name=tool, tool_input=given, session_id=session, **more
        )
        answer = json.loads(said.raw or "{}").get("hookSpecificOutput", {})
        return answer.get("permissionDecisionReason", "")


class Conditions(Guarded):
    def test_a_commit_is_stopped_on_that_branch_alone(self):
        self.ok("save", "Do not commit on main")
        self.assertIn("Do not commit on main", self.stops("git commit -m a"))
        self.assertEqual(self.stops("git switch -c fix && git commit -m b"), "")
        self.git("switch", "-c", "fix")
        self.assertEqual(self.stops("git commit -m c"), "")
        self.assertTrue(self.stops("git checkout main && git commit -m d"))

    def test_restoring_a_file_is_no_change_of_branch_and_a_folders_name_may_be_one(self):
        self.guard("run: git commit on main")
        (self.project / "docs").mkdir()
        self.assertTrue(self.stops("git checkout HEAD~1 a.txt && git commit -m a"))
        for switch in ("checkout -b docs", "switch docs"):
            self.assertEqual(self.stops(f"git {switch} && git commit -m b"), "")

    def test_the_users_prompt_lifts_a_guard_for_its_turn(self):
        self.ok("save", "Never deploy without asking")
        self.says("fix the typo")
        self.assertTrue(self.stops("make deploy"))
        self.replies("Fixed. Shall I deploy it?")
        for prompt, is_stopped in (("yes", False), ("now the footer", True), ("Deploy it", False)):
            self.says(prompt)
            self.assertEqual(bool(self.stops(f"make deploy N={len(prompt)}")), is_stopped, prompt)
            self.replies()

    def test_the_agent_is_sent_back_once_for_a_step_that_its_edits_made_due(self):
        self.guard("first: ruff before finishing if *.py changed")
        for edited, ran, is_sent in (("a.md", "ls", 0), ("a.py", "ruff .", 0), ("a.py", "ls", 1)):
            self.says("go on")
            self.edits(edited)
            self.passes(ran)
            self.assertEqual(b"`ruff` has not passed" in self.replies().raw, is_sent)
        self.assertNotIn(b"ruff", self.replies().raw)

    def test_a_first_step_counts_only_if_it_passed(self):
        self.guard("first: ruff before git push")
        self.edits("a.py")
        self.fails("ruff check", "a.py:1: F401")
        self.assertTrue(self.stops("git push"))
        self.passes("ruff check | tee out.txt")
        self.assertEqual(self.stops("git push origin"), "")

    def test_a_projects_rule_does_not_reach_into_another_repository(self):
        self.guard("run: npm")
        self.git("init", str(self.root / "other"))
        self.assertEqual(self.stops("cd ../other && npm i"), "")
        self.ok("save", "Never run `yarn`", "--scope", "global")
        self.assertTrue(self.stops("cd ../other && yarn"))

    def test_a_packages_own_instructions_guard_that_package_in_the_hosts_that_load_them(self):
        self.assertEqual(self.stops("ls"), "")
        (self.project / "web").mkdir()
        (self.project / "web" / "CLAUDE.md").write_text("- Never use npm\n- Never edit `gen/`\n")
        self.assertIn("web/CLAUDE.md:1", self.stops("cd web && npm i"))
        self.assertTrue(self.stops({"file_path": str(self.project / "web/gen/a"), "content": "x"}))
        self.assertEqual(self.stops("npm test") + self.stops("date > gen/a"), "")
        [row] = self.ok("guards", "cd web && npm i")["guards"]
        self.assertIn(HOST, row["hosts"])
        self.assertNotIn("gemini", row["hosts"])

    def test_a_line_that_the_user_has_overruled_guards_nothing(self):
        (self.project / "CLAUDE.md").write_text("- Never use npm\n")
        self.assertTrue(self.stops("npm i"))
        self.teaches("Always use npm")
        for proposal in self.proposals():
            self.ok("approve", proposal["id"])
        self.assertEqual(self.stops("npm test"), "")

    def test_a_rule_file_for_some_paths_stops_no_command(self):
        rules = self.project / ".claude" / "rules"
        rules.mkdir(parents=True)
        (rules / "web.md").write_text("---\npaths:\n  - web/**\n---\n- Never use npm\n")
        self.assertEqual(self.stops("npm i"), "")

    def test_a_note_that_is_edited_into_a_rule_guards_in_a_large_store(self):
        notes = [self.write(f"n{number}.md", f"Note {number}\n") for number in range(200)]
        self.opens("one")
        self.assertEqual(self.stops("npm i") + self.stops("npm i"), "")
        notes[7].write_text("---\nkind: rule\n---\nNever use npm\n")
        self.says("go on")
        self.assertTrue(self.stops("npm i"))

    def test_a_guard_that_was_written_by_hand_and_does_not_parse_is_named(self):
        self.write("r.md", "---\nguard: ['first: lint']\n---\nLint first\n")
        self.assertIn("r.md: 'first: lint' stops nothing", self.cli("guards").out)
        self.assertIn("The forms: ", self.tool("memory_save", text="A rule", guard=["edit:"]))


class Overriding(Guarded):
    def test_only_the_very_same_call_overrides(self):
        self.guard("edit: gen/", "run: npm")
        edits = [{"file_path": str(self.project / "gen/a"), "content": text} for text in "abb"]
        self.assertEqual([bool(self.stops(edit)) for edit in edits], [True, True, False])
        calls = [f"npm i {name}" for name in "abcdb"]
        self.assertEqual([bool(self.stops(call)) for call in calls], [True] * 4 + [False])

    def test_one_override_lasts_for_the_turn_and_two_for_the_context(self):
        self.guard("run: npm")
        for expected in ([True, False], [True, False], [False, False]):
            self.says("go on")
            self.assertEqual([bool(self.stops("npm i")) for _ in expected], expected)
        self.opens("one")
        self.assertTrue(self.stops("npm i"))


class WrittenByTheModel(Guarded):
    def answers(self, *guards, command="/memorize"):
        self.says(command)
        brief = self.brief()
        name = re.search(rf"(rule/\d+): .*{LINE[:30]}", brief)[1]
        return brief, self.reflects({"topic": name, "guard": list(guards)}, brief=brief)

    @in_turn("file", "shared", "personal")
    def test_a_rule_is_offered_once_and_its_guard_lapses_with_it(self, place):
        text = f"---\nkind: rule\n---\n{LINE}\n"
        path = self.project / "CLAUDE.md"
        if place == "file":
            path.write_text(text := f"# Git\n\n- {LINE}\n")
        else:
            path = self.write("r.md", text, f"project-{place}")
        self.teaches("commit it", session="earlier")
        self.says("commit it", "earlier")
        self.passes("git commit -m first", session="earlier")
        self.replies(session="earlier")
        _, told = self.answers("run: git commit on main")
        self.assertIn("It stops running `git commit` on the branch main", told)
        self.assertIn("would have stopped 1, such as `git commit -m first`", told)
        self.assertIn(LINE, self.stops("git commit -m a"))
        self.assertEqual(path.read_text() == text, place != "personal")
        self.assertEqual(self.opens().context.count(LINE[:30]), place != "file")
        self.assertNotIn("rule/1", self.brief())
        path.unlink()
        self.assertEqual(self.stops("git commit -m b"), "")

    @in_turn("file", "personal")
    def test_a_guard_that_stops_too_much_can_be_mended(self, place):
        if place == "file":
            (self.project / "CLAUDE.md").write_text(LINE)
        else:
            self.ok("save", LINE, "--kind", "rule")
        self.says("what changed?")
        self.passes("git status")
        brief, _ = self.answers("run: git")
        self.reflects({"topic": "rule/1", "guard": ["run: git push main"]}, brief=brief)
        self.assertEqual([g["guard"] for g in self.ok("guards")["guards"]], ["run: git push main"])

    @in_turn(("--absolute", ["once", "absolute"]), ("--off", ["off"]), ("--once", ["once"]))
    def test_the_models_guards_replace_the_readers_and_the_users_choice_stays(self, choice, modes):
        (self.project / "CLAUDE.md").write_text(f"{LINE} Never push to main.")
        self.ok("guards", choice, self.ok("guards")["guards"][0]["id"])
        self.answers("run: git commit on main")
        self.assertEqual([row["mode"] for row in self.ok("guards")["guards"]], modes)

    def test_new_guards_for_a_rule_leave_its_absolute_one(self):
        self.ok("save", "Sign release tags", "--topic", "tags", "--guard", "run: git tag")
        self.ok("guards", "--absolute", self.ok("guards")["guards"][0]["id"])
        self.teaches("tag the release")
        change = {"topic": "tags", "guard": ["run: git tag -d"], "because": "tag the release"}
        self.assertIn("changed", self.reflects(change))
        self.assertIn("absolute", self.stops("git tag v1"))

    def test_memorize_works_through_a_long_file(self):
        lines = [
            f"- Module {number} keeps its own settings in its own folder." for number in range(300)
        ]
        (self.project / "CLAUDE.md").write_text("\n".join(lines))
        self.says("/memorize")
        offered, told = [], "More waits"
        while "More waits" in told:
            brief = self.brief()
            self.assertLess(len(brief), 12_000)
            offered += re.findall(r"rule/\d+: (.*)", brief)
            told = self.reflects(brief=brief)
        self.assertEqual(offered, [line[2:] for line in lines])

    def test_sharing_a_rule_takes_its_guards_along(self):
        name = self.ok("save", LINE, "--kind", "rule")["file"]
        self.answers("run: git commit on main")
        self.ok("share", name)
        [shared] = (self.project / ".agents" / "memory").glob("rule*.md")
        self.assertIn("git commit on main", shared.read_text())

    def test_a_shared_note_gets_keywords_without_a_change_to_its_file(self):
        path = self.write("cdn.md", text := "Purge the CDN after a release.\n", "project-shared")
        self.says("/memorize")
        brief = self.brief()
        self.assertIn("project-shared/cdn: ", brief.partition("<without-keywords>\n")[2])
        self.reflects({"topic": "project-shared/cdn", "keywords": ["stale assets"]}, brief=brief)
        self.assertIn("Purge the CDN", self.cli("recall", "stale assets").out)
        self.assertEqual(path.read_text(), text)
