"""What every host gives guards, and what the contract leaves to a host that differs."""

import json
import sys
import types
from unittest import mock

from support import Sandbox
from support.stand_ins import put_program

from muse_memory import hosts
from muse_memory.admin import install
from muse_memory.hosts import Host, fitted, plugin_copy, transcript
from muse_memory.hosts.installer import Installation, Installer
from muse_memory.lifecycle import hook

PATCH = """*** Begin Patch
*** Update File: a.py
@@
 kept
-old
+new
*** Add File: b.py
+one
+*** Add File: quoted.py
*** Delete File: c.py
*** Update File: d.py
*** Move to: e.py
+moved
*** End Patch
"""


class AddedText(Sandbox):
    def test_an_edit_says_what_it_adds_to_each_of_its_paths(self):
        edit = {"old_string": "kept\nold", "new_string": "kept\nnew"}
        patched = {
            "a.py": "new",
            "b.py": "one\n*** Add File: quoted.py",
            "d.py": "",
            "e.py": "moved",
        }
        for host, name, given, added in (
            ("claude-code", "Edit", {"file_path": "a", **edit}, {"a": "new"}),
            (
                "claude-code",
                "MultiEdit",
                {"file_path": "a", "edits": [edit, edit]},
                {"a": "new\nnew"},
            ),
            ("claude-code", "Write", {"file_path": "a", "content": "all"}, {"a": "all"}),
            ("claude-code", "NotebookEdit", {"notebook_path": "a", "new_source": "x"}, {"a": "x"}),
            ("codex", "apply_patch", {"command": PATCH}, patched),
            ("muse", "edit_file", {"path": "a", "find": "k\no", "replace": "k\nn"}, {"a": "n"}),
            ("muse", "write_file", {"path": "a", "content": "all"}, {"a": "all"}),
            ("muse", "write_file", "not an object", {}),
        ):
            tool = hosts.parse_event(
                "PreToolUse", {"tool_name": name, "tool_input": given}, host
            ).tool
            self.assertEqual((tool.added_text, tool.paths), (added, list(added)))


class Other(Host):
    __module__ = "muse_memory.hosts.other"
    name, label, program = "other", "Other", "other"
    mcp_prefix, our_prefixes = "mcp_", ("mcp_memory_",)

    def parse(self, payload):
        return super().parse({**payload, "tool_name": payload.get("toolName")})

    def render(self, event, context, notices, request, decision):
        return json.dumps({"told": fitted(context, self.context_bytes)}).encode()


class AnotherHost(Sandbox):
    def setUp(self):
        super().setUp()
        self.placed = placed = self.home / ".other/plugins/memory.js"

        class OtherInstaller(Installer):
            def manifests(self):
                return {"other.json": {"name": "memory"}}

            def installation(self):
                return Installation(placed.exists())

            def placed_files(self, folder):
                return {str(placed): folder}

        modules = {
            Other.__module__: types.SimpleNamespace(HOST=Other()),
            f"{Other.__module__}.install": types.SimpleNamespace(INSTALLER=OtherInstaller()),
        }
        for patch in (
            mock.patch.dict(sys.modules, modules),
            mock.patch.object(hosts, "NAMES", (*hosts.NAMES, "other")),
        ):
            patch.start()
            self.addCleanup(patch.stop)

    def test_it_parses_and_answers_in_its_own_form(self):
        self.ok("save", "Never force push", "--kind", "rule")
        payload = json.dumps({"cwd": str(self.project), "transcript_path": __file__}).encode()
        self.assertIn(
            "force push", json.loads(hook.respond("SessionStart", payload, "other"))["told"]
        )
        hook.respond("Stop", payload, "other")
        self.assertEqual((transcript.paths(Other()), self.errors_logged()), ([], ""))
        ours, foreign = (
            hosts.parse_event("PreToolUse", {"toolName": name}, "other").tool
            for name in ("mcp_memory_memory_get", "mcp_web_get")
        )
        self.assertEqual((ours.memory_tool, foreign.is_outside), ("memory_get", True))

    def test_it_is_installed_by_placing_a_file(self):
        put_program(self.root / "bin", "other")
        with mock.patch.dict("os.environ", PATH=str(self.root / "bin")):
            install.install(["other"], print)
            self.assertEqual(self.placed.read_text(), plugin_copy.folder())
            self.assertTrue((self.state / "plugin/other.json").exists())
            self.assertTrue(install.uninstall([], print).plugin_removed)
        self.assertFalse(self.placed.exists())
