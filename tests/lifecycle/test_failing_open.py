import json
import os
import subprocess
import sys
import unittest

from support import ROOT
from support.hosts import HostSandbox

from muse_memory.hosts.event import EVENTS
from muse_memory.store import database

RULE = "Always run ruff before pushing"
FIELDS = "session_id cwd prompt transcript_path tool_name tool_input tool_response error source"
# With no HOME a hook asks the account database, which here names the sandbox.
WITH_ACCOUNT = """
import pwd, runpy, sys
pwd.getpwuid = lambda uid: pwd.struct_passwd(("u", "", uid, 0, "", sys.argv[1], ""))
runpy.run_path(sys.argv[2], run_name="__main__")
"""


class AnyInput(HostSandbox):
    def test_what_is_not_a_payload_gets_silence(self):
        for event in EVENTS:
            for data in (b"", b'\xff\xfe{"prompt": ', b"[1]"):
                with self.subTest(event=event, data=data):
                    self.assertEqual(self.hook(event, data=data).raw, b"")
        for data in (b"[" * 200_000, b" " * 17_000_000 + b"{}"):
            self.assertEqual(self.hook("UserPromptSubmit", data=data).raw, b"")
        self.assertEqual(self.errors_logged(), "")

    def test_fields_of_the_wrong_type_or_with_odd_text_are_no_error(self):
        for event in EVENTS:
            for value in ([{"text": 1}, None], "../\0\ud800"):
                with self.subTest(event=event, value=ascii(value)):
                    self.hook(event, **dict.fromkeys(FIELDS.split(), value))
                    self.assertEqual(self.errors_logged(), "")


class AnyEnvironment(HostSandbox):
    def test_text_survives_the_c_locale(self):
        rule, env = "Always write café as 咖啡 in the menu", {"LC_ALL": "C", "LANG": "C"}
        for event in reversed(EVENTS):
            self.hook(event, env=env, prompt=rule)
        self.hook("Stop", env=env)
        self.assertIn(rule, self.hook("SessionStart", env=env).context)
        self.assertEqual(self.errors_logged(), "")

    @unittest.skipIf(os.name == "nt", "POSIX accounts")
    def test_the_loop_works_with_no_environment_at_all(self):
        payload = json.dumps({"session_id": "one", "prompt": RULE}).encode()
        for module in [module for module, *_ in EVENTS.values()] + ["session_start"]:
            script = ROOT / "hooks" / f"{module}.py"
            command = [sys.executable, "-I", "-S", "-c", WITH_ACCOUNT, self.home, script]
            done = subprocess.run(
                command, input=payload, env={}, cwd=self.project, capture_output=True
            )
            self.assertEqual((done.returncode, done.stderr), (0, b""))
        self.assertIn(RULE.encode(), done.stdout)
        self.assertEqual(self.errors_logged(), "")

    def test_an_unwritable_home_gives_one_warning(self):
        home = self.root / "a-file"  # permissions would not stop root
        home.touch()
        env = {"HOME": str(home), "USERPROFILE": str(home)}
        notices = [self.hook(event, env=env, prompt=RULE).notice for event in EVENTS]
        self.assertRegex(notices[0], "^muse-memory cannot write to .* Make that folder writable.$")
        self.assertEqual(notices[1], notices[0])  # Muse shows it only with a prompt
        self.assertEqual(list(filter(None, notices[2:])), [])

    def test_a_newer_store_is_read_but_not_written(self):
        self.turn(RULE)
        (self.state / "format.json").write_text('{"format": 99}')
        opening = self.hook("SessionStart", "two")
        self.assertIn(RULE, opening.context)
        self.assertIn("upgrade the plugin", opening.notice)
        self.turn("Never commit the lock file")
        self.assertEqual((self.files_holding("lock file"), self.errors_logged()), ([], ""))

    def test_switched_off_means_nothing_said_and_nothing_learned(self):
        self.turn(RULE)
        self.configure(enabled=False)
        for event in EVENTS:
            self.assertEqual(self.hook(event, "two", prompt="Never push without ruff").raw, b"")
        self.assertEqual((self.files_holding("without ruff"), self.errors_logged()), ([], ""))


class Diagnostics(HostSandbox):
    def refuse(self, kind):
        """The database takes no record of this kind."""
        database.write(
            "CREATE TRIGGER IF NOT EXISTS refusal BEFORE INSERT ON records"
            f" WHEN NEW.kind = '{kind}' BEGIN SELECT RAISE(ABORT, 'refused'); END"
        )

    def fail_at_stop(self):
        self.refuse("bookmark")
        self.transcript("codex").write_text("{}\n")
        self.send("codex", "Stop")

    def test_a_failure_is_logged_and_reported_when_the_next_session_starts(self):
        self.fail_at_stop()
        self.assertRegex(self.errors_logged(), r"Z Stop: \w+Error: .*\n  File ")
        self.assertIn("the Stop hook failed", self.send("codex", "SessionStart").notice)
        database.write("DROP TRIGGER refusal")
        self.send("codex", "Stop")
        self.assertEqual(self.send("codex", "SessionStart").notice, "")

    def test_a_failure_in_mining_does_not_stop_filing(self):
        self.send("codex", "UserPromptSubmit", prompt=RULE)
        self.fail_at_stop()
        self.assertEqual(self.filed(), [RULE])

    def test_session_start_reports_its_own_failure(self):
        self.ok("save", RULE)
        self.refuse("session")
        self.assertIn("diagnostics.log", self.hook("SessionStart").notice)

    def test_a_full_log_is_rotated(self):
        self.state.mkdir(parents=True)
        for letter in "ab":
            (self.state / "diagnostics.log").write_text(letter * 300_000)
            self.fail_at_stop()
        logs = sorted(self.state.glob("diagnostics*"))
        self.assertEqual([log.name for log in logs], ["diagnostics.log", "diagnostics.log.1"])
        self.assertLess(len(self.errors_logged()), 5000)
        self.assertEqual(logs[1].read_text(), "b" * 300_000)
