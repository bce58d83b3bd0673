"""The manifests' hook commands, run in each shell that is at hand."""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest

from support import OUTER_ENV, ROOT, Sandbox

from muse_memory.admin import install
from muse_memory.workspace import diagnostics

BLOCKS = 2
SHELLS = {
    "command": ("sh", "dash", "bash", "zsh", "fish"),
    "commandWindows": ("sh", "pwsh"),
}


def declared(folder, event):
    return json.loads((ROOT / folder / "hooks.json").read_text())["hooks"][event][0]["hooks"][0]


@unittest.skipIf(os.name == "nt", "links python3")
class Launchers(Sandbox):
    def setUp(self):
        super().setUp()
        self.plugin, self.bin = self.root / "a plugin", self.root / "bin"
        install.copy_plugin(str(self.plugin))
        self.bin.mkdir()
        (self.bin / "python3").symlink_to(sys.executable)

    def placed(self, text):
        return re.sub(r"\$\{\w*PLUGIN_ROOT\}", str(self.plugin), text)

    def commands(self, event):
        hook = declared(".claude-plugin", event)
        yield "claude-code", [hook["command"], *map(self.placed, hook["args"])]
        manifest = json.loads((ROOT / ".muse-plugin/plugin.json").read_text())
        (argv,) = (h["command"] for h in manifest["capabilities"]["hooks"] if h["event"] == event)
        yield "muse", [str(self.plugin / word) if "/" in word else word for word in argv]
        for key, shells in SHELLS.items():
            for shell in filter(None, (shutil.which(s, path=OUTER_ENV["PATH"]) for s in shells)):
                yield "codex", [shell, "-c", self.placed(declared(".codex-plugin", event)[key])]

    def start(self, command, **payload):
        quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        return subprocess.run(
            command,
            input=json.dumps({"cwd": str(self.project), **payload}).encode(),
            env={**os.environ, **quiet, "PATH": str(self.bin)},
            cwd=self.project,
            capture_output=True,
            timeout=60,
        )

    def test_each_runs_the_hook_as_its_own_host_and_leaves_no_bytecode(self):
        self.ok("save", "Never force push", "--kind", "rule")
        for number, (host, command) in enumerate(self.commands("SessionStart")):
            done = self.start(command, session_id=f"s{number}", source="startup")
            self.assertIn(b"Never force push", done.stdout, (command, done.stderr))
            self.assertEqual([run[0] for run in diagnostics.last_runs()], [host])
            diagnostics.forget_runs(host)
        self.assertEqual(list(self.plugin.rglob("*.pyc")), [])

    def test_a_removed_plugin_blocks_nothing(self):
        shutil.rmtree(self.plugin)
        for _, command in self.commands("UserPromptSubmit"):
            self.assertEqual(self.start(command).returncode, 1, command)

    def test_a_missing_python_blocks_nothing(self):
        (self.bin / "python3").unlink()
        for _, command in list(self.commands("PreToolUse"))[
            2:
        ]:  # the others have no shell to start
            self.assertNotIn(self.start(command).returncode, (0, BLOCKS), command)

    def test_a_python_that_cannot_read_the_package_blocks_nothing(self):
        (self.plugin / "muse_memory/__init__.py").write_text("syntax of a later Python")
        for _, command in self.commands("PreToolUse"):
            done = self.start(command)
            self.assertEqual((done.returncode, done.stdout), (0, b""), command)

    def test_the_line_for_windows_has_no_operator_or_variable(self):
        line = self.placed(declared(".codex-plugin", "Stop")["commandWindows"])
        self.assertRegex(line, r'\Apython3( [\w-]+| "[^"$%`]+")+\Z')

    def test_a_hook_loads_no_other_host_and_no_transcript_or_install_code(self):
        for event in ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"):
            _, (python, *args) = next(self.commands(event))
            call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "prompt": "hello"}
            log = self.start([python, "-X", "importtime", *args], **call).stderr.decode()
            loaded = set(re.findall(r"muse_memory\.hosts\.(\S+)", log))
            shared = {"contract", "event", "output", "slash_commands", "instructions"}
            self.assertEqual(loaded - shared, {"claude_code"}, event)
