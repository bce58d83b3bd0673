"""The command line as a process, on a terminal and in a pipe."""

import contextlib
import os
import unittest

from support import Sandbox


@unittest.skipIf(os.name == "nt", "needs a pseudo-terminal")
class OnATerminal(Sandbox):
    def screen(self, *args, **env):
        ours, theirs = os.openpty()
        shown = b""
        process = self.cli_process(*args, env=env, stdout=theirs, stderr=theirs)
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal, process, contextlib.suppress(OSError):
            while chunk := terminal.read(4096):  # Linux ends with an error, not with b""
                shown += chunk
        return shown.decode().replace("\r\n", "\n")

    def test_a_result_is_short_text_in_colour_unless_that_is_off(self):
        save = ("save", "Use uv", "--topic", "global/uv")
        headline, text, undo = self.screen(*save).splitlines()
        self.assertEqual((headline, text), ("Saved \x1b[36mglobal/uv.md\x1b[0m", '"Use uv"'))
        self.assertRegex(undo, "^To undo: (muse-memory|python3 -m muse_memory) undo$")
        self.assertEqual(self.screen(*save, NO_COLOR="1"), "Already in global/uv.md\n")
        self.assertEqual(self.screen(*save, TERM="dumb"), "Already in global/uv.md\n")

    def test_the_pointer_for_agents_is_left_out(self):
        self.ok("save", "Staging listens on 8443", "--topic", "deploy")
        self.assertIn("read_memory", self.cli("recall", "staging").out)
        self.assertRegex(self.screen("recall", "staging"), r"8443 \(from user\)\n$")

    def test_a_refusal_is_one_line(self):
        self.assertEqual(
            self.screen("show", "a", NO_COLOR="1"),
            "muse-memory: no topic is named a.md; see: muse-memory list\n",
        )

    def test_a_table_fits_the_width_and_aligns_wide_characters(self):
        for name, title in (("a", "word " * 30), ("名前", "題" * 50)):
            self.write(f"{name}.md", f"---\nupdated: 2020-05-05\n---\n# {title}\n", "global")
        self.assertEqual(
            self.screen("list", COLUMNS="60", NO_COLOR="1").splitlines(),
            [
                "Scope   File     Imp  Updated     Title",
                "global  a.md     3    2020-05-05  word word word word word …",
                "global  名前.md  3    2020-05-05  " + "題" * 12 + "…",
            ],
        )

    def test_stored_text_cannot_send_control_codes(self):
        self.write("a.md", "Before \x1b[2J\x9b\x07 after\n")
        for args in (["show", "a"], ["show", "a", "--json"], ["export"]):
            shown = self.screen(*args, NO_COLOR="1")
            self.assertIn("after", shown)
            self.assertNotRegex(shown, "[\x1b\x9b\x07]")


class InAPipe(Sandbox):
    def test_output_is_utf_8_without_colour_whatever_the_locale(self):
        self.write("a.md", "# 抹茶\n")
        out, err = self.cli_process("show", "a", env={"PYTHONIOENCODING": "ascii"}).communicate()
        self.assertTrue(out.decode().startswith("抹茶  project-personal/a.md"), (out, err))

    @unittest.skipIf(os.name == "nt", "POSIX only")
    def test_a_reader_that_has_left_is_no_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for args, status in ((["export"], 0), (["list"], 0), (["show", "missing", "--json"], 1)):
            process = self.cli_process(*args, stdout=writer)
            self.assertEqual((process.communicate()[1], process.returncode), (b"", status), args)
