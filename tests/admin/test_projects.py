"""Memory stays with its project, and is shared or handed over only when asked."""

import shutil

from support import Sandbox


class Projects(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", "Use uv for installs", "--topic", "uv")

    def clone(self, name="clone"):
        self.git("clone", str(self.project), str(self.root / name))
        return self.root / name

    def rows(self, **options):
        return self.ok("project", "list", **options)["projects"]

    def snapshot(self):
        return sorted(path for path in (self.data / "memory").rglob("*"))


class Identity(Projects):
    def test_paths_that_differ_only_in_punctuation_are_apart(self):
        first, second = self.repository("a/b-c"), self.repository("a/b/c")
        self.ok("save", "Use ruff", cwd=first)
        self.assertEqual(self.topics(cwd=second), [])

    def test_a_changed_remote_or_rewritten_history_keeps_memory(self):
        for step in (
            "remote add origin https://host.invalid/a",
            "remote set-url origin https://host.invalid/b",
            "commit --amend --allow-empty -m Rewritten",
            "remote remove origin",
        ):
            self.git(*step.split())
            self.assertEqual(self.topics(), ["uv.md"], step)

    def test_two_repositories_that_swap_places_keep_their_own(self):
        other = self.repository("other")
        self.ok("save", "Use ruff", "--topic", "ruff", cwd=other)
        self.project.rename(self.root / "between")
        other.rename(self.project)
        (self.root / "between").rename(other)
        self.assertEqual((self.topics(), self.topics(cwd=other)), (["ruff.md"], ["uv.md"]))

    def test_a_new_clone_gets_the_memory_and_not_a_deleted_clones_lack_of_it(self):
        upstream = self.clone("upstream")
        scratch = [self.clone(f"scratch-{number}") for number in range(6)]
        for place in scratch:
            self.topics(cwd=place)
        for place in (self.project, *scratch):
            place.rename(self.root / f"deleted-{place.name}")
        self.git("clone", str(upstream), "new", cwd=self.root)
        self.assertEqual(self.topics(cwd=self.root / "new"), ["uv.md"])

    def test_memory_follows_a_move_to_where_a_clone_without_any_was(self):
        place = self.clone()
        self.topics(cwd=place)
        place.rename(self.root / "deleted")
        self.project.rename(place)
        self.assertIn("-- Use uv", self.ok("forget", "uv", "--dry-run", cwd=place)["diff"])
        self.assertEqual(self.topics(cwd=place), ["uv.md"])
        self.assertEqual(len(self.ok("history", "uv", cwd=place)["versions"]), 1)

    def test_after_a_move_to_where_a_clone_with_memory_was_doctor_says_how_to_have_both(self):
        place = self.clone()
        self.ok("save", "Use ruff", "--topic", "ruff", cwd=place)
        place.rename(self.root / "deleted")
        self.project.rename(place)
        self.ok("project", "rebind", self.rebind_advice(place), cwd=place)
        self.assertEqual(self.topics(cwd=place), ["ruff.md", "uv.md"])

    def rebind_advice(self, place):
        return self.cli("doctor", cwd=place).out.partition("project rebind ")[2].split()[0]

    def test_a_dry_run_sees_moved_memory_and_moves_nothing(self):
        before, moved = self.snapshot(), self.project.rename(self.root / "moved")
        self.assertIn("-- Use uv", self.ok("forget", "uv", "--dry-run", cwd=moved)["diff"])
        self.repository("project")
        self.assertEqual(self.cli("forget", "uv", "--dry-run").status, 1)
        self.assertEqual(self.snapshot(), before)

    def test_doctor_says_how_to_rebind_what_was_set_aside(self):
        self.ok("save", "Use uv for scripts too", "--topic", "uv")
        self.project.rename(self.root / "gone")
        self.repository("project")
        self.ok("save", "Something else", "--topic", "uv")
        aside = next(row["id"] for row in self.rows() if row["status"] == "set-aside")
        self.assertIn(f"muse-memory project rebind {aside}", self.cli("doctor").out)
        self.ok("project", "rebind", aside)
        self.assertEqual(self.topics(), ["uv-2.md", "uv.md"])
        verbs = [version["verb"] for version in self.ok("history", "uv-2")["versions"]]
        self.assertEqual(verbs, ["save", "save", "rebind"])
        self.assertEqual([row["status"] for row in self.rows()], ["present"])

    def test_a_moved_folder_outside_git_is_rebound_by_its_old_path(self):
        old = self.root / "plain"
        old.mkdir()
        self.ok("save", "Use ruff", "--topic", "ruff", cwd=old)
        new = old.rename(self.root / "renamed")
        self.ok("project", "rebind", old, cwd=new)
        self.assertEqual(self.topics(cwd=new), ["ruff.md"])

    def test_rebind_does_not_take_from_a_project_that_is_still_there(self):
        result = self.cli("project", "rebind", self.project, cwd=self.clone())
        self.assertIn("project link", result.error)
        self.assertEqual(self.topics(), ["uv.md"])

    def test_bad_requests_say_what_to_do(self):
        for words, status, message in (
            (["link"], 2, "needs a path or an id"),
            (["link", self.project], 1, "name another clone"),
            (["link", self.root / "nowhere"], 1, "is not a known project"),
            (["unlink"], 1, "is not linked"),
        ):
            result = self.cli("project", *words, "--json")
            self.assertEqual(result.status, status)
            self.assertIn(message, result.error)


class Links(Projects):
    def setUp(self):
        super().setUp()
        self.second = self.clone()
        self.ok("save", "Lint with ruff", "--topic", "ruff", cwd=self.second)

    def link(self, *more):
        self.ok("project", "link", self.project, *more, cwd=self.second)

    def test_linked_clones_have_one_memory_and_clean_checkouts(self):
        self.link()
        self.ok("save", "Test with tox", "--topic", "tox", cwd=self.second)
        for place in (self.project, self.second):
            self.assertEqual(self.topics(cwd=place), ["ruff.md", "tox.md", "uv.md"])
            self.assertEqual(self.git("status", "--porcelain", "--ignored", cwd=place), "")

    def test_history_and_notes_come_along_where_the_other_has_only_the_same_file(self):
        third = self.clone("third")
        shutil.copytree(self.folder(cwd=self.second), self.folder(cwd=third))
        with (self.folder(cwd=self.second) / "MEMORY.md").open("a") as overview:
            overview.write("The berth is number four.\n")
        self.ok("project", "link", third, cwd=self.second)
        self.assertEqual(self.errors_logged(), "")
        self.assertEqual(self.ok("history", "ruff", cwd=third)["versions"][0]["verb"], "save")
        self.assertIn("number four", (self.folder(cwd=third) / "MEMORY.md").read_text("utf-8"))

    def test_a_dry_run_links_nothing(self):
        self.link("--dry-run")
        self.assertEqual((self.topics(), self.topics(cwd=self.second)), (["uv.md"], ["ruff.md"]))

    def test_after_unlink_both_keep_the_topics_and_go_their_own_way(self):
        self.link()
        self.ok("project", "unlink", cwd=self.second)
        self.ok("forget", "uv")
        self.assertEqual(self.topics(), ["ruff.md"])
        self.assertEqual(self.topics(cwd=self.second), ["ruff.md", "uv.md"])

    def test_a_link_outlasts_moves_and_a_stranger_at_the_old_path(self):
        self.link()
        moved = self.project.rename(self.root / "moved")
        self.second = self.second.rename(self.root / "second")
        for place in (self.repository("project"), moved):
            self.topics(cwd=place)
            self.assertEqual(self.topics(cwd=self.second), ["ruff.md", "uv.md"])
        self.assertEqual(self.topics(), [])

    def test_a_clone_takes_over_when_the_first_is_gone(self):
        self.link()
        shutil.move(self.project, self.root / "away")
        self.ok("project", "rebind", self.project, cwd=self.second)
        rows = self.rows(cwd=self.second)
        self.assertEqual([(row["linked_to"], row["topics"]) for row in rows], [(None, 2)])

    def test_a_purge_reaches_what_a_link_moved(self):
        self.link()
        self.ok("forget", "ruff", "--purge")
        self.assertEqual(self.files_holding("Lint with ruff"), [])
