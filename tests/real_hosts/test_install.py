import json
import re
import shutil

from support import ROOT

from muse_memory import __version__
from muse_memory.admin import install
from real_hosts.base import BOTH, CLAUDE, CODEX, SELECTOR, RealHosts

RULE = "Always run ruff before pushing"


class Installing(RealHosts):
    def release(self, name, marker, version=__version__):
        """A copy of the plugin whose /recall command gives away which copy a host runs."""
        folder = self.root / name
        install.copy_plugin(str(folder))
        with open(folder / "commands" / "recall.md", "a") as command:
            command.write(f"{marker}\n")
        for path in (*folder.glob(".*-plugin/plugin.json"), folder / "muse_memory/__init__.py"):
            path.write_text(path.read_text().replace(f'"{__version__}"', f'"{version}"'))
        return folder

    def add_marketplace(self, folder):
        for program, verb in (("claude", "install"), ("codex", "add")):
            self.isolated(program, "plugin", "marketplace", "add", folder)
            self.isolated(program, "plugin", verb, SELECTOR)

    def versions(self):
        return {h.host: h.version for h in install.host_status() if h.installed}

    def assert_running(self, marker):
        for host in BOTH:
            self.assertIn(marker, self.talk(host, "/recall tides").sent[0], host)

    def test_claude_code_finds_no_fault_in_the_copy_that_install_gives_it(self):
        copy = self.release("copy", "")
        for target in (copy, copy / ".claude-plugin" / "plugin.json"):
            run = self.isolated("claude", "plugin", "validate", "--strict", target)
            self.assertIn("Validation passed", run.out)

    def test_in_the_repository_it_warns_of_geminis_events_and_nothing_else(self):
        events = ("BeforeAgent", "BeforeTool", "AfterTool", "PreCompress", "AfterAgent")
        ignored = [
            f"hooks.{event}: unknown hook event; entry ignored at runtime" for event in events
        ]
        for target in (ROOT, ROOT / ".claude-plugin" / "plugin.json"):
            run = self.isolated("claude", "plugin", "validate", target)
            self.assertIn("Validation passed", run.out)
            self.assertEqual(re.findall(r"Found (\d+) warning", run.out), [str(len(events))])
            self.assertEqual(re.findall(r"hooks: (hooks\..*)", run.out), ignored)

    def test_the_repository_installs_with_the_hosts_own_commands_alone(self):
        clone = self.copy_of_the_repository(self.root / "a clone")
        self.add_marketplace(clone)
        for host, prompt in ((CODEX, RULE), (CLAUDE, "Hello")):
            with self.each_hook_running_once(host):
                run = self.talk(host, prompt)
            self.assertNotRegex(run.out + run.err, r"BeforeAgent|hooks\.json|plugin_errors")
        self.assertIn(RULE, run.sent[0])
        plugins = (clone, self.home / ".codex" / "plugins")
        self.assertEqual([path for top in plugins for path in top.rglob("__pycache__")], [])

    def test_a_rerun_upgrades_whether_or_not_the_version_changed(self):
        self.install(source=self.release("first", "first-edition"))
        result = self.install(source=self.release("second", "second-edition"))
        self.assertEqual([host["action"] for host in result["hosts"]], ["upgrade", "upgrade"])
        self.assert_running("second-edition")
        self.install(source=self.release("third", "third-edition", "99.0.0"))
        self.assert_running("third-edition")
        self.assertEqual(self.versions(), {CLAUDE: "99.0.0", CODEX: "99.0.0"})

    def test_install_takes_over_from_a_marketplace_added_by_hand(self):
        self.add_marketplace(self.release("by-hand", "first-edition"))
        self.install(source=self.release("second", "second-edition"))
        for name in ("by-hand", "second"):
            shutil.rmtree(self.root / name)
        self.assert_running("second-edition")

    def test_uninstall_stops_the_plugin_and_keeps_the_memory(self):
        self.install()
        self.assertEqual(self.versions(), {CLAUDE: __version__, CODEX: __version__})
        self.talk(CODEX, RULE)
        self.muse_memory("uninstall", "--host", CODEX)
        self.assertNotIn(RULE, self.talk(CODEX, "Hello").sent[0])
        self.assertIn(RULE, self.talk(CLAUDE, "Hello").sent[0])
        self.muse_memory("uninstall")
        self.assertNotIn(RULE, self.talk(CLAUDE, "Hello").sent[0])
        self.assertEqual(self.versions(), {})
        self.assertFalse((self.state / "plugin").exists())
        self.assertIn(RULE, json.dumps(self.ok("recall", "ruff")))
        self.assertEqual(self.muse_memory("uninstall")["hosts"], [])


class WithoutThePlugin(RealHosts):
    def wire(self, example, target):
        """Add an example to a file of the user's, with the path filled in."""
        text = (ROOT / "examples" / example).read_text().replace("/path/to/muse-memory", str(ROOT))
        target.parent.mkdir(exist_ok=True)
        with open(target, "a") as file:
            file.write(text)

    def test_the_examples_give_both_hosts_the_hooks_and_the_tools(self):
        self.wire("claude-code/settings.json", self.home / ".claude" / "settings.json")
        self.wire("claude-code/mcp.json", self.home / ".claude.json")
        self.wire("codex/hooks.json", self.home / ".codex" / "hooks.json")
        self.wire("codex/config.toml", self.home / ".codex" / "config.toml")
        fact = "The staging gateway listens on port 8443"
        self.talk(CODEX, RULE, {"mcp": "memory_save", "input": {"text": fact}})
        run = self.talk(CLAUDE, "Hello", {"mcp": "memory_recall", "input": {"query": "gateway"}})
        self.assertIn(RULE, run.sent[0])
        self.assertGreater(run.sent[1].count(fact), run.sent[0].count(fact))
