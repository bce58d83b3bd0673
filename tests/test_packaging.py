"""The manifests, catalogs and examples, against each host's rules and against each other."""

import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from support import ROOT, Sandbox

from muse_memory.admin import install
from muse_memory.config import Config
from muse_memory.hosts import manifests, plugin_copy
from muse_memory.hosts.event import EVENTS


def load(name):
    return json.loads((ROOT / name).read_text("utf-8"))


def frontmatter(path):
    _, head, body = (ROOT / path).read_text("utf-8").split("---\n", 2)
    return dict(re.findall(r"(?m)^([\w-]+): *(.*)$", head)), body


MUSE, CLAUDE, CODEX = (load(f".{host}-plugin/plugin.json") for host in ("muse", "claude", "codex"))
CAPABILITIES = MUSE["capabilities"]
HOOKS = {"claude-code": load(CLAUDE["hooks"])["hooks"], "codex": load(CODEX["hooks"])["hooks"]}
MUSE_EVENTS = """SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PreCompact
    PermissionRequest PostCompact Stop SessionEnd SubagentStart SubagentStop""".split()


class MuseManifest(unittest.TestCase):
    def assert_packaged_file(self, path):
        self.assertNotRegex(path, r"^/|\\|:|\$|(^|/)\.\.(/|$)")
        self.assertIn(path, plugin_copy.contents())

    def test_it_has_the_required_keys_and_none_that_muse_warns_of(self):
        required = {"schemaVersion", "name", "version", "description", "compat", "capabilities"}
        self.assertEqual(set(MUSE) - {"displayName"}, required)
        self.assertEqual(MUSE["schemaVersion"], 1)
        self.assertTrue(MUSE["version"].strip() and MUSE["description"].strip())
        self.assertEqual(MUSE["compat"], {"source": "native", "manifestDir": ".muse-plugin"})
        self.assertEqual(
            set(CAPABILITIES), {"skills", "commands", "hooks", "mcpServers", "reminders"}
        )
        self.assertEqual(CAPABILITIES["reminders"], [])
        self.assertLessEqual((ROOT / ".muse-plugin/plugin.json").stat().st_size, 128 * 1024)

    def test_ids_are_well_formed_and_unique(self):
        self.assertNotIn(MUSE["name"], ("loop", "muse-core", "memory-reminder"))
        for families in (("skills", "commands", "reminders"), ("hooks",), ("mcpServers",)):
            ids = [entry["id"] for family in families for entry in CAPABILITIES[family]]
            self.assertEqual(len(ids), len(set(ids)))
            for name in (MUSE["name"], *ids):
                self.assertRegex(name, r"\A[a-z0-9][a-z0-9._-]{0,79}\Z")

    def test_hooks_use_known_keys_and_a_script_each(self):
        scripts = []
        for hook in CAPABILITIES["hooks"]:
            with self.subTest(hook["id"]):
                # Not `async`, which Muse allows: it would discard the output.
                self.assertEqual(
                    set(hook) - {"statusMessage"}, {"id", "event", "command", "timeoutMs"}
                )
                self.assertIn(hook["event"], MUSE_EVENTS)
                self.assertIsInstance(hook["timeoutMs"], int)
                self.assertGreaterEqual(hook["timeoutMs"], 1000)
                self.assertIsInstance(hook["command"], list)
                scripts.append(next(a for a in hook["command"] if "/" in a and a[0] != "-"))
                self.assert_packaged_file(scripts[-1])
        self.assertEqual(len(scripts), len(set(scripts)))

    def test_the_server_needs_no_key_that_muse_drops_and_keeps_readable_tool_names(self):
        (server,) = CAPABILITIES["mcpServers"]
        self.assertEqual(set(server), {"id", "transport", "command"})
        self.assertEqual(server["transport"], "stdio")
        self.assert_packaged_file(server["command"][-1])
        self.assertLessEqual(len(MUSE["name"] + server["id"]), 18)

    def test_commands_are_plain_templates(self):
        for command in CAPABILITIES["commands"]:
            with self.subTest(command["id"]):
                self.assert_packaged_file(command["path"])
                self.assertNotIn(command["id"], ("memory", "rules"))
                keys, body = frontmatter(command["path"])
                # Claude Code answers to the bare name only with `name`.
                self.assertEqual(keys["name"], command["id"])
                self.assertTrue(keys["description"])
                self.assertLessEqual(set(keys), {"name", "description", "argument-hint"})
                self.assertEqual("$ARGUMENTS" in body, "argument-hint" in keys)
                self.assertNotRegex(body, r"!`|PLUGIN_ROOT|python3 ")
                self.assertRegex(body, r"`memory_\w+`")  # the agent's shell cannot write to memory

    def test_skills_have_a_description_and_no_key_that_muse_warns_of(self):
        optional = {
            "name",
            "metadata",
            "argument-hint",
            "user-invocable",
            "disable-model-invocation",
        }
        for skill in CAPABILITIES["skills"]:
            self.assert_packaged_file(skill["path"])
            self.assertLessEqual((ROOT / skill["path"]).stat().st_size, 256 * 1024)
            keys, _ = frontmatter(skill["path"])
            self.assertEqual(set(keys) - optional, {"description"})
            self.assertTrue(keys["description"])

    def test_the_catalog_offers_the_repository_under_the_manifest_name(self):
        entry = {"name": MUSE["name"], "source": {"source": "local", "path": "."}}
        self.assertEqual(
            load(".agents/plugins/marketplace.json"), {"name": "muse-memory", "plugins": [entry]}
        )

    def test_nothing_outranks_or_adds_to_the_manifests(self):
        for name in ("plugin.json", "marketplace.json", "agents", ".mcp.json"):
            self.assertFalse((ROOT / name).exists(), name)

    def test_geminis_hooks_match_nothing_in_claude_code_and_stay_out_of_the_clean_copy(self):
        gemini, claude = (load(f"{f}/hooks.json")["hooks"] for f in ("hooks", ".claude-plugin"))
        shared = {name: gemini[name][0]["matcher"] for name in gemini.keys() & claude.keys()}
        self.assertEqual(shared, {"SessionStart": " ", "SessionEnd": " "})
        self.assertNotIn("hooks/hooks.json", plugin_copy.contents())


