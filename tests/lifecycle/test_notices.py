import re

from support.hosts import HostSandbox

RULE = "Always write commit subjects in the imperative."


class Notices(HostSandbox):
    def test_a_filing_is_announced_once_with_its_undoing(self):
        self.hook("UserPromptSubmit", prompt=RULE)
        notice, (name,) = self.hook("Stop").notice, self.topics()
        self.assertEqual(notice, f'muse-memory saved "{RULE[:-1]}". To undo: /forget {name}')
        self.assertEqual(self.hook("UserPromptSubmit", prompt=RULE).notice, "")
        self.assertEqual(self.hook("Stop").notice, "")

    def test_several_filings_are_one_notice_and_one_undo(self):
        self.hook("UserPromptSubmit", prompt=f"{RULE} We decided to store prices in cents.")
        change = re.search(r"and 1 more\. .*change (\S+)$", self.hook("Stop").notice)[1]
        self.tool("memory_manage", action="undo", change=change)
        self.hook("Stop")
        self.assertEqual(self.filed(), [])

    def test_what_could_not_be_shown_comes_with_the_next_prompt(self):
        self.hook("UserPromptSubmit", prompt=RULE)
        self.assertEqual(self.hook("SessionEnd").raw, b"")
        self.assertIn("saved 1 note", self.turn("hello", session="two").notice)
        self.assertEqual(self.turn("hello", session="two").notice, "")

    def test_proposals_about_to_expire_are_counted_once(self):
        self.hold(RULE)
        self.assertEqual(self.hook("SessionStart").notice, "")
        self.configure(proposal_ttl_days=1)
        self.hold("Never deploy on a Friday.")
        expected = "muse-memory: 1 proposal expires within two days. To review: /approve"
        self.assertEqual([self.hook("SessionStart").notice for _ in "ab"], [expected, ""])

    def test_sessions_appear_in_the_log(self):
        self.hook("SessionStart")
        self.hook("SessionEnd")
        self.assertRegex(self.cli("log", "--json").out, "(?s)session-end.*session-start")

    def test_the_table_lists_sessions_only_when_it_is_searched(self):
        self.ok("save", RULE)
        self.hook("SessionStart")
        newest = self.cli("log", "--limit", "1").out
        self.assertEqual(("save" in newest, "session-start" in newest), (True, False))
        self.assertIn("session-start", self.cli("log", "session").out)
