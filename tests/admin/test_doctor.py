import json
import os
import sqlite3
import sys
import time
import unittest
from unittest import mock

from support import Sandbox

from muse_memory import __version__
from muse_memory.admin import doctor
from muse_memory.workspace import diagnostics


class Doctor(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("list")  # while git is still on PATH
        self.bin = self.root / "bin"
        self.bin.mkdir()
        os.environ["PATH"] = str(self.bin)

    def problems(self, check):
        checks = self.cli("doctor", "--json").json["checks"]
        found = [c for c in checks if c["check"] == check and not c["ok"]]
        return [f"{c['detail']} -> {c['remedy']}" for c in found]

    def assert_problem(self, check, pattern):
        (problem,) = self.problems(check)
        self.assertRegex(problem, pattern)

    def program(self, name, script="exit 0"):
        path = self.bin / (f"{name}.cmd" if os.name == "nt" else name)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def install_in_codex(self, version=__version__):
        cache = self.home / ".codex/plugins/cache/muse-memory/muse-memory/1/.codex-plugin"
        cache.mkdir(parents=True)
        (cache / "plugin.json").write_text(json.dumps({"version": version}))
        config = '[plugins."muse-memory@muse-memory"]\nenabled = true\n'
        (self.home / ".codex/config.toml").write_text(config)

    def ran(self, event, outcome, seconds_ago):
        diagnostics.note_run("codex", event, outcome)
        then = time.time() - seconds_ago
        os.utime(self.state / "runs" / f"codex.{event}", (then, then))

    def test_it_keeps_the_keys_of_the_earlier_version(self):
        self.configure(max_chars_per_file=500)
        self.write("long.md", "word " * 200)
        report = self.cli("doctor", "--json").json
        scope = report["scopes"]["project-personal"]
        self.assertEqual(
            [scope[key] for key in ("files", "pending", "archived", "oversized")],
            [1, 0, 0, ["long.md"]],
        )
        self.assertLessEqual({"indexed", "chunks", "stale"}, set(scope["index"]))
        self.assertEqual(report["cwd"], str(self.project))
        self.assertEqual(report["diagnostics"], str(self.state / "diagnostics.log"))

    @unittest.skipIf(os.name == "nt", "needs a shell script")
    def test_a_working_installation_has_no_problem(self):
        self.program("python3", f'exec "{sys.executable}" "$@"')
        self.install_in_codex()
        self.hook("SessionStart", transcript_path="rollout-1.jsonl")
        text = self.cli("doctor").out
        self.assertRegex(text, r"codex +SessionStart +just now +ok\n\nNo problems found.")
        self.ok("doctor")

    def test_a_problem_is_shown_with_its_remedy_and_the_status_is_1(self):
        result = self.cli("doctor")
        self.assertEqual(result.status, 1)
        self.assertRegex(result.out, r"PROBLEM +hosts +none of .*\n +Fix: install one")

    def test_a_problem_fails_under_json_too(self):
        result = self.cli("doctor", "--json")
        self.assertEqual((result.status, result.json["ok"]), (1, False))

    def test_a_disabled_plugin_is_one_problem_even_if_its_hooks_once_ran(self):
        plugins = self.home / ".claude" / "plugins"
        plugins.mkdir(parents=True)
        name = "muse-memory@muse-memory"
        installed = {"plugins": {name: [{"version": __version__}]}}
        (plugins / "installed_plugins.json").write_text(json.dumps(installed))
        self.assert_problem("activity", "no hook has ever run -> Start a new session$")
        (plugins.parent / "settings.json").write_text(json.dumps({"enabledPlugins": {name: False}}))
        self.assertEqual(self.problems("activity"), [])
        diagnostics.note_run("claude-code", "Stop", diagnostics.OK)
        self.assert_problem("hosts", f"is disabled -> .*claude plugin enable {name};")

    def test_a_missing_python3_and_windows_stand_in_for_it(self):
        self.assert_problem("python", "no python3")
        self.program("python3", "exit 49")
        with mock.patch("platform.system", return_value="Windows"):
            self.assert_problem("python", "Store.*python3.exe")

    def test_a_python_without_sqlite(self):
        with mock.patch.dict(sys.modules, sqlite3=None):
            self.assert_problem("fts5", "lacks it")

    def test_a_host_without_the_plugin(self):
        self.program("codex")
        self.assert_problem("hosts", "Codex does not have .* install --host codex")

    def test_a_host_with_another_version(self):
        self.install_in_codex("1.1.0")
        self.assert_problem("hosts", "version 1.1.0.* install --host codex")

    def test_hooks_that_never_ran_get_the_hosts_own_remedy(self):
        self.install_in_codex()
        diagnostics.note_run("claude-code", "Stop", diagnostics.OK)
        self.assert_problem("activity", "Codex .* no hook has ever run.*Hooks need review")

    def test_hooks_that_fell_silent_after_an_upgrade(self):
        self.install_in_codex()
        self.ran("Stop", diagnostics.OK, 3600)
        self.assertEqual(self.problems("activity"), [])
        (self.state / "plugin").mkdir()
        self.assert_problem("activity", "since the last install.*Hooks need review")

    def test_a_killed_hook_is_a_problem_unless_it_is_session_end(self):
        self.ran("SessionEnd", diagnostics.RUNNING, 7200)
        self.ran("PostToolUse", diagnostics.RUNNING, 1)
        self.ran("Stop", diagnostics.RUNNING, 7200)
        self.assert_problem("hooks", "^Stop in codex was killed")
        self.assertRegex(self.cli("doctor").out, r"SessionEnd +2 hours ago .*\(normal\)")

    def test_a_failed_hook_points_to_the_log(self):
        self.ran("Stop", diagnostics.FAILED, 5)
        self.assert_problem("hooks", "failed.*diagnostics.log")

    def test_keys_that_a_repository_may_not_set_are_named(self):
        (self.project / ".muse").mkdir()
        (self.project / ".muse/memory.json").write_text('{"stale_days": 1}')
        self.assert_problem("config", "memory.json.*stale_days")

    def test_being_switched_off_is_said(self):
        self.configure(enabled=False)
        self.assert_problem("config", "enabled is false.*config.json")

    def test_corrupt_state_is_reported_by_the_run_that_finds_it(self):
        self.hook("UserPromptSubmit", prompt="Always run ruff before pushing")
        (self.state / "state.db").write_text("not a database, " * 500)
        self.assert_problem("state", "state.db.corrupt-.*delete it")

    def test_a_newer_format(self):
        (self.state / "format.json").write_text('{"format": 999}')
        self.assert_problem("store", "newer.*upgrade")

    def test_a_file_where_a_scope_should_be(self):
        self.folder("global").parent.mkdir(parents=True, exist_ok=True)
        self.folder("global").write_text("")
        self.assert_problem("scopes", "global cannot be saved to -> make .*personal a folder")

    def test_topics_that_need_a_person_reach_the_agent_too(self):
        self.write("odd.md", "\ufeff---\r\ntitle: a: b\r\n---\r\nFine.\r\n")
        self.write("clash.md", "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n")
        self.write("huge.md", "x" * 1_100_000)
        clash, huge = sorted(self.problems("topics"))
        self.assertRegex(clash, "clash.md has merge markers -> resolve")
        self.assertRegex(huge, "huge.md is over 1 MiB -> split")
        self.assertIn("clash.md has merge markers; resolve", self.tool("memory_stats"))

    def test_an_overflowed_queue_until_it_is_cleared(self):
        self.configure(max_pending=1)
        self.hook("UserPromptSubmit", prompt="Always run ruff first. Never push to main directly.")
        self.assert_problem("overflow", "was full.*max_pending")
        self.ok("reject", "all")
        self.assertEqual(self.problems("overflow"), [])

    def test_an_index_that_cannot_be_used(self):
        self.write("note.md", "A note.")
        locked = sqlite3.OperationalError("database is locked")
        with mock.patch("muse_memory.search.sqlite_index.SqliteIndex", side_effect=locked):
            self.assert_problem("index", "database is locked.*reindex")

    def test_one_check_that_cannot_run_does_not_stop_the_rest(self):
        refused = mock.Mock(side_effect=PermissionError(13, "Permission denied", "somewhere"))
        with mock.patch.dict(doctor.CHECKS, store=refused):
            self.assert_problem("store", "could not check.*somewhere")
            self.assert_problem("hosts", "none of")