class MusePackage(Sandbox):
    def test_the_repository_is_within_the_limits_and_has_no_symlink(self):
        if (ROOT / ".git").exists():
            names = self.git("ls-files", "-z", cwd=ROOT).split("\0")[:-1]
        else:  # an unpacked sdist
            names = list(plugin_copy.contents())
        entries = {part for name in names for part in (Path(name), *Path(name).parents)}
        self.assertIn(Path("hooks/stop.py"), entries)
        self.assertLessEqual(len(entries), 4096)
        self.assertLessEqual(max(len(entry.parts) for entry in entries), 16)
        self.assertEqual([entry for entry in entries if (ROOT / entry).is_symlink()], [])

    def test_running_every_capability_changes_no_byte_of_the_plugin(self):
        plugin = self.root / "plugin"
        install.copy_plugin(str(plugin))
        before = {path: path.is_file() and path.read_bytes() for path in plugin.rglob("*")}
        payload = {"session_id": "one", "cwd": str(self.project), "prompt": "Always run ruff first"}
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        for entry in CAPABILITIES["hooks"] + CAPABILITIES["mcpServers"]:
            args = [str(plugin / a) if "/" in a else a for a in entry["command"][1:]]
            done = subprocess.run(
                [sys.executable, *args],
                input=json.dumps(payload if "event" in entry else ping).encode() + b"\n",
                cwd=self.project,
                env={**os.environ, "MUSE_PLUGIN_ID": MUSE["name"]},
                capture_output=True,
                timeout=60,
            )
            self.assertEqual((done.returncode, done.stderr), (0, b""), args)
        self.assertEqual(len(self.topics()), 1)
        self.assertEqual({p: p.is_file() and p.read_bytes() for p in plugin.rglob("*")}, before)


