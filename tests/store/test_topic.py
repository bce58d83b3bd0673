"""Topics as people and other tools write them."""

import unittest

from support import Sandbox

from muse_memory.errors import UserError
from muse_memory.store import names
from muse_memory.store.times import parse_time
from muse_memory.store.topic import Topic, new_topic

NOTE = "---\n# mine\nodd:   [a,  b]\n\nnested:\n  x: 1\n---\n\n# Café\n\nIt opens at nine.  \n"


def topic(text):
    return Topic("ops/deploy.md", text.encode(), modified=1_700_000_000)


class Reading(unittest.TestCase):
    def test_metadata_is_found_in_the_forms_that_real_notes_use(self):
        cases = [
            ("# Heading\n\nText", "title", "Heading"),
            ("- First line\n- Second", "title", "First line"),
            ("```\n# comment\n```\n# Real", "title", "Real"),
            ("", "title", "deploy"),
            ("---\nname: Named\n---\n# Heading", "title", "Named"),
            ("---\ntitle: Fix: not [YAML\n---\n", "title", "Fix: not [YAML"),
            ("---\ntitle: >-\n  Two\n  lines\n---\n", "title", "Two lines"),
            ("---\nTitle: 'It''s'\n---\n", "title", "It's"),
            ("\ufeff\r\n---\r\ntitle: Windows\r\n---\r\n", "title", "Windows"),
            ("---\ntype: Decision\n---\n", "kind", "decision"),
            ("---\nmetadata:\n  type: feedback\n---\n", "kind", "feedback"),
            ("---\ntags: ci, rule\n---\n", "kind", "rule"),
            ("---\ntags: a, b\n---\n", "tags", ["a", "b"]),
            ('---\ntags: [a, "b, c", #d]\n---\n', "tags", ["a", "b, c", "d"]),
            ("---\ntags:\n- a\n- b\n---\n", "tags", ["a", "b"]),
            ("---\nimportance: 99\n---\n", "importance", 5),
            ("---\nimportance: high\n---\n", "importance", 3),
            ("---\npinned: Yes # for now\n---\n", "pinned", True),
            ("---\npinned: false\n---\n", "pinned", False),
            ("---\ncreated: someday\n---\n", "created", 1_700_000_000),
            ("---\nexpires: never\n---\n", "expired", False),
            ("---\nexpires: 2020-01-01\n---\n", "expired", True),
        ]
        for text, name, expected in cases:
            with self.subTest(text):
                self.assertEqual(getattr(topic(text), name), expected)

    def test_rules_and_unclosed_fences_are_body(self):
        for text in ("---\nJust prose\n---\nMore", "---\ntitle: never closed\n"):
            self.assertEqual((topic(text).body, topic(text).fields), (text, {}))

    def test_statements_are_bullets_and_paragraphs_without_trailing_tags(self):
        text = "---\ntags: ci\n---\n# T\n\n- One #ci\n  more #ci\n- See #12\n\nA paragraph.\n"
        self.assertEqual(topic(text).statements(), ["One #ci more", "See #12", "A paragraph."])

    def test_a_capture_stops_being_automatic_once_edited(self):
        captured = new_topic("a.md", "- Use uv\n", source="prompt").sealed()
        self.assertTrue(captured.automatic)
        self.assertFalse(captured.with_text(captured.text + "- And ruff\n").automatic)

    def test_dates_in_common_spellings(self):
        for text in ("2026-03-04", "2026/3/4", "March 4, 2026", "2026-03-04T02:00:00+02:00"):
            self.assertEqual(parse_time(text), 1772582400, text)
        for text in ("03/04/2026", "2026-02-30", ""):
            self.assertIsNone(parse_time(text), text)


class Writing(unittest.TestCase):
    def test_awkward_values_come_back_as_written(self):
        for value in (
            "a: b",
            "# no",
            "true",
            "[x]",
            'say "hi"',
            "a, b",
            "---",
            "日本",
            "null",
            "7",
        ):
            with self.subTest(value):
                written = new_topic("a.md", "Body\n", title=value, tags=[f"x{value}", "y"])
                self.assertEqual(
                    (written.title, written.tags, written.body),
                    (value, [f"x{value}", "y"], "Body\n"),
                )

    def test_a_value_cannot_add_a_key(self):
        self.assertFalse(new_topic("a.md", "", title="x\npinned: true").pinned)

    def test_setting_a_key_changes_only_its_lines(self):
        changed = topic(NOTE).with_fields(odd="c", pinned=True)
        expected = NOTE.replace("  [a,  b]", "c").replace("1\n---", "1\npinned: true\n---")
        self.assertEqual(changed.text, expected)


class FilesStayAsWritten(Sandbox):
    def forms(self):
        yield "lf", NOTE.encode()
        yield "crlf", NOTE.replace("\n", "\r\n").encode()
        yield "bom", NOTE.encode("utf-8-sig")
        yield "bare", "\ufeff# Café\nIt opens at nine.".encode()

    def test_reading_and_reversed_actions_leave_every_byte(self):
        for name, data in self.forms():
            with self.subTest(name):
                path = self.write(f"{name}.md", data)
                self.assertEqual(self.ok("show", name)["title"], "Café")
                self.ok("pin", name)
                self.assertTrue(self.ok("show", name)["pinned"])
                for verb in ("unpin", "archive", "restore", "forget", "restore"):
                    self.ok(verb, name)
                self.assertEqual(path.read_bytes(), data)

    def test_appending_keeps_the_body_unknown_keys_and_line_endings(self):
        path = self.write("cafe.md", NOTE.replace("\n", "\r\n").encode())
        self.ok("save", "It shuts at six", "--topic", "cafe")
        lines = path.read_bytes().decode().split("\r\n")
        kept = "\n".join(line for line in lines if not line.startswith("updated: "))
        self.assertEqual(kept, NOTE + "\n- It shuts at six\n")

    def test_a_pin_under_metadata_can_be_taken_off(self):
        self.write("a.md", "---\nmetadata:\n  pinned: true\n---\nText\n")
        self.ok("unpin", "a")
        self.assertFalse(self.ok("show", "a")["pinned"])


class Names(unittest.TestCase):
    def test_names_are_safe_on_every_system(self):
        cases = {
            "Release Notes!": "release-notes.md",
            "Café.md": "cafe.md",
            "ops\\Deploy": "ops/deploy.md",
            "MEMORY.md": "memory-notes.md",
            "con": "con-notes.md",
            ".archive/x": "dot-archive/x.md",
            "デプロイ 手順": "デプロイ-手順.md",
        }
        self.assertEqual({name: names.path_for(name) for name in cases}, cases)

    def test_long_and_non_latin_names_stay_short_and_apart(self):
        slugs = [names.slug(text) for text in ("部署", "测试", "a" * 99 + "b", "a" * 99 + "c")]
        self.assertEqual(len(set(slugs)), 4)
        for slug in slugs:
            self.assertRegex(slug, r"^[\w-]{1,60}$")

    def test_paths_that_lead_elsewhere_are_refused(self):
        for name in ("../x", "/x", "C:\\x", "a//b", " "):
            with self.subTest(name), self.assertRaises(UserError):
                names.path_for(name)
