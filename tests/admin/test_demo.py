import os
import shutil
from unittest import mock

from support import Sandbox

from muse_memory.hosts import plugin_copy

LESSONS = {"correction_learned", "failure_learned", "rule_opens_session", "fix_comes_back"}


class Demo(Sandbox):
    def test_it_shows_the_loop_as_text_and_leaves_the_user_alone(self):
        temporary = self.root / "temporary"
        temporary.mkdir()
        self.configure(enabled=False)
        before = sorted(self.root.rglob("*"))
        env = {"XDG_DATA_HOME": str(self.root / "data"), "TMPDIR": str(temporary)}
        process = self.cli_process("demo", env=env)
        out, err = process.communicate(timeout=120)
        self.assertEqual((process.returncode, err), (0, b""), out.decode())
        text = out.decode()
        self.assertIn("scripted", text.splitlines()[0])
        self.assertLessEqual(len(text.splitlines()), 40)
        self.assertIn('saved "Run ruff before pushing', "\n".join(text.splitlines()[:24]))
        later = text.partition("Session 3")[2]
        self.assertRegex(later, r"git push  ->  stopped\n.*`ruff` first")
        self.assertRegex(later, r"(?s)Run ruff before.*make test.*you> .*\(nothing\)")
        self.assertEqual(sorted(self.root.rglob("*")), before)
        program = "muse-memory" if shutil.which("muse-memory") else "-m muse_memory"
        self.assertIn(f"{program} install", later)

    def failing_with(self, path, source):
        """The checks that fail, and the errors, when one file of the plugin is replaced."""
        environment = dict(os.environ)
        broken = {**plugin_copy.contents(), path: source.encode()}
        with mock.patch.object(plugin_copy, "contents", return_value=broken):
            result = self.cli("demo", "--json")
        self.assertEqual((result.status, result.json["ok"]), (1, False))
        self.assertEqual(dict(os.environ), environment)
        failed = {name for name, passed in result.json["checks"].items() if not passed}
        return failed, result.json["errors"]

    def test_it_fails_and_says_why_when_a_hook_is_broken(self):
        handler = "def handle(hook):\n    raise KeyError('broken on purpose')\n"
        failed, errors = self.failing_with("muse_memory/lifecycle/post_tool_use.py", handler)
        self.assertEqual(failed, {*LESSONS, "rule_stops_the_call", "hooks_ran_cleanly"})
        self.assertIn("broken on purpose", errors[0])

    def test_nothing_is_learned_when_the_server_is_broken(self):
        failed, errors = self.failing_with("mcp/server.py", "raise SystemExit('no server')")
        self.assertEqual(failed, {*LESSONS, "rule_stops_the_call", "hooks_ran_cleanly"})
        self.assertIn("no server", errors[0])

    def test_it_fails_when_a_hook_speaks_at_every_prompt(self):
        handler = "def handle(hook):\n    hook.context.append('Hello')\n"
        failed, _ = self.failing_with("muse_memory/lifecycle/user_prompt_submit.py", handler)
        self.assertIn("unrelated_is_silent", failed)
