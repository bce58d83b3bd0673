"""The shared scope in a team's hands."""

import os
import re
import unittest
from unittest import mock

from support import ROOT, Sandbox

RANDOM = "q7Hz3Lm9Dx1Kk5Wv8Pb2Gw0Y"
SHARED = "project-shared"


class Check(Sandbox):
    def found(self):
        result = self.cli("check", "--json")
        self.assertEqual(result.status, 0 if result.json["ok"] else 1)
        self.assertNotIn(RANDOM, result.out)
        return [
            (p["file"].split("/", 2)[2], p["line"], p["check"]) for p in result.json["problems"]
        ]

    def test_nothing_shared_passes_and_nothing_is_written(self):
        self.assertEqual(self.cli("check").out, "No problems in 0 shared files.\n")
        self.assertEqual((os.listdir(self.home), os.listdir(self.project)), ([], [".git"]))

    def test_sound_topics_pass_whatever_is_personal(self):
        self.ok("save", "Rotate the token monthly", "--scope", SHARED)
        self.write("setext.md", "Heading\n=======\n", SHARED)
        self.write("mine.md", f"Use ghp_{RANDOM}\n")
        self.assertEqual(self.found(), [])

    def test_a_secret_that_is_still_staged_fails_after_the_file_is_corrected(self):
        self.write("ops/café.md", f"A\nUse ghp_{RANDOM}\n".encode("utf-8-sig"), SHARED)
        self.git("add", "-A")
        self.assertEqual(self.found(), [("ops/café.md", 2, "secret")])
        self.write("ops/café.md", "Use the token in the vault\n", SHARED)
        self.assertEqual(self.found(), [("ops/café.md", 2, "secret")])
        self.assertIn("staged copy", self.cli("check").out)
        # As `git commit -a` runs a hook: with an index of its own.
        with mock.patch.dict(os.environ, GIT_INDEX_FILE=str(self.root / "index")):
            self.git("add", "-A")
            self.assertEqual(self.found(), [])

    def test_each_fault_is_named_with_its_line(self):
        for name, content in {
            ".archive/old.md": f"\r\nUse ghp_{RANDOM}\r\n".encode("utf-8-sig"),
            "conflict.md": "A\n<<<<<<< HEAD\nB\n=======\nC\n>>>>>>> other\n",
            "date.md": "---\ntitle: A\nexpires: 01/02/2027\n---\n",
            "huge.md": "a" * (1024 * 1024 + 1),
            "notes.txt": f"A\nB\nUse {RANDOM}\n",
            "open.md": "---\ntitle: A\n\nText\n",
        }.items():
            self.write(name, content, SHARED)
        self.assertEqual(
            self.found(),
            [
                (".archive/old.md", 2, "secret"),
                ("conflict.md", 2, "merge-markers"),
                ("date.md", 3, "broken"),
                ("huge.md", 1, "broken"),
                ("notes.txt", 3, "secret"),
                ("open.md", 1, "broken"),
            ],
        )
        self.assertIn(
            ".agents/memory/date.md:3: broken: expires: '01/02/2027' cannot be read; "
            "write it as YYYY-MM-DD\n",
            self.cli("check").out,
        )

    def test_an_ignored_file_is_not_checked(self):
        self.write("local.md", f"Use ghp_{RANDOM}\n", SHARED)
        self.write(".gitignore", "local.md\n", SHARED)
        self.assertEqual(self.found(), [])

    @unittest.skipIf(os.name == "nt", "POSIX only")
    def test_a_link_is_reported_and_not_followed(self):
        outside = self.write("mine.md", f"Use ghp_{RANDOM}\n")
        self.write("a.md", "Text\n", SHARED).with_name("link.md").symlink_to(outside)
        self.assertEqual(self.found(), [("link.md", 1, "broken")])

    def test_the_pre_commit_hook_runs_it_for_shared_files(self):
        hook = dict(re.findall(r"(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
        path = self.write("a.md", f"Use ghp_{RANDOM}\n", SHARED)
        self.assertRegex(path.relative_to(self.project).as_posix(), hook["files"])
        self.assertEqual(self.cli(*hook["entry"].split()[1:]).status, 1)

    def test_doctor_names_metadata_that_cannot_be_read(self):
        self.write("a.md", "---\ncreated: 1 May 2026 # ok\nupdated: soon\npinned: maybe\n---\n")
        checks = self.cli("doctor", "--json").json["checks"]
        self.assertEqual(
            [check["detail"] for check in checks if check["check"] == "metadata"],
            [
                "project-personal/a.md, line 3: updated: 'soon' cannot be read",
                "project-personal/a.md, line 4: pinned: 'maybe' cannot be read",
            ],
        )


class Branches(Sandbox):
    def test_two_branches_merge_cleanly_and_recall_leaves_no_trace(self):
        for branch, fact in (("one", "Deploys go out on Tuesday"), ("two", "Logs are JSON")):
            self.git("checkout", "-b", branch, "main")
            self.ok("save", fact, "--scope", SHARED)
            self.git("add", "-A")
            self.git("commit", "-m", fact)
        self.git("merge", "one", "-m", "Merge")
        self.assertEqual(len(self.ok("recall", "deploys logs")), 2)
        self.assertEqual(self.git("status", "--porcelain"), "")
