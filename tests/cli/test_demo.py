import os
import shutil
from unittest import mock

from support import Sandbox

from muse_memory.hosts.install import package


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
        second = out.decode().partition("Session 2")[2]
        self.assertRegex(second, r"(?s)Always run ruff.*you> .*integer cents.*you> .*\(nothing\)")
        self.assertEqual(sorted(self.root.rglob("*")), before)
        program = "muse-memory" if shutil.which("muse-memory") else "-m muse_memory"
        self.assertIn(f"{program} install", second)

    def test_it_fails_and_says_why_when_a_hook_is_broken(self):
        handler = b"def handle(hook):\n    raise KeyError('broken on purpose')\n"
        broken = {**package.contents(), "muse_memory/lifecycle/user_prompt_submit.py": handler}
        environment = dict(os.environ)
        with mock.patch.object(package, "contents", return_value=broken):
            result = self.cli("demo", "--json")
        self.assertEqual((result.status, result.json["ok"]), (1, False))
        failed = {name for name, passed in result.json["checks"].items() if not passed}
        self.assertEqual(set(result.json["checks"]) - failed, {"unrelated_is_silent"})
        self.assertIn("broken on purpose", result.json["errors"][0])
        self.assertEqual(dict(os.environ), environment)
