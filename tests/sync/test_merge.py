"""Two versions of one topic, without git."""

import random
import unittest

import support  # noqa: F401

from muse_memory.store import sections
from muse_memory.store.topic import Topic
from muse_memory.topics.merge import additions, merge


def topic(body="- The berth is number nine\n", **fields):
    return Topic("port.md", body.encode()).with_fields(**fields)


class Frontmatter(unittest.TestCase):
    def test_lists_take_what_either_side_added_and_lose_what_either_removed(self):
        for key in ("tags", "paths", "aliases", "anchors"):
            merged = merge(*(topic(**{key: list(items)}) for items in ("ab", "abc", "bd")))
            self.assertEqual((merged.topic.items(key), merged.rival), (["b", "d", "c"], None))

    def test_what_the_product_notes_by_itself_is_no_conflict(self):
        for key in ("commit", "agent", "branch", "imported", "superseded_by", "anchored_in"):
            for base in (None, topic(**{key: "old"})):
                merged = merge(base, topic(**{key: "ours"}), topic(**{key: "theirs"}))
                self.assertEqual((merged.topic.field(key), merged.rival), ("theirs", None))

    def test_anchors_of_two_checkouts_are_not_mixed(self):
        ours, theirs = (topic(anchors=[f"{name}.py"], anchored_in=name) for name in "ab")
        self.assertEqual(merge(None, ours, theirs).topic.data, theirs.data)

    def test_two_descriptions_are_a_conflict(self):
        merged = merge(*(topic(description=text) for text in ("old", "ours", "theirs")))
        self.assertEqual([side.field("description") for side in merged[:2]], ["theirs", "ours"])

    def test_two_values_of_a_new_fact_are_a_conflict_but_two_spellings_of_its_key_are_not(self):
        self.assertIsNone(merge(None, topic(key="Berth"), topic(key="berth")).rival)
        merged = merge(None, topic("- nine\n", key="berth"), topic("- east\n", key="berth"))
        self.assertEqual([side.body for side in merged[:2]], ["- east\n", "- nine\n"])


class Bodies(unittest.TestCase):
    def test_an_editor_that_adds_a_bom_causes_no_conflict(self):
        base = "- The berth is number nine\n\n- The tide turns at six\n"
        windows = (base + "\n- Cranes rest on Sunday\n").replace("\n", "\r\n")
        ours, theirs = (
            topic(base.replace("six", "sechs früh")),
            Topic("", windows.encode("utf-8-sig")),
        )
        merged = merge(topic(base), ours, theirs)
        expected = windows.replace("six", "sechs früh").encode("utf-8-sig")
        self.assertEqual((merged.topic.data, merged.rival), (expected, None))

    def test_whatever_both_add_stays_once_under_its_own_heading(self):
        order = ("Status", "Checklist", "Open questions", "Decisions", "Commits")

        def grown(body, items):
            for item in items.split()[: chance.randrange(4)]:
                heading = chance.choice(order)
                said.setdefault(heading, []).append(item)
                text = f"{sections.text_of(body, heading)}\n- {item}".strip()
                body = sections.replaced(body, heading, text, order)
            return body

        for seed in range(300):
            chance, said = random.Random(seed), {}
            base = grown("", "moor unload refuel")
            ours, theirs = (topic(grown(base, new)) for new in ("paint scrub rig", "sail row tack"))
            merged = merge(topic(base) if seed % 3 else None, ours, theirs)
            parts = sections.split(merged.topic.body)[1:]
            found = sorted((heading, sorted(sections.items(text))) for heading, text in parts)
            expected = sorted((heading, sorted(items)) for heading, items in said.items())
            self.assertEqual((found, merged.rival), (expected, None), seed)


class AfterItWasPutAway(unittest.TestCase):
    def test_a_new_statement_stays_under_its_heading(self):
        old = "## Status\n\nAfloat\n\n## Checklist\n\n- Moor\n"
        rest = additions(topic(old), topic(f"{old}- Unload\n"))
        self.assertEqual(rest.body, "## Checklist\n\n- Unload\n")

    def test_a_listed_commit_or_a_rewritten_link_brings_nothing_back(self):
        old = "- See [[tides]] and [the quay](quay.md)\n"
        for new in (
            f"{old}\n## Commits\n\n- 1a2b3c4 Moor the boat\n",
            old.replace("tides", "sea/tides").replace("quay.md", "land/quay.md"),
        ):
            self.assertIsNone(additions(topic(old, kind="handoff"), topic(new, kind="handoff")))
