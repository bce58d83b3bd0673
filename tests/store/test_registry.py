"""A project's record, and its topics, as the repository moves or is replaced."""

import json
import shutil
from pathlib import Path

from support import Sandbox

from muse_memory.store import locations


class Records(Sandbox):
    def records(self):
        return [json.loads(path.read_bytes()) for path in self.state.glob("projects/*.json")]

    def test_each_has_every_key_that_format_1_requires(self):
        plain = self.root / "no-git"
        plain.mkdir()
        for place in (self.project, plain):
            self.ok("save", "The cache is Redis", cwd=place)
        shutil.rmtree(self.project)
        self.repository("project")
        self.assertEqual(self.topics(), [])
        self.assertEqual(len(self.records()), 3)
        for record in self.records():
            kinds = [type(record.get(key)) for key in ("id", "root", "origin", "commits")]
            self.assertEqual(kinds, [str, str, str, list], record)

    def test_a_move_keeps_what_the_host_has_already_written_at_the_new_place(self):
        self.ok("save", "The cache is Redis", "--topic", "cache")
        moved = self.project.rename(self.root / "shop")
        there = Path(locations.project_topics(str(moved)))
        there.mkdir()
        (there / "cache.md").write_text("The cache is warmed at night\n")
        (there / "MEMORY.md").write_text("# Memory\n\nWritten by the host.\n")
        summaries = sorted(row["summary"] for row in self.ok("list", cwd=moved))
        self.assertEqual(summaries, ["The cache is Redis", "The cache is warmed at night"])
        self.assertIn("Written by the host.", (there / "MEMORY.md").read_text("utf-8"))

    def test_linking_to_a_linked_project_follows_its_link_even_after_a_move(self):
        second, third = self.repository("second"), self.repository("third")
        self.ok("save", "The cache is Redis", "--topic", "cache")
        self.ok("project", "link", self.project, cwd=second)
        self.ok("project", "link", second, cwd=third)
        self.assertEqual(self.topics(cwd=self.project.rename(self.root / "shop")), ["cache.md"])
        self.assertEqual(self.topics(cwd=third), ["cache.md"])
