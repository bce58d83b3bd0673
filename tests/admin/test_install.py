import os
import shutil
import unittest
from unittest import mock

from support import ROOT, Sandbox
from support.stand_ins import MUSE, calls_to, put_program

from muse_memory import __version__
from muse_memory.admin import install


class WithStandIns(Sandbox):
    def setUp(self):
        super().setUp()
        self.bin, self.copy = self.root / "bin", self.state / "plugin"
        self.in_muse = self.data / "plugins/cache/local/muse-memory/digest/package"
        put_program(self.bin, "python3")
        put_program(self.bin, "muse", MUSE)
        os.environ["PATH"] = str(self.bin)

    def status(self, host):
        return next(row._asdict() for row in install.host_status() if row.host == host)

    def other_source(self):
        """Install from a copy of the plugin that the test may change."""
        source = self.root / "source"
        install.copy_plugin(str(source))
        patch = mock.patch("muse_memory.store.locations.plugin_files", return_value=str(source))
        patch.start()
        self.addCleanup(patch.stop)
        return source


class Install(WithStandIns):
    def test_it_registers_a_copy_and_leaves_approval_to_the_user(self):
        result = self.cli("install")
        self.assertEqual(result.status, 0, result)
        self.assertIn("Muse Code: installed. Left for you:", result.out)
        self.assertRegex(
            result.out, "MUSE_EXPERIMENTAL_PLUGINS=1;? muse plugins approve muse-memory"
        )
        calls = calls_to(self.bin, "muse")
        self.assertEqual(calls[0], ["plugins", "marketplace", "add", "muse-memory", str(self.copy)])
        self.assertNotIn("approve", [call[1] for call in calls])
        expected = {
            "label": "Muse Code",
            "on_path": True,
            "installed": True,
            "version": __version__,
            "enabled": True,
        }
        self.assertEqual(self.status("muse"), {"host": "muse", **expected})

    def test_muse_removes_the_plugin_only_to_change_its_source(self):
        def verbs():
            return [command[2] for command in self.ok("install")["hosts"][0]["commands"]]

        source = self.other_source()
        self.ok("install")
        self.assertEqual(verbs(), ["enable"])
        (source / "commands/recall.md").write_text("newer")
        self.assertEqual(verbs(), ["update", "enable"])
        (source / "commands/recall.md").write_text("newest")
        (self.data / "plugins/installed.json").write_text('{"muse-memory": "a clone"}')
        self.assertEqual(verbs()[-3:], ["remove", "install", "enable"])

    def test_a_rerun_replaces_changed_files_and_drops_removed_ones(self):
        source = self.other_source()
        self.ok("install")
        (source / "commands/recall.md").write_text("newer")
        (source / "commands/forget.md").unlink()
        self.assertEqual(self.ok("install")["hosts"][0]["action"], "upgrade")
        self.assertEqual((self.in_muse / "commands/recall.md").read_text(), "newer")
        self.assertFalse((self.in_muse / "commands/forget.md").exists())

    @unittest.skipIf(os.name == "nt", "symlinks need a privilege on Windows")
    def test_the_copy_has_no_links_bytecode_or_strays(self):
        source = self.other_source()
        for stray in ("hooks/__pycache__/stop.pyc", "hooks/stop.py~", "hooks/.env", "notes/a.md"):
            (source / stray).parent.mkdir(exist_ok=True)
            (source / stray).touch()
        (source / "hooks/dangling").symlink_to("nowhere")
        (source / "hooks/stop.py").unlink()
        (source / "hooks/stop.py").symlink_to(ROOT / "hooks/stop.py")
        self.ok("install")
        scripts = {path.name for path in (ROOT / "hooks").glob("*.py")}
        self.assertEqual(set(os.listdir(self.copy / "hooks")), scripts)
        self.assertFalse((self.copy / "notes").exists())
        self.assertEqual([path for path in self.copy.rglob("*") if path.is_symlink()], [])

    def test_a_copy_that_cannot_be_finished_leaves_the_old_one(self):
        self.ok("install")
        before = sorted(self.state.rglob("*"))
        with mock.patch("muse_memory.store.files.create", side_effect=OSError(28, "No space")):
            self.assertEqual(self.cli("install").status, 1)
        self.assertEqual(sorted(self.state.rglob("*")), before)

    def test_an_incomplete_source_is_refused(self):
        shutil.rmtree(self.other_source() / "hooks")
        self.assertIn("hooks is missing; reinstall", self.cli("install").error)
        self.assertEqual(os.listdir(self.home), [])

    def test_a_dry_run_prints_the_commands_and_does_nothing(self):
        result = self.cli("install", "--dry-run")
        self.assertIn("  muse plugins install muse-memory@muse-memory\n", result.out)
        self.assertEqual((calls_to(self.bin, "muse"), os.listdir(self.home)), ([], []))

    def test_only_the_hosts_named_are_touched(self):
        put_program(self.bin, "claude")
        result = self.cli("install", "--host", "claude-code")
        self.assertIn("Start a new session", result.out)
        self.assertNotIn("permissions.allow", result.out)
        self.assertEqual(calls_to(self.bin, "muse"), [])

    def test_a_failing_host_is_reported_and_the_others_are_served(self):
        put_program(self.bin, "claude", "sys.exit('Marketplaces are blocked by policy')")
        put_program(self.bin, "codex")
        result = self.cli("install")
        self.assertEqual(result.status, 1)
        self.assertIn("Claude Code: could not install", result.out)
        self.assertIn("failed: Marketplaces are blocked by policy", result.out)
        self.assertIn("Codex: installed", result.out)
        self.assertEqual(len(calls_to(self.bin, "claude")), 1)

    def test_a_host_that_hangs_is_given_up_on(self):
        put_program(self.bin, "codex", "import time; time.sleep(5)")
        with mock.patch.object(install, "COMMAND_SECONDS", 0.2):
            self.assertIn("no answer in 0.2 seconds", self.cli("install", "--host", "codex").out)

    def test_a_missing_or_unknown_host_changes_nothing(self):
        result = self.cli("install", "--host", "muse", "--host", "codex")
        message = "codex is not on PATH; install Codex or add it to PATH, then try again"
        self.assertEqual((result.status, result.error), (1, message))
        self.assertEqual(self.cli("install", "--host", "vim").status, 2)
        os.environ["PATH"] = str(self.root / "empty")
        self.assertIn("no host is on PATH", self.cli("install").error)
        self.assertEqual(os.listdir(self.home), [])

    def test_a_python3_that_does_not_run_is_warned_of(self):
        self.assertEqual(self.ok("install", "--dry-run")["warnings"], [])
        put_program(self.bin, "python3", "sys.exit(49)")
        self.assertIn("on PATH as python3", self.cli("install", "--dry-run").out)


