"""MEMORY.md, which Muse injects whole."""

import re

from support import Sandbox


class Overview(Sandbox):
    def overview(self, scope="project-personal"):
        return (self.folder(scope) / "MEMORY.md").read_text("utf-8")

    def test_live_topics_are_grouped_by_kind(self):
        for kind in ("fact", "preference", "gotcha", "decision", "rule", "handoff", "old"):
            self.write(f"{kind}.md", f"---\nkind: {kind}\n---\nText\n")
        self.ok("archive", "old")
        self.assertEqual(
            re.findall(r"## (.+)\n\n- .+\((.+)\.md\).*\n\n", self.overview()),
            [
                ("Standing rules", "rule"),
                ("Decisions", "decision"),
                ("Fixes & Gotchas", "gotcha"),
                ("Preferences", "preference"),
                ("Facts & Notes", "fact"),
            ],
        )
        self.assertIn("_6 topics · 1 archived · 1 more not listed_", self.overview())

    def test_it_is_bounded_and_keeps_pins(self):
        self.write("pin.md", "---\npinned: true\nimportance: 1\n---\nPinned\n")
        folder = self.folder()
        for text, most_rows in (("Short", 48), ("# 長い題名\n\n" + "長い文 " * 99, 47)):
            for number in range(60):
                (folder / f"n{number}.md").write_text(text, "utf-8")
            self.ok("init")
            self.assertLessEqual(len(self.overview().encode()), 4096)
            self.assertTrue(5 < self.overview().count("\n- [") <= most_rows)
            self.assertIn("(pin.md)", self.overview())

    def test_other_peoples_text_stays_above_and_below(self):
        path = self.write("MEMORY.md", b"# Mine\r\n\r\n## Decisions\r\n- caf\xc3\xa9\r\n")
        above = path.read_bytes()
        self.ok("save", "First", "--topic", "first")
        path.write_bytes(path.read_bytes() + b"Added by Muse\r\n")
        self.ok("rename", "first", "second")
        data = path.read_bytes()
        self.assertTrue(data.startswith(above) and data.endswith(b"\r\nAdded by Muse\r\n"), data)
        self.assertEqual(re.findall(rb"\((\w+)\.md\)", data), [b"second"])

    def test_a_title_cannot_break_its_link_or_end_the_generated_part(self):
        self.write("a (1).md", "# x](y) <!-- muse-memory: end -->\n")
        self.ok("init")
        self.assertIn(r"- [x\](y) &lt;!-- muse-memory: end -->](a%20%281%29.md)", self.overview())

    def test_an_expired_topic_is_not_listed(self):
        self.ok("save", "Frozen", "--topic", "project-shared/freeze", "--expires", "2020-01-01")
        self.assertNotIn("freeze", self.overview("project-shared"))

    def test_the_shared_one_is_kept_out_of_git(self):
        self.ok("save", "Use uv", "--topic", "project-shared/uv")
        self.assertIn("(uv.md)", self.overview("project-shared"))
        self.assertEqual(self.git("status", "--porcelain", "-uall"), "?? .agents/memory/uv.md\n")

    def test_one_that_the_team_committed_is_left_alone(self):
        self.write("MEMORY.md", "Ours\n", "project-shared")
        self.git("add", ".")
        self.git("commit", "-m", "Add notes")
        self.ok("save", "Use uv", "--topic", "project-shared/uv")
        self.assertEqual(self.overview("project-shared"), "Ours\n")
