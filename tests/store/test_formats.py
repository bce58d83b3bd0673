"""Stores that earlier releases wrote. Add to these tests, but never change a fixture."""

import os
import shutil
import time
import unittest
from unittest import mock

from support import FIXTURES, Sandbox

from muse_memory.store.locations import FORMAT
from muse_memory.workspace import tombstones
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace


class Fixtures(unittest.TestCase):
    def test_every_format_so_far_has_one(self):
        for number in range(1, FORMAT + 1):
            self.assertTrue((FIXTURES / f"store-format-{number}").is_dir())


@unittest.skipIf(os.name == "nt", "its project had a POSIX path")
class Format1(Sandbox):
    """The repository is a new clone somewhere else, on the day that the store was written."""

    def setUp(self):
        super().setUp()
        fixture = FIXTURES / "store-format-1"
        shutil.copytree(fixture / "data", self.data)
        shutil.copytree(fixture / "shared", self.project / ".agents" / "memory")
        self.git("remote", "add", "origin", "https://git.invalid/harbour.git")
        now = time.time
        behind = now() - int((fixture / "written-at").read_text())
        clock = mock.patch("time.time", lambda: now() - behind)
        clock.start()
        self.addCleanup(clock.stop)

    def tearDown(self):
        self.assertEqual((list(self.state.rglob("*.corrupt-*")), self.errors_logged()), ([], ""))

    def test_topics_keep_their_scopes_metadata_and_use_counts(self):
        rows = {f"{row['scope']}/{row['file']}": row for row in self.ok("list")}
        self.assertEqual(len(rows), 7)
        self.assertLess({"global/language.md", "project-shared/ferries.md"}, set(rows))
        cranes, moorings = rows["project-personal/cranes.md"], rows["project-personal/moorings.md"]
        self.assertEqual((cranes["pinned"], cranes["importance"]), (True, 5))
        self.assertEqual((moorings["tags"], moorings["access_count"]), (["database"], 1))
        # An editor wrote this one, as UTF-16.
        self.assertIn("ops/buoys.md is not UTF-8", self.cli("doctor").out)
        self.assertIn("Always run ruff before pushing", self.hook("SessionStart", "new").context)

    def test_a_submodule_sees_the_memory_and_a_project_from_the_same_starter_does_not(self):
        library = self.repository("library")
        self.git("-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
        self.assertIn("cranes.md", self.topics(cwd=self.project / "lib"))
        self.assertIn("cranes.md", self.topics())
        other = self.root / "other"
        self.git("clone", str(self.project), str(other))
        self.git("remote", "set-url", "origin", "https://git.invalid/other.git", cwd=other)
        moved = self.project.rename(self.root / "moved")
        self.assertNotIn("cranes.md", self.topics(cwd=other))
        self.assertIn("cranes.md", self.topics(cwd=moved))

    def test_a_repository_at_home_keeps_its_memory_and_its_folders_are_projects(self):
        (self.project / ".git").rename(self.home / ".git")
        thesis, taxes, dotted = (self.home / name for name in ("thesis", "taxes", ".vim"))
        for folder in (thesis, taxes, dotted):
            folder.mkdir()
        self.ok("save", "Cite by number", "--topic", "cite", cwd=thesis)
        self.assertEqual(self.topics(cwd=taxes), ["language.md"])
        for folder in (self.home, dotted):
            self.assertIn("cranes.md", self.topics(cwd=folder))
            self.assertNotIn("cite.md", self.topics(cwd=folder))

    def test_the_archive_and_the_trash_give_topics_back(self):
        self.assertEqual(self.ok("show", "old-moorings")["superseded_by"], "moorings.md")
        for name, word in (("old-moorings", "Redis"), ("shifts", "night")):
            self.ok("restore", name)
            self.assertIn(word, (self.folder() / f"{name}.md").read_text())

    def test_history_undo_and_the_log_go_on(self):
        self.assertIn("berth.md", self.cli("log", "save").out)
        self.ok("undo")
        self.assertNotIn("berth.md", self.topics())
        self.ok("revert", "moorings", "1")
        self.assertNotIn("partitioned", self.ok("show", "moorings")["text"])

    def test_a_proposal_still_waits_and_what_was_refused_stays_refused(self):
        (proposal,) = self.proposals()
        self.assertEqual(proposal["source"], "tool")
        self.ok("approve", proposal["id"])
        self.assertTrue(self.ok("recall", "tide cache"))
        with Workspace(str(self.project), Caller(BY_USER)) as ws:
            for text in (
                "Never deploy the pilot service on Fridays.",
                "The gate code rota is on the wall",
            ):
                self.assertTrue(tombstones.has(ws.scope(), text), text)
