import json
import time
from unittest import mock

from support.teaching import Teaching

from muse_memory.history import activity
from muse_memory.store import database, timeline
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace

RULE = "Always use pnpm, never npm."
REF = "project-personal/pnpm.md"


class Status(Teaching):
    def setUp(self):
        super().setUp()
        self.ok("save", RULE, "--topic", "pnpm", "--kind", "rule")

    def workspace(self):
        return Workspace(str(self.project), Caller(BY_USER))

    def record(self):
        return str(database.rows("SELECT entry FROM activity"))

    def guard(self, verb, *arguments):
        with self.workspace() as ws:
            entries = timeline.Timeline()
            getattr(entries, verb)(*arguments)
            entries.save(ws.project.id, "codex", "one")

    def test_with_no_hook_it_says_what_to_run(self):
        text = self.tool("memory_list", show="status")
        self.assertIn("No hook has ever run", text)
        self.assertIn("muse-memory install", text)

    def test_it_counts_what_was_told_and_names_what_was_never_used(self):
        for number in range(5):
            self.hook("SessionStart", f"s{number}")
        status = self.ok("status")
        self.assertEqual((status["sessions"], status["told"]), (5, {"digest": 5}))
        self.assertEqual((status["learned"], status["unused"]), ([REF], {REF: 5}))
        self.assertGreater(status["characters"], 5 * len(RULE))
        self.tool("memory_get", ref="pnpm")
        self.assertEqual(self.ok("status")["unused"], {})

    def test_a_change_of_course_is_known_only_once_the_turn_has_ended(self):
        self.guard("stopped", REF, "npm install")
        self.guard("stopped", "AGENTS.md:3", "git push -f")
        self.guard("add", timeline.REPEATED, ["AGENTS.md:3"])
        self.assertEqual(self.ok("status")["stopped"], {"open": 1, "repeated": 1})
        self.hook("Stop")
        self.guard("add", timeline.REPEATED, [REF])
        self.assertEqual(self.ok("status")["stopped"], {"changed-course": 1, "repeated": 1})

    def test_a_stopped_call_is_redacted(self):
        token = "ghp_" + "aB3dE5" * 6
        self.guard("stopped", REF, f"npm publish --token {token}")
        self.assertIn("npm publish", self.record())
        self.assertNotIn(token, self.record())

    def test_a_request_is_paired_with_its_answer(self):
        said = "No, that's wrong, you should have used the staging bucket for uploads."
        self.assertTrue(self.says(said).asks_to_reflect)
        self.assertEqual(self.ok("status")["asked"], {"open": 1})
        self.reflects({"text": "Uploads go to the staging bucket.", "because": said})
        self.assertEqual(self.ok("status")["asked"], {"answered": 1})
        self.assertNotIn("wrong", self.record())

    def test_a_correction_that_is_made_again_has_come_back(self):
        self.turn(RULE)
        self.assertEqual(self.ok("status")["came_back"], {REF: 1})

    def test_an_error_that_has_a_lesson_has_come_back(self):
        failure = ("pytest -q", "bash: pytest: command not found")
        self.says("Run the tests")
        self.fails(*failure)
        self.passes("uv run pytest -q", "3 passed")
        self.replies()
        self.reflects({"text": "Run `uv run pytest`.", "kind": "fix", "because": failure[1]})
        self.assertEqual(self.ok("status")["came_back"], {})
        self.says("Go on", "two")
        self.fails(*failure, "two")
        status = self.ok("status")
        self.assertEqual((list(status["came_back"].values()), status["told"]["error"]), ([1], 1))

    def test_a_private_turn_leaves_nothing(self):
        before = self.record()
        self.turn("Do we use pnpm or npm? <private>for the merger</private>")
        self.tool("memory_get", ref="pnpm")
        self.assertEqual(self.record(), before)

    def test_counts_follow_a_rename_and_a_share_and_go_with_a_purge(self):
        self.hook("SessionStart")
        self.guard("stopped", REF, "npm install left-pad")
        self.ok("rename", "pnpm", "manager")
        self.ok("share", "manager")
        with self.workspace() as ws:
            lines = activity.lines(ws, 7)
        self.assertEqual(
            {ref for line in lines for ref in line.refs}, {"project-shared/manager.md"}
        )
        self.ok("forget", "project-shared/manager", "--purge")
        self.assertEqual(self.files_holding("manager.md") + self.files_holding("left-pad"), [])

    def test_the_record_is_bounded_in_size_and_age(self):
        self.guard("stopped", REF, "npm ci")
        database.write("UPDATE activity SET time = time - 91 * 86400")
        self.hook("Stop")
        self.assertNotIn("npm ci", self.record())
        with mock.patch.object(timeline, "MOST_IN_A_DAY", 5):
            for _ in range(8):
                self.guard("stopped", REF, "npm ci")
            self.assertEqual(database.value("SELECT count(*) FROM activity"), 5)
            self.assertEqual(self.ok("status")["full_days"], 1)

    def test_sessions_that_the_released_version_noted_are_still_logged(self):
        with self.workspace() as ws:
            entry = {"time": time.time(), "project": ws.project.id, "verb": "session-end"}
        today = self.state / "activity" / time.strftime("%Y-%m-%d.log", time.gmtime())
        today.parent.mkdir()
        today.write_text("\n" + json.dumps({**entry, "host": "codex", "session": "old"}))
        (self.state / "format.json").write_text('{"format": 1}')
        self.assertEqual(self.ok("log")[0]["session"], "old")
