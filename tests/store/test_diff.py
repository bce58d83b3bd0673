import difflib
import re
import unittest

from support.properties import for_all

from muse_memory.store.diff import line_diff


def diff(old, new):
    return line_diff(*("".join(f"{x}\n" for x in lines).encode() for lines in (old, new)), "a", "b")


def patched(old, text):
    new, position = [], 0
    for line in text.splitlines()[2:]:
        if hunk := re.match(r"@@ -(\d+)(,0)?", line):
            start = int(hunk[1]) - (not hunk[2])
            new, position = new + old[position:start], start
        elif line[0] == "+":
            new.append(line[1:])
        else:
            assert old[position] == line[1:]
            new, position = new + [line[1:]] * (line[0] == " "), position + 1
    return new + old[position:]


class Diffs(unittest.TestCase):
    @for_all(lambda st: dict.fromkeys(("old", "new"), st.lists(st.sampled_from([*"abcdefg", ""]))))
    def test_applying_the_diff_gives_the_new_text(self, old, new):
        self.assertEqual(patched(old, diff(old, new)), new)

    def test_an_ordinary_edit_reads_as_difflib_writes_it(self):
        old = [f"line {n}" for n in range(30)]
        new = ["first", *old[:10], "changed", *old[11:29]]
        expected = difflib.unified_diff(old, new, "a", "b", lineterm="")
        self.assertEqual(diff(old, new).splitlines(), list(expected))

    def test_a_large_topic_with_every_other_statement_changed_shows_only_those(self):
        old = [line for n in range(10_000) for line in (f"- Fact {n}", "")]
        new = [f"{line}!" if n % 4 == 0 else line for n, line in enumerate(old)]
        self.assertEqual(len(re.findall(r"(?m)^[+-](?![+-]{2})", diff(old, new))), 10_000)