class Agreement(unittest.TestCase):
    maxDiff = None

    def test_the_manifests_and_examples_are_current(self):
        generated = manifests.generated(for_repository=True)
        for name, data in generated.items():
            remedy = f"{name}: run python3 -m muse_memory.hosts.manifests"
            self.assertEqual((ROOT / name).read_text("utf-8"), data.decode(), remedy)
        patterns = ("examples/*/*", ".*-plugin/*", "commands/*.toml")
        on_disk = [path for pattern in patterns for path in ROOT.glob(pattern)]
        self.assertLessEqual({p.relative_to(ROOT).as_posix() for p in on_disk}, set(generated))

    def test_every_event_has_a_script_and_every_script_an_event(self):
        on_disk = {path.stem for path in ROOT.glob("hooks/[a-z]*.py")}
        self.assertEqual({script for script, _, _ in EVENTS.values()}, on_disk)
        self.assertEqual([hook["event"] for hook in CAPABILITIES["hooks"]], list(EVENTS))
        self.assertLessEqual(HOOKS["codex"]["SessionEnd"][0]["hooks"][0]["timeout"], 3)  # its most

    def test_the_hook_before_a_tool_hears_of_commands_edits_and_our_own(self):
        for host, tools in {
            "claude-code": "Bash PowerShell Edit Write mcp__plugin_muse-memory_memory__memory_get",
            "codex": "Bash apply_patch mcp__memory__memory_get",
        }.items():
            (group,) = HOOKS[host]["PreToolUse"]
            names = [*tools.split(), "Read", "TodoWrite", "mcp__other__Bash"]
            self.assertEqual([n for n in names if re.search(group["matcher"], n)], tools.split())

    def test_the_hook_after_a_tool_hears_of_commands_files_the_web_and_every_server(self):
        for hooks in HOOKS.values():
            [group] = hooks["PostToolUse"]
            for name in ("Bash", "Read", "Edit", "WebFetch", "mcp__docs__fetch"):
                self.assertRegex(name, group.get("matcher", ".*"))

    def test_every_command_and_skill_is_in_the_one_manifest_that_lists_them(self):
        for family, pattern in (("commands", "commands/*.md"), ("skills", "skills/*/SKILL.md")):
            on_disk = {path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern)}
            self.assertEqual({entry["path"] for entry in CAPABILITIES[family]}, on_disk)

    def test_every_host_starts_the_same_server(self):
        claude, codex = CLAUDE["mcpServers"]["memory"], CODEX["mcpServers"]["memory"]
        command = CAPABILITIES["mcpServers"][0]["command"]
        self.assertEqual([codex["command"], *codex["args"], codex["cwd"]], [*command, "."])
        self.assertEqual(
            [claude["command"], *claude["args"]],
            [*command[:-1], "${CLAUDE_PLUGIN_ROOT}/" + command[-1]],
        )
        self.assertLessEqual({"XDG_DATA_HOME", "XDG_CONFIG_HOME"}, set(codex["env_vars"]))

    def test_the_sample_config_is_the_defaults(self):
        sample = {key: value for key, value in load("config/memory.json").items() if key[0] != "$"}
        self.assertEqual(sample, Config().values)

    def test_the_wheel_is_told_to_carry_every_part(self):
        project = (ROOT / "pyproject.toml").read_text("utf-8")
        carried = re.findall(r'(?m)^"(.+)" = "muse_memory/_plugin/\1"$', project)
        self.assertEqual(sorted(carried), sorted(plugin_copy.PARTS))


class Examples(unittest.TestCase):
    def test_the_muse_settings_have_nothing_that_makes_muse_drop_a_hook(self):
        settings = load("examples/muse/settings.json")
        self.assertEqual(set(settings), {"schema_version", "hooks", "mcpServers"})
        self.assertEqual(settings["schema_version"], 1)
        for event, (group,) in settings["hooks"].items():
            self.assertIn(event, MUSE_EVENTS)
            self.assertEqual(set(group), {"hooks"})
            types = {key: type(value) for key, value in group["hooks"][0].items()}
            self.assertEqual(
                types, {"type": str, "command": str, "commandWindows": str, "timeout": int}
            )
