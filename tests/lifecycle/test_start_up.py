"""Hooks pay for every import. Which modules they load is steadier to check than their time."""

import json
import re
import subprocess
import sys

from support import ROOT, Sandbox

# Of the standard library, beyond what `json` and `sqlite3` load.
CHEAP = {"__future__", "_common", "errno", "gc", "math", "zlib", "encodings.utf_8_sig"}
NEVER = ("cli", "mcp_server", "ui", "sync.run", "history", "store.change")
SHELL = {"tool_name": "bash", "tool_input": {"command": "make"}, "tool_response": "OK"}
READ = {"tool_name": "read_file", "tool_input": {"path": "app.py"}, "tool_response": "x = 1"}


class TheUsualPath(Sandbox):
    def setUp(self):
        super().setUp()
        self.write("zones.md", "Store timestamps in UTC; the browser converts them.")
        self.ok("save", "Never force push", "--kind", "rule")
        self.hook("SessionStart", source="startup")
        self.turn("hello")
        self.given = self.imports(["-c", "import os, json, sqlite3"])

    def imports(self, args, payload=b""):
        command = [sys.executable, "-I", "-S", "-X", "importtime", *args]
        done = subprocess.run(command, input=payload, cwd=self.project, capture_output=True)
        self.printed = done.stdout.decode()
        return set(re.findall(r"(?m)^import time: +\d.*\| +(\S+)", done.stderr.decode()))

    def loaded_by(self, script, *host, **fields):
        """Our modules that the hook loads, once it is known to load nothing costly."""
        payload = json.dumps({"session_id": "two", "cwd": str(self.project), **fields}).encode()
        names = self.imports([str(ROOT / "hooks" / f"{script}.py"), *host], payload)
        ours = {name.partition(".")[2] for name in names if name.startswith("muse_memory")}
        others = {name for name in names if not name.startswith("muse_memory")}
        self.assertIn(f"lifecycle.{script}", ours)
        self.assertEqual(others - self.given - CHEAP, set())
        self.assertEqual([name for name in ours if name.startswith(NEVER)], [])
        self.assertEqual(self.errors_logged(), "")
        return ours

    def assert_spared(self, loaded, *modules):
        for module in modules:  # or a rename would make this pass for ever
            path = ROOT / "muse_memory" / module.replace(".", "/")
            self.assertTrue(path.is_dir() or path.with_suffix(".py").exists(), module)
        self.assertEqual(loaded.intersection(modules), set())

    def test_the_opening_loads_no_ranking_or_capture(self):
        loaded = self.loaded_by("session_start", "claude-code", source="startup")
        self.assertIn("Never force push", self.printed)
        self.assert_spared(loaded, "search.rank", "extract.statements", "redaction")
        self.assert_spared(loaded, "workspace.staleness", "store.topic")
        self.assertEqual([name for name in loaded if name.startswith("hosts.gemini")], [])
        self.assertTrue((ROOT / "muse_memory/hosts/gemini").is_dir())

    def test_a_prompt_loads_nothing_that_parses_or_writes_topics(self):
        loaded = self.loaded_by("user_prompt_submit", prompt="how are timestamps stored?")
        self.assertIn("zones.md", self.printed)
        self.assert_spared(loaded, "store.topic", "search.topic_entry", "learn.propose")
        self.assert_spared(loaded, "learn.reflection.brief", "store.migrations")

    def test_a_prompt_loads_no_opening_and_no_index_for_an_empty_scope(self):
        loaded = self.loaded_by("user_prompt_submit", prompt="how are timestamps stored?")
        self.assert_spared(loaded, "recall.opening", "recall.briefs", "search.in_memory_index")

    def test_sync_adds_only_its_notice_to_the_hooks(self):
        def loaded():
            self.turn("hello", session="two")
            return [
                self.loaded_by("session_start", source="startup"),
                self.loaded_by("user_prompt_submit", prompt="hello"),
                self.loaded_by("stop", last_assistant_message="Done."),
            ]

        without = loaded()
        self.git("init", "--bare", str(self.root / "remote.git"))
        self.ok("sync", "setup", self.root / "remote.git")
        added = set().union(*loaded()) - set().union(*without)
        self.assertEqual(added, {"sync", "sync.notices"})

    def test_a_subagent_is_briefed_as_cheaply(self):
        self.ok("save", "passkeys only", "--key", "auth")
        self.assert_spared(self.loaded_by("subagent_start", agent_type="reviewer"), "search.rank")
        self.assertIn("passkeys only", self.printed)

    def test_a_command_that_succeeded_opens_no_store(self):
        loaded = self.loaded_by("post_tool_use", **SHELL)
        self.assert_spared(loaded, "search.sqlite_index", "workspace.scopes", "extract.failures")

    def test_a_file_that_was_read_needs_no_ranking(self):
        self.assert_spared(self.loaded_by("post_tool_use", **READ), "search.rank")

    def test_a_turn_that_taught_nothing_loads_no_writer(self):
        loaded = self.loaded_by("stop", last_assistant_message="Done.")
        self.assert_spared(loaded, "workspace.write", "store.topic", "topics.commit_log")

    def test_a_work_note_a_decision_and_a_stale_hit_load_nothing_costly(self):
        (self.project / "app.py").write_text("def load_zones(): ...")
        self.ok("decide", "Cache load_zones", "--rationale", "Redis is slow to answer")
        self.ok("handoff", "--status", "Halfway")
        (self.project / "app.py").unlink()
        self.turn("hello")
        self.assert_spared(self.loaded_by("session_start", source="startup"), "store.topic")
        self.assertIn("Halfway", self.printed)
        self.loaded_by("user_prompt_submit", session_id="new", prompt="should we switch to Redis?")
        self.assertIn("(stale: load_zones is gone from app.py)", self.printed)
        self.assert_spared(self.loaded_by("stop", last_assistant_message="Done."), "store.topic")
