"""A tool hook that ends early does all that the real one would have done."""

import json
import os
import subprocess
import sys
from unittest import mock

from guards.test_matching import COMMANDS
from support import ROOT
from support.teaching import HOST, Teaching

from muse_memory import hosts, shortcut
from muse_memory.lifecycle.hook import respond
from muse_memory.sessions.record import may_have_failed

BEFORE, AFTER = "PreToolUse", "PostToolUse"


class Shortcut(Teaching):
    def payload(self, event, tool, given, output="", **more):
        response = {"stdout": output, "stderr": ""} if tool == "Bash" else {"content": output}
        call = {"tool_name": tool, "tool_input": given, "tool_response": response}
        common = {"hook_event_name": event, "session_id": "one", "cwd": str(self.project)}
        return json.dumps({**common, **more, **call}).encode()

    def launch(self, event, tool, given, output="", **more):
        """As the launcher does it. Returns what the real hook said, or None if it was spared."""
        data = self.payload(event, tool, given, output, **more)
        with mock.patch.dict(os.environ, CLAUDE_PROJECT_DIR=str(self.project)):
            outcome = shortcut.answer(event, HOST, data)
            if outcome != shortcut.DONE:
                return respond(event, data, HOST, renews_cues=outcome == shortcut.STALE).decode()
        return None

    def settle(self):
        for _ in range(3):
            if self.runs("true") is None:
                return
        self.fail("the cues never become current")

    def runs(self, command, event=BEFORE, output="", **more):
        return self.launch(event, "Bash", {"command": command}, output, **more)

    def touches(self, name, tool="Read", event=AFTER, **more):
        return self.launch(
            event, tool, {"file_path": str(self.project / name), "content": "x"}, **more
        )

    def test_no_call_that_a_guard_would_stop_is_passed_over(self):
        for number, (line, (against, _)) in enumerate(COMMANDS.items()):
            self.write("r.md", f"---\nguard: [{json.dumps(line)}]\n---\nRule {number}\n")
            self.settle()
            for command in against:
                with self.subTest(line, command=command[:60]):
                    self.assertIsNotNone(self.runs(command))

    def test_quoting_inside_a_word_hides_no_command(self):
        self.ok("save", "Never run `yarn`")
        self.settle()
        for command in ('ya""rn', "'y'arn add"):
            self.assertIn("deny", self.runs(command) or "", command)

    def test_it_follows_a_new_rule_a_new_instruction_file_and_a_packages_own(self):
        (self.project / "web").mkdir()
        for make, command in (
            (lambda: self.ok("save", "Never run `yarn`"), "yarn"),
            (lambda: (self.project / "CLAUDE.md").write_text("Never run `tox`"), "tox"),
            (
                lambda: (self.project / "web/CLAUDE.md").write_text("Never use npm"),
                "cd web && npm i",
            ),
        ):
            self.settle()
            self.assertIsNone(self.runs(command))
            make()
            self.assertIn("deny", self.runs(command))

    def test_guards_that_are_compiled_after_a_skipped_scan_have_what_was_edited_in_place(self):
        note = self.write("tools.md", "Notes on the package manager.")
        self.write("quota.md", "The limits in quota.py come from billing.")
        with mock.patch("muse_memory.search.index.SMALL_SCOPE", 0):
            self.replies()
            self.settle()
            note.write_text('---\nkind: rule\nguard: ["run: npm"]\n---\nUse pnpm.')
            self.touches("other.py")
            self.assertIn("deny", self.runs("npm i") or "")

    def test_an_edit_is_checked_only_where_a_guard_could_match_it(self):
        self.ok("save", "Generated", "--guard", "edit: src/gen/", "--guard", "write: debugger")
        self.settle()
        self.assertIsNone(self.touches("src/a.ts", "Write", BEFORE))
        self.assertIn("deny", self.touches("src/gen/a.ts", "Write", BEFORE))
        self.assertIn("deny", self.runs("date > a", cwd=str(self.project / "src/gen")))

    def test_a_guarded_file_is_seen_through_a_link_and_from_the_folder_that_a_call_runs_in(self):
        (self.project / "gen").mkdir()
        (self.project / "link").symlink_to("gen")
        self.ok("save", "Generated", "--guard", "edit: gen/")
        self.settle()
        self.assertIn("deny", self.touches("link/a.ts", "Write", BEFORE))
        for key in ("workdir", "dir_path"):
            self.assertIsNotNone(self.launch(BEFORE, "Bash", {"command": "date > a", key: "gen"}))
        self.project /= "gen"
        self.settle()
        self.assertIn("deny", self.runs("date > a"))

    def test_every_way_of_writing_a_file_makes_a_step_owed(self):
        self.ok("save", "Lint first", "--guard", "first: ruff before git push")
        self.settle()
        for number, command in enumerate(("date >a.py", "sed -Ei s/a/b/ a.py", "touch a.py")):
            self.runs(command, AFTER, session_id=f"s{number}")
            self.assertIn("deny", self.runs("git push", session_id=f"s{number}"), command)

    def test_calls_reach_the_log_masked_and_in_order(self):
        secret = "ghp_" + "a1B2" * 9
        self.says("no, build it")
        self.settle()
        self.fails("make", "make: *** No rule to make target 'all'")
        self.assertIsNone(self.touches("Makefile", "Edit"))
        self.assertIsNone(self.runs(f'configure "{secret}"', AFTER))
        self.assertIsNone(self.runs("sub-task", AFTER, agent_id="child"))
        self.assertEqual(self.files_holding(secret), [])
        self.assertIsNone(self.runs("make", AFTER, "Built."))
        brief = self.brief()
        self.assertRegex(
            brief, r"Then: edited Makefile; ran `configure .*`; `make` showed no error"
        )
        self.assertNotIn("sub-task", brief)
        self.replies()
        self.assertEqual(list((self.state / "pending").iterdir()), [])

    def test_nothing_is_logged_in_a_private_conversation_or_once_memory_is_off(self):
        self.teaches("<private>zebra</private> go")
        self.says("go on")
        self.settle()
        self.runs("feed zebra", AFTER)
        self.says("a new matter", "two")
        self.runs("feed okapi", AFTER, session_id="two")
        self.assertNotEqual(self.files_holding("okapi"), [])
        self.ok("off")
        for _ in range(3):
            self.runs("feed okapi", AFTER, session_id="two")
        self.replies(session="two")
        self.assertEqual(self.files_holding("zebra") + self.files_holding("okapi"), [])

    def test_what_is_run_while_memory_is_off_is_not_kept_when_it_comes_on_in_the_same_turn(self):
        for session, off, on in (
            ("one", lambda: self.ok("off"), lambda: self.ok("on")),
            (
                "two",
                lambda: self.configure(session_log_days=0),
                lambda: self.configure(session_log_days=9),
            ),
        ):
            self.says("go", session)
            off()
            self.settle()
            for _ in range(2):
                self.runs("feed okapi", AFTER, session_id=session)
            self.assertEqual(self.files_holding("okapi"), [])
            on()
            self.replies("Fed the okapi.", session)
            self.assertEqual(self.files_holding("okapi"), [])

    def test_a_purge_reaches_the_end_of_a_long_call_in_an_open_turn(self):
        self.ok("save", "The okapi vault opens on Tuesdays.", "--topic", "vault")
        self.says("go")
        self.settle()
        self.assertIsNone(self.runs(f"say {'la ' * 400} okapi vault opens on Tuesdays", AFTER))
        self.ok("forget", "vault", "--purge")
        self.assertEqual(self.files_holding("okapi"), [])

    def test_a_conversation_that_a_purge_has_made_private_logs_no_more_calls(self):
        self.ok("save", "The okapi vault opens on Tuesdays.", "--topic", "vault")
        self.teaches("so the okapi vault opens on Tuesdays?")
        self.says("go")
        self.ok("forget", "vault", "--purge")
        self.settle()
        self.runs("say okapi vault", AFTER)
        self.replies()
        self.assertEqual(self.files_holding("okapi"), [])

    def test_a_hidden_failure_the_web_and_a_step_that_is_owed_reach_the_real_hook(self):
        self.ok("save", "Lint first", "--guard", "first: ruff before git push")
        self.settle()
        self.assertIsNotNone(self.runs("cat -A a | head", AFTER, "cat: illegal option -- A"))
        self.assertIsNotNone(self.runs("curl https://example.invalid", AFTER))
        self.assertIsNotNone(self.touches("a.py", "Edit"))
        self.assertIn("deny", self.runs("git push"))

    def test_an_error_in_the_output_counts_only_where_the_exit_status_may_be_hidden(self):
        self.settle()
        self.assertIsNone(self.runs("make", AFTER, "error: no rule"))
        for hiding in ("make | tail", "make; true", "make\ntrue", "make || true"):
            self.assertIsNotNone(self.runs(hiding, AFTER, "error: no rule"), hiding)

    def test_an_error_counts_where_the_host_gives_no_exit_status(self):
        call = {"tool_name": "Bash", "tool_input": {"command": "make lint"}, "tool_use_id": "c"}
        payload = {**call, "tool_response": "make: *** No rule to make target 'lint'.  Stop."}
        self.assertTrue(may_have_failed(hosts.parse_event(AFTER, payload, "codex").tool))

    def test_only_the_gh_commands_that_read_reach_the_real_hook(self):
        self.settle()
        self.assertIsNone(self.runs("gh pr create --fill", AFTER))
        for reading in ("gh issue view 4", "gh pr diff", "gh api repos/a/b", "gh search code x"):
            self.assertIsNotNone(self.runs(reading, AFTER), reading)

    def test_a_files_note_is_told_once_in_each_context(self):
        self.ok("save", "The limits in api/quota.py come from billing.")
        self.settle()
        self.assertIsNone(self.touches("api/other.py"))
        for _ in range(2):
            self.assertIn("billing", self.touches("api/quota.py"))
            self.assertIsNone(self.touches("api/quota.py"))
            self.assertIn("billing", self.touches("api/quota.py", agent_id=os.urandom(4).hex()))
            self.configure(session_start_max_chars=200)
            self.send(HOST, "SessionStart", session_id="one", source="clear")
            self.settle()

    def test_damaged_cues_are_made_again(self):
        self.ok("save", "Never run `yarn`")
        for number, damage in enumerate((b"", b"\xff" * 99, b"i\0\0\0\0")):
            self.settle()
            next((self.state / "guards").glob("*.cues")).write_bytes(damage)
            self.assertIn("deny", self.runs(f"yarn {number}"))

    def test_it_loads_neither_json_nor_the_database(self):
        self.says("go")
        self.settle()
        for event, script in ((BEFORE, "pre_tool_use"), (AFTER, "post_tool_use")):
            command = [sys.executable, "-I", "-S", "-X", "importtime", ROOT / f"hooks/{script}.py"]
            for _ in range(2):  # the first may have bytecode to write
                done = subprocess.run(
                    [*command, HOST],
                    input=self.payload(event, "Bash", {"command": "make check"}),
                    env={**os.environ, "CLAUDE_PROJECT_DIR": str(self.project)},
                    capture_output=True,
                )
            loaded = {line.rpartition("| ")[2].strip() for line in done.stderr.decode().split("\n")}
            self.assertEqual(
                loaded & {"muse_memory.shortcut", "json", "re", "sqlite3"}, {"muse_memory.shortcut"}
            )
