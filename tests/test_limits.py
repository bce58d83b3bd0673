"""At a limit everything works. Past it there is a refusal, and nothing is written."""

import json
import os
import unittest

from support import Sandbox

from muse_memory.shortcut import LARGEST_INPUT
from muse_memory.store.scope import DEEPEST_FOLDER, LARGEST_TOPIC


class Limits(Sandbox):
    def test_a_topic_cannot_grow_past_1_mib(self):
        path = self.write("full.md", "a" * (LARGEST_TOPIC - 1) + "\n")
        self.assertEqual(len(self.ok("show", "full")["text"]), LARGEST_TOPIC)
        self.assertIn("over 1 MiB", self.cli("save", "More", "--topic", "full").error)
        self.assertEqual(path.stat().st_size, LARGEST_TOPIC)

    def test_a_larger_file_is_refused_and_hides_no_other(self):
        self.write("huge.md", "a" * (LARGEST_TOPIC + 1))
        self.ok("save", "Staging is slow", "--topic", "staging")
        self.assertIn("over 1 MiB", self.cli("pin", "huge").error)
        self.assertEqual(self.ok("recall", "staging")[0]["file"], "staging.md")
        self.ok("forget", "staging", "--purge")

    def test_folders_nest_only_so_deep(self):
        deepest = "/".join("a" * DEEPEST_FOLDER)
        self.ok("save", "Deep", "--topic", deepest)
        self.assertEqual(self.cli("save", "Deeper", "--topic", f"a/{deepest}").status, 1)
        self.assertEqual(self.topics(), [f"{deepest}.md"])
        self.ok("archive", deepest)
        self.assertEqual(self.topics("--archived"), [f"{deepest}.md"])

    def test_labels_are_bounded(self):
        self.assertIn("at most 100 tags", self.tool("memory_save", text="Hi", tags=["a"] * 101))
        self.assertIn("at most 300", self.tool("memory_save", text="Hi", topic="a" * 301))
        self.assertLess(len(self.tool("memory_get", ref="a" * 10**6)), 200)

    def test_a_hook_is_silent_on_input_that_is_too_large_or_too_deep(self):
        self.ok("save", "Always run ruff", "--pin")
        payload = json.dumps({"cwd": str(self.project)}).encode()
        self.assertIn("ruff", self.hook("SessionStart", data=payload.ljust(LARGEST_INPUT)).context)
        for data in (payload.ljust(LARGEST_INPUT + 1), b'{"a":' * 200_000):
            self.assertEqual(self.hook("SessionStart", data=data).raw, b"")


class Containment(Sandbox):
    def test_no_name_leads_out_of_its_scope_or_onto_a_reserved_one(self):
        self.ok("save", "Kept", "--topic", "kept")
        for name in (
            "../../x",
            str(self.root / "x"),
            "..\\x",
            "C:/x",
            "a/../../x",
            ".archive/../x",
        ):
            for words in (["save", "Hi", "--topic"], ["rename", "kept"], ["forget", "--purge"]):
                self.assertEqual(self.cli(*words, name).status, 1, (words, name))
        for name in ("CON", "MEMORY", "nul/aux"):
            self.ok("save", "Hi", "--topic", name)
        self.assertEqual(
            self.topics(), ["con-notes.md", "kept.md", "memory-notes.md", "nul-notes/aux-notes.md"]
        )

    @unittest.skipIf(os.name == "nt", "POSIX only")
    def test_a_link_in_the_repository_is_not_written_through(self):
        outside = self.root / "outside"
        outside.mkdir()
        (outside / "a.md").write_text("- [Plans](plans.md)\n")
        shared = self.write("plans.md", "Plans\n", "project-shared").parent
        for name, target in (("a.md", "a.md"), ("MEMORY.md", "a.md"), ("d", ""), (".archive", "")):
            (shared / name).symlink_to(outside / target)
        for line in ("save Hi --topic a", "save Hi --topic d/b", "archive plans", "forget d/a"):
            self.assertEqual(self.cli(*line.split(), "--scope", "project-shared").status, 1, line)
        self.ok("forget", "project-shared/plans", "--purge")
        self.assertEqual([p.read_text() for p in outside.iterdir()], ["- [Plans](plans.md)\n"])

    @unittest.skipIf(os.name == "nt", "POSIX only")
    def test_everything_private_is_owner_only_whatever_the_umask(self):
        self.addCleanup(os.umask, os.umask(0))
        self.hook("SessionStart")
        self.turn("From now on, always run ruff before pushing.")
        for line in ("save A --topic a/b", "recall ruff", "archive a/b", "forget a/b", "undo"):
            self.ok(*line.split())
        self.assertEqual([p for p in self.home.rglob("*") if p.stat().st_mode & 0o077], [])

    def test_two_branches_add_shared_facts_and_merge_cleanly(self):
        for branch, port in (("one", 8443), ("two", 9443)):
            self.git("checkout", "-b", branch, "main")
            self.ok("save", f"The staging proxy listens on {port}", "--scope", "project-shared")
            self.git("add", "-A")
            self.git("commit", "-m", branch)
        self.git("merge", "one", "-m", "Merge")
        self.assertEqual(len(self.ok("recall", "staging proxy")), 2)
        self.turn("Which port does the staging proxy listen on?")
        self.assertEqual(self.git("status", "--porcelain"), "")

    @unittest.skipIf(os.name == "nt", "POSIX only")
    def test_hooks_and_the_server_leave_no_process(self):
        payload = {"cwd": str(self.project), "prompt": "Always run ruff.", "session_id": "one"}
        for command in ("hook SessionStart", "hook UserPromptSubmit", "hook Stop", "mcp"):
            process = self.cli_process(*command.split(), start_new_session=True)
            process.communicate(json.dumps(payload).encode(), timeout=60)
            self.assertEqual(process.returncode, 0)
            self.assertRaises(ProcessLookupError, os.killpg, process.pid, 0)
