import os
import select
import unittest

from support import Sandbox

from muse_memory.search import render

RULE = "Always use pnpm, never npm."


class Share(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", RULE, "--topic", "pnpm", "--kind", "rule")
        self.agents = self.project / "AGENTS.md"

    def refs(self):
        return sorted(f"{row['scope']}/{row['file']}" for row in self.ok("list"))

    @unittest.skipUnless(hasattr(os, "openpty"), "needs a terminal")
    def test_a_terminal_is_shown_the_change_to_a_file_and_asked(self):
        for answer, status in ((b"\n", 1), (b"y\n", 0)):
            ours, theirs = os.openpty()
            self.addCleanup(os.close, ours)
            self.addCleanup(os.close, theirs)
            words = ("share", "pnpm", "--to", "AGENTS.md")
            with self.cli_process(*words, stdin=theirs, stdout=theirs, stderr=theirs) as process:
                os.write(ours, answer)
                self.assertEqual(process.wait(60), status)
            shown = b""
            while b"[y/N]" not in shown and select.select([ours], [], [], 5)[0]:
                shown += os.read(ours, 4096)
            self.assertIn(f"+- {RULE}", shown.decode())
            self.assertEqual(self.agents.exists(), status == 0)

    def test_several_are_one_change_and_a_global_one_is_copied(self):
        self.write("style.md", "Short lines\n", "global")
        before = self.refs()
        self.assertEqual(self.cli("share", "pnpm", "missing").status, 1)
        self.assertEqual(self.ok("share", "pnpm", "global/style")["kept"], ["global/style.md"])
        shared = ["global/style.md", "project-shared/pnpm.md", "project-shared/style.md"]
        self.assertEqual(self.refs(), shared)
        self.ok("undo")
        self.assertEqual(self.refs(), before)
        self.tool("memory_manage", action="share", ids=["pnpm", "global/style"])
        self.assertEqual(self.refs(), shared)

    def test_a_shared_rule_is_told_as_the_teams(self):
        self.ok("share", "pnpm")
        told = self.hook("SessionStart").context
        self.assertIn(f"<muse-memory>\n{render.TEAM_RULES}\n- Pnpm: {RULE} (from shared)", told)

    def test_links_follow_or_are_named(self):
        self.write("a.md", "See [[project-personal/b]] and [[pnpm]].\n")
        self.write("b.md", "Text\n")
        outside = self.write("c.md", "See [[project-personal/a]].\n")
        for flags in (["--dry-run"], []):
            self.assertEqual(
                self.ok("share", "a", "b", *flags)["broken_links"],
                ["project-shared/a.md to project-personal/pnpm.md"],
            )
        self.assertEqual(outside.read_text(), "See [[a]].\n")
        self.assertIn("[[b]] and [[pnpm]]", (self.folder("project-shared") / "a.md").read_text())

    def test_a_rule_moves_into_a_file_which_keeps_its_bytes_and_undo_reverses_it(self):
        own = b"\xef\xbb\xbf# Never do\r\n\r\n- caf\xc3\xa9"
        self.agents.write_bytes(own)
        self.assertIn(
            f"+- {RULE}", self.ok("share", "pnpm", "--to", "AGENTS.md", "--dry-run")["diff"]
        )
        self.assertEqual(self.agents.read_bytes(), own)
        self.ok("share", "pnpm", "--to", "AGENTS.md")
        added = f"\r\n\r\n## Team rules\r\n\r\n- {RULE}\r\n".encode()
        self.assertEqual((self.agents.read_bytes(), self.refs()), (own + added, []))
        self.ok("undo")
        self.assertEqual((self.agents.read_bytes(), self.topics()), (own, ["pnpm.md"]))

    def test_undo_removes_a_new_file_but_not_one_edited_since(self):
        self.ok("save", "Never force-push.", "--topic", "global/push", "--kind", "rule")
        self.ok("share", "global/push", "--to", "AGENTS.md")
        self.assertIn("global/push.md", self.refs())
        self.ok("undo")
        self.assertFalse(self.agents.exists())
        self.ok("share", "pnpm", "--to", "AGENTS.md")
        self.agents.write_text("Mine\n")
        self.assertIn("AGENTS.md has changed since", self.cli("undo").error)

    def test_it_refuses_secrets_links_out_other_encodings_and_the_agent(self):
        self.write("key.md", f"---\nkind: rule\n---\nAlways use ghp_{'aB3dE5' * 6}\n")
        self.assertIn("credential", self.cli("share", "key", "--to", "AGENTS.md").error)
        self.assertIn(
            "only the user", self.tool("memory_manage", action="share", ref="pnpm", to="AGENTS.md")
        )
        self.agents.symlink_to(self.home / "elsewhere.md")
        self.assertIn("out of the checkout", self.cli("share", "pnpm", "--to", "AGENTS.md").error)
        (self.project / "OLD.md").write_bytes(b"caf\xe9\n")
        self.assertIn("not UTF-8", self.cli("share", "pnpm", "--to", "OLD.md").error)
        self.assertFalse(self.agents.exists())
