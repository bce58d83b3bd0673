"""Muse's published rules for a hook's process and output. No live Muse is involved."""

import json
import os
import shutil
import subprocess
import sys
from unittest import mock

from support import ROOT
from support.hosts import HostSandbox

from muse_memory import hosts
from muse_memory.store import records

RULE = "Always run make check before committing."


def render(name, context, notices):
    event = hosts.parse_event(name, {}, "muse")
    return hosts.named("muse").render(event, context, notices, "", None)


class Environment(HostSandbox):
    def test_moved_data_and_config_are_found_although_xdg_is_hidden(self):
        config = self.root / "config" / "muse" / "memory" / "config.json"
        config.parent.mkdir(parents=True)
        config.write_text('{"capture_enabled": false}')
        moved = {"XDG_DATA_HOME": self.root / "data", "XDG_CONFIG_HOME": self.root / "config"}
        os.environ.update({name: str(path) for name, path in moved.items()})
        self.ok("save", "Always store readings in UTC")
        for name in moved:
            del os.environ[name]
        self.data = self.root / "data" / "muse"
        self.assertIn("readings in UTC", self.send("muse", "SessionStart").context)
        self.send("muse", "UserPromptSubmit")
        self.assertEqual(self.files_holding(RULE), [])
        self.assertFalse((self.home / ".local").exists())

    def test_a_tools_directory_is_not_taken_for_the_workspace(self):
        elsewhere = self.repository("vendored")
        self.send("muse", "SessionStart")
        self.send("muse", "UserPromptSubmit", prompt="Install it")
        failure = json.dumps({"exit_code": 127, "output": "bash: uv: command not found"})
        call = {"tool_input": {"command": "uv sync"}, "tool_response": failure}
        self.send("muse", "PostToolUse-bash-subdir", cwd=elsewhere, **call)
        self.send("muse", "Stop")
        self.assertIn("uv: command not found", self.reflect_in("muse"))
        self.assertNotIn("uv sync", self.reflect_in("muse", elsewhere))
        self.write("uv.md", "The uv.lock file is generated.")
        call = {"tool_name": "read_file", "tool_input": {"path": self.project / "uv.lock"}}
        said = self.send("muse", "PostToolUse-bash-subdir", cwd=elsewhere, **call)
        self.assertEqual(said.files, ["uv.md"])

    def test_a_child_neither_gets_the_digest_nor_ends_its_parents_session(self):
        self.ok("save", RULE)
        self.send("muse", "SessionStart")
        self.assertEqual(self.send("muse", "SessionStart", session_id="child").raw, b"")
        self.send("muse", "SessionEnd", session_id="child")
        self.assertEqual(len(records.SESSIONS.of()), 1)
        self.send("muse", "SessionEnd")
        self.assertEqual(len(records.SESSIONS.of()), 0)

    def test_the_installed_plugin_gains_no_file_with_or_without_a_cache(self):
        plugin = self.root / "plugin"
        for folder in ("hooks", "mcp", "muse_memory"):
            shutil.copytree(ROOT / folder, plugin / folder, ignore=lambda *_: ["__pycache__"])
        before = sorted(plugin.rglob("*"))
        (self.root / "a-file").touch()
        payload = json.dumps(self.sample("muse", "UserPromptSubmit")).encode()
        scripts = [*plugin.glob("hooks/[a-z]*.py"), plugin / "mcp" / "server.py"]
        self.assertGreaterEqual(len(scripts), 8)
        for cache, chosen in (("cache", scripts), ("a-file", scripts[-2:])):
            env = {**os.environ, "XDG_CACHE_HOME": str(self.root / cache)}
            for script in chosen:
                command = [sys.executable, "-S", str(script)]
                subprocess.run(command, input=payload, env=env, capture_output=True, check=True)
        self.assertEqual(sorted(plugin.rglob("*")), before)
        self.assertTrue(list((self.root / "cache").rglob("*.bundle")))


class Output(HostSandbox):
    def at_two_prompts(self, host="muse"):
        return [self.send(host, "UserPromptSubmit", prompt="Hello").notice for _ in range(2)]

    def test_a_warning_from_the_start_is_shown_with_the_first_prompt(self):
        config = self.home / ".config/muse/memory/config.json"
        config.parent.mkdir(parents=True)
        config.write_text("{broken")
        warning = self.send("muse", "SessionStart").notice
        self.assertIn("nothing is learned", warning)
        self.assertEqual(self.at_two_prompts(), [warning, ""])

    def test_the_documented_smoke_test_saves_its_rule(self):
        self.assertIn(f'"{RULE}"', (ROOT / "docs/install.md").read_text("utf-8"))
        self.turn(RULE, f"echo: {RULE}")
        self.assertEqual(self.filed(), [RULE])

    def test_a_failure_to_start_is_shown_with_the_first_prompt(self):
        self.starts_hook_scripts = False
        with mock.patch("muse_memory.recall.opening.build", side_effect=RuntimeError):
            self.send("muse", "SessionStart")
        first, second = self.at_two_prompts()
        self.assertIn("could not load your memory", first)
        self.assertEqual(second, "")

    def test_a_store_that_could_not_hold_a_warning_is_reported_with_a_prompt(self):
        self.state.parent.mkdir(parents=True, exist_ok=True)
        self.state.write_text("not a folder")
        self.send("muse", "SessionStart")
        self.assertIn("cannot write to", self.at_two_prompts()[0])

    def test_the_largest_output_fits_every_hosts_limit(self):
        for character in ("a", "部", "😀", '"', "\x01"):
            with self.subTest(character=character):
                raw = render("SessionStart", [character * 100] * 200, [character * 5000])
                output = json.loads(raw)
                self.assertLessEqual(len(raw), 16_384)
                self.assertLessEqual(len(output["systemMessage"]), 1000)
                context = output["hookSpecificOutput"]["additionalContext"]
                self.assertLessEqual(len(context.encode()), 10_000)

    def test_a_generous_budget_does_not_void_the_digest(self):
        self.configure(session_start_max_chars=50_000)
        for number in range(80):
            self.write(f"{number}.md", f"---\npinned: true\n---\n{'部署方案' * 30} {number}\n")
        said = self.send("muse", "SessionStart")
        self.assertTrue(said.lines)
        self.assertLessEqual(len(said.raw), 10_000)

    def test_events_that_refuse_context_never_get_it(self):
        for event in ("Stop", "PreCompact", "SessionEnd"):
            self.assertEqual(render(event, ["Something"], []), b"")
