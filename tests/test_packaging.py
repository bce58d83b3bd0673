"""The manifests, catalogs and examples, against each host's rules and against each other."""

import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from support import ROOT, Sandbox

from muse_memory import __version__
from muse_memory.admin import install
from muse_memory.config import Config
from muse_memory.hosts.install import package
from muse_memory.lifecycle.runner import EVENTS


def load(name):
    return json.loads((ROOT / name).read_text("utf-8"))


def script_of(event):
    return "hooks/" + re.sub(r"(?<!^)([A-Z])", r"_\1", event).lower() + ".py"


def frontmatter(path):
    _, head, body = (ROOT / path).read_text("utf-8").split("---\n", 2)
    return dict(re.findall(r"(?m)^([\w-]+): *(.*)$", head)), body


MUSE, CLAUDE, CODEX = (load(f".{host}-plugin/plugin.json") for host in ("muse", "claude", "codex"))
CAPABILITIES = MUSE["capabilities"]
HOOKS = load("hooks/plugin-hooks.json")["hooks"]
MUSE_EVENTS = """SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PreCompact
    PermissionRequest PostCompact Stop SessionEnd SubagentStart SubagentStop""".split()


class MuseManifest(unittest.TestCase):
    def assert_packaged_file(self, path):
        self.assertNotRegex(path, r"^/|\\|:|\$|(^|/)\.\.(/|$)")
        self.assertIn(path, package.contents())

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
        for name in ("plugin.json", "marketplace.json", "agents", "hooks/hooks.json", ".mcp.json"):
            self.assertFalse((ROOT / name).exists(), name)


class MusePackage(Sandbox):
    def test_the_repository_is_within_the_limits_and_has_no_symlink(self):
        if (ROOT / ".git").exists():
            names = self.git("ls-files", "-z", cwd=ROOT).split("\0")[:-1]
        else:  # an unpacked sdist
            names = list(package.contents())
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
            _, *flags, script = entry["command"]
            done = subprocess.run(
                [sys.executable, *flags, str(plugin / script)],
                input=json.dumps(payload if "event" in entry else ping).encode() + b"\n",
                cwd=self.project,
                env={**os.environ, "MUSE_PLUGIN_ID": MUSE["name"]},
                capture_output=True,
                timeout=60,
            )
            self.assertEqual((done.returncode, done.stderr), (0, b""), script)
        self.assertEqual(len(self.topics()), 1)
        self.assertEqual({p: p.is_file() and p.read_bytes() for p in plugin.rglob("*")}, before)


class Agreement(unittest.TestCase):
    maxDiff = None

    def test_names_versions_and_descriptions_agree(self):
        for manifest in (MUSE, CLAUDE, CODEX):
            facts = [manifest[key] for key in ("name", "version", "description")]
            self.assertEqual(facts, ["muse-memory", __version__, MUSE["description"]])
        catalog = load(".claude-plugin/marketplace.json")
        self.assertEqual(catalog["name"], "muse-memory")
        self.assertEqual(catalog["plugins"], [{"name": "muse-memory", "source": "./"}])

    def test_every_hook_script_is_wired_in_every_host(self):
        scripts = {event: script_of(event) for event in EVENTS}
        on_disk = {f"hooks/{path.name}" for path in ROOT.glob("hooks/[a-z]*.py")}
        self.assertEqual(set(scripts.values()), on_disk)
        self.assertEqual(
            {hook["event"]: hook["command"] for hook in CAPABILITIES["hooks"]},
            {
                event: ["python3", "-I", "-S", script]
                for event, script in scripts.items()
                if event != "PreToolUse"
            },  # Muse would run it for every tool, and takes no approval from it
        )
        # Python exits 2 for a missing script, which a host takes as an order to drop the prompt.
        line = 'python3 -I -S "${{CLAUDE_PLUGIN_ROOT}}/{}" || exit 1'
        self.assertEqual(
            {e: [h["command"] for group in HOOKS[e] for h in group["hooks"]] for e in HOOKS},
            {event: [line.format(script)] for event, script in scripts.items()},
        )
        self.assertEqual({CLAUDE["hooks"], CODEX["hooks"]}, {"./hooks/plugin-hooks.json"})
        self.assertLessEqual(HOOKS["SessionEnd"][0]["hooks"][0]["timeout"], 3)  # Codex's most

    def test_the_hooks_after_a_tool_hear_of_every_tool(self):
        for event in ("PostToolUse", "PostToolUseFailure"):
            self.assertEqual([set(group) for group in HOOKS[event]], [{"hooks"}])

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
        self.assertEqual(sorted(carried), sorted(package.PARTS))


class Examples(unittest.TestCase):
    maxDiff = None
    FOLDER = "/path/to/muse-memory"

    def test_they_wire_the_same_hooks_as_the_plugin(self):
        hooks = json.loads(json.dumps(HOOKS).replace("${CLAUDE_PLUGIN_ROOT}", self.FOLDER))
        (before,), (asking,) = hooks.pop("PreToolUse"), hooks.pop("PermissionRequest")
        in_muse = {**hooks, "PermissionRequest": [{"hooks": asking["hooks"]}]}
        self.assertEqual(load("examples/muse/settings.json")["hooks"], in_muse)
        in_claude = {**hooks, "PreToolUse": [{**before, "matcher": asking["matcher"]}]}
        self.assertEqual(load("examples/claude-code/settings.json"), {"hooks": in_claude})
        del hooks["PostToolUseFailure"]  # Codex has no such event
        in_codex = {**hooks, "PermissionRequest": [asking]}
        self.assertEqual(load("examples/codex/hooks.json")["hooks"], in_codex)

    def test_they_start_the_same_server_as_the_plugin(self):
        server = {"command": "python3", "args": ["-I", "-S", f"{self.FOLDER}/mcp/server.py"]}
        self.assertEqual(load("examples/claude-code/mcp.json"), {"mcpServers": {"memory": server}})
        heading, *lines = (ROOT / "examples/codex/config.toml").read_text("utf-8").splitlines()
        table = {key: json.loads(value) for key, value in (line.split(" = ") for line in lines)}
        self.assertEqual(heading, "[mcp_servers.memory]")
        options = {
            key: CODEX["mcpServers"]["memory"][key] for key in ("env_vars", "omit_tools_from")
        }
        self.assertEqual(table, {**server, **options})
        # Without `optional`, a server that fails to start would abort Muse's run.
        in_muse = {**server, "transport": "stdio", "mode": "optional"}
        self.assertEqual(load("examples/muse/settings.json")["mcpServers"], {"memory": in_muse})

    def test_the_muse_settings_have_nothing_that_makes_muse_drop_a_hook(self):
        settings = load("examples/muse/settings.json")
        self.assertEqual(set(settings), {"schema_version", "hooks", "mcpServers"})
        self.assertEqual(settings["schema_version"], 1)
        for event, (group,) in settings["hooks"].items():
            self.assertIn(event, MUSE_EVENTS)
            self.assertEqual(set(group), {"hooks"})
            types = {key: type(value) for key, value in group["hooks"][0].items()}
            self.assertEqual(types, {"type": str, "command": str, "timeout": int})
