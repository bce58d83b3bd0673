"""Where each scope lies, and which directories are one project."""

import os
import shutil
import unittest
from pathlib import Path

from support import Sandbox

from muse_memory.store import git, locations

posix = unittest.skipIf(os.name == "nt", "POSIX only")


class Directories(Sandbox):
    def test_scopes_lie_in_muses_directories(self):
        self.assertEqual(self.folder("global"), self.data / "memory" / "personal")
        self.assertEqual(self.folder().parent, self.data / "memory" / "projects")
        self.assertEqual(self.folder("project-shared"), self.project / ".agents" / "memory")

    @posix
    def test_a_project_has_the_name_that_muse_gives_it(self):
        cases = {
            "/private/tmp/has space.and.dots": "private-tmp-has-space-and-dots-49eb1ace9a5112dd",
            "/home/dev/src/tide_api": "home-dev-src-tide-api-b1a50728fd401f3e",
        }
        self.assertEqual({path: Path(locations.project_topics(path)).name for path in cases}, cases)

    def test_a_directory_is_adopted_by_its_hash_and_never_by_its_slug(self):
        exact = self.folder()
        exact.with_name(exact.name[:-16] + "0" * 16).mkdir(parents=True)
        self.assertEqual(self.folder(), exact)
        theirs = exact.with_name("other-slug" + exact.name[-17:])
        theirs.mkdir()
        self.assertEqual(self.folder(), theirs)

    def test_xdg_data_home_counts_only_when_absolute(self):
        os.environ["XDG_DATA_HOME"] = "relative"
        self.assertEqual(self.folder("global"), self.data / "memory" / "personal")
        os.environ["XDG_DATA_HOME"] = str(self.root / "xdg")
        self.assertEqual(self.folder("global"), self.root / "xdg/muse/memory/personal")

    def test_nothing_appears_in_a_repository_unasked(self):
        for words in (["save", "Use uv"], ["recall", "uv"], ["list"], ["cleanup"], ["reindex"]):
            self.ok(*words)
        self.assertEqual(os.listdir(self.project), [".git"])

    def test_only_markdown_lies_among_the_topics(self):
        for words in (["save", "Use uv", "--topic", "a"], ["recall", "uv"], ["forget", "a"]):
            self.ok(*words)
        self.assertEqual(os.listdir(self.folder()), ["MEMORY.md"])

    def test_outside_git_there_is_no_shared_scope(self):
        self.assertIsNone(self.ok("paths", cwd=self.home)["project-shared"])
        result = self.cli("save", "Use uv", "--scope", "project-shared", cwd=self.home)
        self.assertIn("needs a git repository", result.error)
        result = self.cli("save", "Use uv", "--topic", "project-shared/uv", cwd=self.home)
        self.assertIn("needs a git repository", result.error)

    def test_nested_notes_are_topics_and_hidden_files_are_not(self):
        for name in ("ops/deploy.md", ".draft.md", ".obsidian/a.md", "notes.txt", "MEMORY.md"):
            self.write(name, "Text\n")
        self.assertEqual(self.topics(), ["ops/deploy.md"])

    @posix
    def test_links_out_of_a_scope_are_not_followed(self):
        outside = self.root / "outside.md"
        outside.write_text("Private\n")
        self.write("real.md", "Text\n").with_name("link.md").symlink_to(outside)
        self.assertEqual(self.topics(), ["real.md"])
        self.assertEqual(self.cli("save", "More", "--topic", "link").status, 1)
        self.assertEqual(outside.read_text(), "Private\n")

    @posix
    def test_a_shared_folder_that_links_out_of_the_checkout_is_not_used(self):
        (self.project / ".agents").symlink_to(self.home)
        result = self.cli("save", "Use uv", "--scope", "project-shared")
        self.assertIn("links out of the checkout", result.error)


class OneProject(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", "Use uv", "--topic", "uv")

    def test_a_subdirectory_shares_memory_and_adds_muses_own_notes_for_it(self):
        below = self.project / "src"
        below.mkdir()
        own = Path(locations.project_topics(str(below)))
        own.mkdir()
        (own / "local.md").write_text("Text\n")
        pointers = {row["file"]: row["read"] for row in self.ok("list", cwd=below)}
        self.assertEqual(pointers, {"uv.md": None, "local.md": "personal_project/local.md"})
        self.ok("save", "Use ruff", "--topic", "ruff", cwd=below)
        self.assertEqual(self.topics(), ["ruff.md", "uv.md"])

    def test_a_worktree_shares_personal_memory_and_has_its_own_shared_folder(self):
        tree = self.root / "tree"
        self.git("worktree", "add", str(tree))
        self.ok("save", "Use ruff", "--topic", "project-shared/ruff", cwd=tree)
        self.assertEqual(self.topics(cwd=tree), ["ruff.md", "uv.md"])
        self.assertEqual(self.topics(), ["uv.md"])

    def test_another_project_sees_only_global_memory(self):
        self.ok("save", "Be brief", "--topic", "global/style")
        self.assertEqual(self.topics(cwd=self.repository("other")), ["style.md"])

    def test_memory_and_trash_follow_a_rename(self):
        self.ok("save", "Old", "--topic", "old")
        self.ok("forget", "old")
        self.project = self.project.rename(self.root / "renamed")
        self.assertEqual((self.topics(), self.topics("--trash")), (["uv.md"], ["old.md"]))

    def test_a_clone_shares_memory_only_in_the_old_ones_place(self):
        clone = self.root / "clone"
        self.git("clone", str(self.project), str(clone))
        self.assertEqual(self.topics(cwd=clone), [])
        self.project.rename(self.root / "old")
        shutil.copytree(clone, self.project)
        self.assertEqual(self.topics(), ["uv.md"])

    def test_an_unrelated_repository_at_the_same_path_starts_empty_and_loses_nothing(self):
        moved = self.project.rename(self.root / "moved")
        self.repository("project")
        self.assertEqual(self.topics(), [])
        self.assertEqual(self.topics(cwd=moved), ["uv.md"])

    def test_a_folder_keeps_its_memory_through_git_init_a_commit_and_a_remote(self):
        self.project = self.root / "plain"
        self.project.mkdir()
        self.ok("save", "Use ruff", "--topic", "ruff")
        for step in ("init", "commit --allow-empty -m First", "remote add origin ../elsewhere"):
            self.git(*step.split())
            self.assertEqual(self.topics(), ["ruff.md"], step)

    def test_https_and_ssh_origins_are_one(self):
        forms = (
            "https://me:pw@Host.invalid/a/b.git",
            "git@host.invalid:a/b",
            "ssh://host.invalid:22/a/b/",
        )
        self.assertEqual(set(map(git.normalised_origin, forms)), {"host.invalid/a/b"})
