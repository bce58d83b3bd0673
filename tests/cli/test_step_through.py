import os
import select
import sys
import unittest

from support.hosts import HostSandbox

FRIDAY, TAGS = "Never deploy on a Friday.", "Always sign the release tags."
MENU, SCOPES = "[q]uit", "[t]eam"


@unittest.skipIf(sys.platform == "win32", "needs a pseudo-terminal")
class Review(HostSandbox):
    def review(self, *steps):
        """Wait for each text on a terminal, and answer it with the keys that follow."""
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with self.cli_process("review", env={"NO_COLOR": "1"}, **streams) as process:
            try:
                os.close(theirs)
                shown = ""
                for awaited, keys in zip((*steps[::2], " waiting."), (*steps[1::2], "")):
                    start = len(shown)
                    while awaited not in shown[start:]:
                        self.assertTrue(select.select([ours], [], [], 30)[0], shown)
                        shown += os.read(ours, 4096).decode("utf-8", "replace")
                    if keys:
                        os.write(ours, keys.encode())
                self.assertEqual(process.wait(30), 0)
            finally:
                process.kill()
        return shown

    def test_one_key_accepts_rejects_or_skips(self):
        for text in (FRIDAY, TAGS, "Always tag the images."):
            self.hold(text)
        shown = self.review(MENU, "n", MENU, "a", MENU, "r")
        self.assertIn("from a tool (the agent, after reading", shown)
        self.assertIn("1 accepted, 1 rejected, 1 waiting.", shown)
        self.assertEqual((self.filed(), self.queued()), ([TAGS], ["Always tag the images."]))

    def test_editing_and_changing_scope(self):
        self.hold(FRIDAY)
        edit = (MENU, "e", "Text: ", "\x15Never deploy after noon.\n")
        self.review(*edit, MENU, "s", SCOPES, "g", MENU, "a")
        self.assertEqual(
            (self.filed("--scope", "global"), self.queued()), (["Never deploy after noon."], [])
        )

    def test_a_secret_is_refused_for_the_team_and_nothing_is_lost(self):
        self.hold(FRIDAY)
        edit = (MENU, "e", "Text: ", f"\x15Deploy the docs site with ghp_{'a1B2' * 9}\n")
        self.review(*edit, MENU, "s", SCOPES, "t", MENU, "a", MENU, "q")
        self.assertEqual((self.filed(), self.queued()), ([], [FRIDAY]))

    def test_a_conflict_shows_both_sides(self):
        redis, never = "We use Redis for caching.", "Never use Redis for caching."
        self.ok("save", redis)
        self.hold(never)
        self.assertIn(redis, self.review(MENU, "b"))
        self.assertEqual((self.filed(), self.queued()), ([never, redis], []))
        self.ok("undo")
        self.review(MENU, "e", "Text: ", "\x15The cache is Memcached 1.6.\n", MENU, "a")
        self.assertEqual(self.filed(), ["The cache is Memcached 1.6."])

    def test_without_a_terminal_it_names_the_commands_to_use(self):
        self.hold(FRIDAY)
        result = self.cli("review")
        self.assertEqual(result.status, 2)
        self.assertIn("use pending, approve and reject", result.err + result.out)
