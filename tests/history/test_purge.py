"""A purge, checked by searching every byte."""

import shutil

from support import FIXTURES, Sandbox
from support.teaching import Teaching

from muse_memory.store import database, files, records
from muse_memory.store.scope import has_sidecars

FACT = "Always route the zanzibar traffic through quokka first."


class Purge(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", "Staging listens on 8443", "--topic", "deploy")
        self.ok("save", FACT, "--topic", "wombat", "--pin")

    def purged(self, ref="wombat"):
        result = self.ok("forget", ref, "--purge")
        for word in ("zanzibar", "quokka", "wombat"):
            self.assertEqual(self.files_holding(word), [], word)
        self.assertEqual((result["remaining"], self.errors_logged()), ([], ""))
        return result

    def test_its_keywords_and_the_topics_that_hold_its_guards_go_too(self):
        records.KEYWORDS.put("", files.mark_of(f"- {FACT}"), {"words": ["quokka"]})
        self.write("guards/one.md", f"---\nkind: guard\nguard: 'run: curl'\n---\n{FACT}\n")
        other = self.write("guards/two.md", "---\nkind: guard\n---\nNever fetch by hand\n")
        self.purged()
        self.assertTrue(other.exists())

    def test_it_clears_every_place_and_says_which(self):
        self.ok("recall", "zanzibar")
        self.hook("SessionStart")
        self.hook("UserPromptSubmit", prompt=f"Remember that we {FACT.lower()}")
        self.hook("PreCompact")
        self.write(".archive/wombat.md", "An older zanzibar note\n")
        (self.state / "projects" / "0.json.corrupt-1").write_text(FACT)
        self.assertLessEqual(
            {"topics", "archive", "history", "log", "MEMORY.md", "index", "use counts", "sessions"},
            set(self.purged()["removed"]),
        )
        self.assertEqual((self.topics(), self.proposals()), (["deploy.md"], []))
        self.assertEqual(self.ok("recall", "staging")[0]["file"], "deploy.md")

    def test_a_topic_in_the_trash(self):
        self.ok("forget", "wombat")
        self.assertEqual(self.purged()["removed"]["trash"], 1)

    def test_a_topic_of_which_only_the_history_is_left(self):
        (self.folder() / "wombat.md").unlink()
        self.purged()

    def captured(self, path, text, fields=""):
        self.write(path, f"---\nsource: auto\n{fields}\n---\n{text}\n")

    def test_the_copies_that_sweeps_made_go_too(self):
        self.captured(".archive/same.md", FACT, "superseded_by: wombat.md")
        self.captured(".archive/wombat-earlier.md", "A quokka came by", "title: Old (earlier)")
        self.captured(".archive/other.md", "Ferries leave hourly", "superseded_by: wombat.md")
        copies = ["project-personal/same.md", "project-personal/wombat-earlier.md"]
        self.assertEqual(sorted(self.purged()["copies"]), copies)
        self.assertEqual(self.topics("--archived"), ["other.md"])

    def test_what_a_sweep_merged_into_another_topic_is_taken_out(self):
        self.captured("wombat.md", f"- {FACT}", "superseded_by: routes.md")
        self.captured("routes.md", f"- Ferries leave hourly\n\n- {FACT}")
        self.purged()
        self.assertEqual(self.ok("show", "routes")["text"], "- Ferries leave hourly\n")

    def test_another_topic_that_has_taken_its_earlier_name_stays(self):
        self.ok("rename", "wombat", "routes")
        self.ok("save", "Ferries leave hourly", "--topic", "wombat")
        self.ok("forget", "routes", "--purge")
        self.assertEqual(self.files_holding("zanzibar"), [])
        self.assertEqual(self.topics(), ["deploy.md", "wombat.md"])

    def test_earlier_names_and_earlier_texts(self):
        self.write("wombat.md", "Rewritten by hand\n")
        self.ok("rename", "wombat", "routes")
        self.ok("share", "routes")
        self.assertIn("git history", self.purged("project-shared/routes")["out_of_reach"][0])

    def test_a_link_to_it_goes_and_the_topic_that_had_the_link_stays(self):
        self.ok("save", "Route directly", "--topic", "routes", "--supersedes", "wombat")
        self.purged()
        self.assertEqual(self.ok("show", "routes")["text"], "- Route directly\n")

    def test_a_capture_that_was_filed_from_the_queue(self):
        self.purged()
        self.turn(f"From now on, {FACT.lower()}")
        [name] = set(self.topics()) - {"deploy.md"}
        self.purged(name)

    def test_what_another_topic_quotes_is_reported_and_left(self):
        path = self.write("minutes.md", f"We agreed. {FACT} Then lunch.\n")
        self.assertIn(str(path), self.ok("forget", "wombat", "--purge")["remaining"])
        self.assertIn(FACT, path.read_text())

    def test_it_cannot_be_undone_and_other_changes_still_can(self):
        self.purged()
        self.assertIn("cannot be undone", self.cli("undo").error)
        purge, save = self.ok("log")
        self.assertEqual((purge["verb"], purge["files"]), ("purge", []))
        self.assertEqual(self.ok("undo", save["change"])["files"], ["project-personal/deploy.md"])

    def test_an_original_from_1_1_0_is_named_and_left(self):
        old = self.home / ".config" / "muse" / "memories" / "global"
        shutil.copytree(FIXTURES / "store-1.1.0" / "project-personal", old)
        result = self.ok("forget", "global/job-queue", "--purge")
        self.assertIn(f"the 1.1.0 original {old / 'job-queue.md'}", result["out_of_reach"])
        self.assertTrue(has_sidecars(str(old)) and (old / "job-queue.md").exists())


class PurgeAmongSessions(Teaching):
    def assert_gone(self, *words):
        for word in words or ("zanzibar", "quokka"):
            self.assertEqual(self.files_holding(word), [], word)
        self.assertEqual(self.errors_logged(), "")

    def test_the_request_and_the_agents_later_commands_and_replies_leave_no_copy(self):
        for session, request in enumerate((f"Erase the note that says: {FACT}", "Erase that note")):
            self.ok("save", FACT, "--topic", "wombat")
            self.says(request, str(session))
            self.assertNotIn("error", self.tool("memory_purge", ref="wombat.md"))
            self.passes(f"grep -r '{FACT}' .", session=str(session))
            self.replies(f"I erased: {FACT}", str(session))
            self.teaches("what did it say?", f"It said: {FACT}", str(session))
            self.assert_gone()

    def test_a_global_topic_goes_from_another_projects_log_guards_and_damaged_files(self):
        rule = "Never run `quokka` on the zanzibar cluster"
        self.ok("save", rule, "--topic", "wombat", "--scope", "global", "--guard", "run: quokka")
        first, self.project = self.project, self.repository("other")
        self.opens("one")
        self.says("deploy it")
        call = {"tool_name": "Bash", "tool_input": {"command": "quokka on the zanzibar cluster"}}
        self.assertIn(b"deny", self.send("claude-code", "PreToolUse", session_id="one", **call).raw)
        self.fails("quokka on the zanzibar cluster", "bash: line 1: quokka: command not found")
        self.replies(f"I remember: {rule}")
        self.ok("save", "Ferries leave hourly", "--topic", "ferries")
        [history] = self.state.glob("scopes/*/personal/history/*")
        (history / "00000009.json.corrupt-1").write_text(rule)
        self.ok("forget", "global/wombat", "--purge", cwd=first)
        self.assert_gone("zanzibar", "wombat")

    def test_the_turn_that_taught_it_goes_though_the_note_has_other_words(self):
        self.teaches("ugh, send it via the okapi box first, do that from now on")
        self.reflects({"text": FACT, "kind": "rule", "because": "do that from now on"})
        [name] = self.topics()
        self.ok("forget", name, "--purge")
        self.assert_gone("okapi", "zanzibar")

    def test_another_live_session_stays_private(self):
        self.ok("save", FACT, "--topic", "wombat", "--pin")
        self.opens("two")
        self.teaches("<private>the okapi deal</private>", session="two")
        self.ok("forget", "wombat", "--purge")
        self.teaches("go on", "The okapi deal is signed.", "two")
        self.assert_gone("okapi", "zanzibar")

    def test_a_database_that_was_set_aside_loses_the_text_too(self):
        self.ok("save", FACT, "--topic", "wombat")
        self.teaches("what about the traffic?", FACT)
        database.close()
        file = self.state / "state.db"
        file.write_bytes(b"noise" * 9 + file.read_bytes())
        self.ok("forget", "wombat", "--purge")
        self.assert_gone()

    def test_another_projects_proposal_about_a_namesake_stays(self):
        self.ok("save", FACT, "--topic", "wombat")
        first, self.project = self.project, self.repository("other")
        self.hold("Always keep wombat.md short.")
        self.ok("forget", "wombat", "--purge", cwd=first)
        self.assertEqual(len(self.proposals()), 1)