class Uninstall(WithStandIns):
    def test_it_removes_the_plugin_and_keeps_the_memory(self):
        self.ok("save", "The staging gateway listens on port 8443")
        topics = self.topics()
        self.ok("install")
        self.assertIn("Muse Code: uninstalled", self.cli("uninstall").out)
        self.assertFalse(self.copy.exists() or self.status("muse")["installed"])
        self.assertEqual((len(topics), self.topics()), (1, topics))

    def test_doctor_does_not_take_the_removed_hooks_for_working(self):
        self.ok("install")
        self.hook("SessionStart")
        self.ok("uninstall")
        self.assertIn("Muse Code does not have the plugin", self.cli("doctor").out)

    def test_with_nothing_installed_it_says_so(self):
        self.assertIn("not installed in any host", self.cli("uninstall").out)
        self.assertEqual(os.listdir(self.home), [])

    def test_the_copy_stays_while_a_host_has_the_plugin(self):
        self.ok("install")
        self.ok("uninstall", "--dry-run")
        self.ok("uninstall", "--host", "codex")
        os.environ["PATH"] = str(self.root / "empty")
        result = self.cli("uninstall")
        self.assertEqual(result.status, 1)
        self.assertIn("muse is not on PATH", result.out)
        self.assertTrue(self.copy.exists() and self.status("muse")["installed"])


class Status(WithStandIns):
    def test_it_follows_a_moved_host_home_and_starts_no_host(self):
        os.environ["CODEX_HOME"] = os.environ["CLAUDE_CONFIG_DIR"] = str(self.root)
        (self.root / "config.toml").write_text('[plugins."muse-memory@muse-memory"]\n')
        (self.root / "plugins").mkdir()
        listing = '{"plugins": {"muse-memory@muse-memory": [{"version": "1.2.3"}]}}'
        (self.root / "plugins/installed_plugins.json").write_text(listing)
        self.assertTrue(self.status("codex")["installed"])
        self.assertEqual(self.status("claude-code")["version"], "1.2.3")
        self.assertEqual(calls_to(self.bin, "muse"), [])

    def test_a_damaged_host_file_reads_as_not_installed_and_is_left_alone(self):
        path = self.home / ".claude/plugins/installed_plugins.json"
        path.parent.mkdir(parents=True)
        for content in (b"\xff{", b"[]", b'{"plugins": {"muse-memory@muse-memory": 3}}'):
            path.write_bytes(content)
            self.assertFalse(self.status("claude-code")["installed"])
            self.assertEqual(path.read_bytes(), content)
