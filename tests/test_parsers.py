"""Properties of the frontmatter and bundle parsers, a seeded fuzzer, and what it has found."""

import random
import unittest

from support.properties import for_all

from muse_memory.errors import UserError
from muse_memory.importers import bundle
from muse_memory.store import frontmatter, topic_faults
from muse_memory.store.topic import Topic
from muse_memory.text import is_utf8

SAMPLES = (b"", b"---\ntitle: A\ntags:\n  - b\npinned: true\ncreated: 2026-01-01\n---\nBody\n")
PIECES = (
    *b"---\n,---,...\n,\n,\r\n,\r, ,\t,title,tags,metadata,created,importance,: ,[,],\",',- ,|,#".split(
        b","
    ),
    *b"\\,\\ud800,\\x0d,\xef\xbb\xbf,\xff\xfe,\xfe\xff,\0,\x81,\xe9,\xd9\xa3,\xe2\x80\xa8".split(
        b","
    ),
    *(b"<<<< MEMORY-%s: " % word for word in (b"FILE", b"SCOPE", b"FORM")),
    *(b" >>>>\n", b"crlf", b"escaped", b"utf-16-le", b",", b"2026-02-30", b"9" * 12),
)
FOUND = (
    b"---\rtitle: A\r---\rBody\r",  # lines that end in CR were read, but not written, as lines
    b"---\ntitle: \r---\n A\n---\n",
    b"\r---\ntitle: A\n---",
    b"\xff\xfe\xff\xfe",  # a second BOM ended up inside the body
)


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 7)):
        place = chance.randint(0, len(data))
        if chance.random() < 0.75:
            data[place:place] = chance.choice(PIECES)
        else:
            del data[place : place + chance.randint(1, 5)]
    return bytes(data)


def files(st):
    return st.lists(st.sampled_from(PIECES) | st.binary(max_size=4)).map(b"".join)


def as_utf8(data):
    text = data.decode("utf-8", "replace").encode()
    return text if is_utf8(text) else b"# " + text


class Frontmatter(unittest.TestCase):
    def assert_sound(self, data):
        """Any bytes can be read and, in UTF-8, setting one key changes nothing else."""
        topic = Topic("a.md", data, 1)
        " ".join([topic.title, topic.kind, *topic.tags, *topic.statements()]).encode()
        self.assertIn(topic.importance, range(1, 6))
        self.assertGreater(topic.updated, 0)
        list(topic_faults.unreadable_parts(topic))
        if not is_utf8(data):
            return
        self.assertEqual(topic.with_text(topic.text).data, data)
        edited = topic.with_fields(key="x y")
        self.assertEqual(
            (edited.fields, edited.body), ({**topic.fields, "key": "x y"}, topic.body), data
        )

    def test_fuzzed_files(self):
        chance = random.Random(1)
        for data in (*FOUND, *(mutated(chance.choice(SAMPLES), chance) for _ in range(3000))):
            self.assert_sound(data)

    @for_all(lambda st: {"data": files(st)})
    def test_any_file(self, data):
        self.assert_sound(data)

    @for_all(lambda st: {"value": st.text(min_size=1) | st.lists(st.text(), min_size=1)})
    def test_any_value_comes_back_and_adds_no_key(self, value):
        _, header, _, body = frontmatter.split(frontmatter.updated("Body\n", {"title": value}))
        self.assertEqual((frontmatter.parse(header), body), ({"title": value}, "Body\n"))

    def test_a_body_can_follow_a_fence_that_ended_the_file(self):
        topic = Topic("a.md", b"---\ntitle: A\n---").with_body("Text\n")
        self.assertEqual((topic.title, topic.body), ("A", "Text\n"))

    def test_a_comment_is_no_part_of_a_keyword_a_list_or_a_quoted_value(self):
        header = 'title: "A # b" # c\nkind: rule # d\ntags: [e, "f] # g"]  # h\nx: [WIP] #12\n'
        topic = Topic("a.md", f"---\n{header}---\n".encode())
        self.assertEqual(
            (topic.title, topic.kind, topic.tags, topic.field("x")),
            ("A # b", "rule", ["e", "f] # g"], "[WIP] #12"),
        )

    def test_a_no_break_space_after_a_bullet_or_a_hash(self):
        topic = Topic("a.md", "#\xa0Deploys\n-\xa0One\n-\xa0Two\n".encode())
        self.assertEqual((topic.title, topic.statements()), ("Deploys", ["One", "Two"]))


class Bundles(unittest.TestCase):
    @for_all(
        lambda st: {"contents": st.lists(files(st).map(as_utf8), max_size=3), "crlf": st.booleans()}
    )
    def test_any_utf_8_files_come_back_byte_for_byte(self, contents, crlf):
        scopes = {
            scope: [bundle.Item(scope, f"{n}.md", data, n) for n, data in enumerate(contents)]
            for scope in ("global", "project-personal")
        }
        text = bundle.render(scopes).replace("\n", "\r\n" if crlf else "\n")
        self.assertEqual(bundle.parse(text.encode()), scopes["global"] + scopes["project-personal"])

    def test_a_fuzzed_bundle_is_refused_or_gives_topics_that_survive_another_trip(self):
        chance, read = random.Random(1), 0
        for _ in range(2000):
            item = bundle.Item("global", "a.md", mutated(chance.choice(SAMPLES), chance))
            try:
                items = bundle.parse(mutated(bundle.render({"global": [item]}).encode(), chance))
            except UserError:
                continue
            again = [item._replace(data=as_utf8(found.data)) for found in items]
            self.assertEqual(bundle.parse(bundle.render({"global": again}).encode()), again)
            read += len(items)
        self.assertGreater(read, 500)
