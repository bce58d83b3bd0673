import re
import time

from support.hosts import HostSandbox

RULE = "Always write commit subjects in the imperative."
DECISION = "We decided to store prices in cents."


class Notices(HostSandbox):
    def test_a_filing_is_announced_once_with_its_undoing(self):
        self.hook("UserPromptSubmit", prompt=RULE)
        notice, (name,) = self.hook("Stop").notice, self.topics()
        self.assertEqual(notice, f'muse-memory saved "{RULE[:-1]}". To undo: /forget {name}')
        self.assertEqual(self.hook("UserPromptSubmit", prompt=RULE).notice, "")
        self.assertEqual(self.hook("Stop").notice, "")

    def test_several_filings_have_a_line_and_an_undoing_each(self):
        self.hook("UserPromptSubmit", prompt=f"{RULE} {DECISION}")
        lines = self.hook("Stop").notice.split("\n")
        shown = dict(
            re.fullmatch(r'.* saved "(.*)"\. To undo: /forget (\S+)', x).groups() for x in lines
        )
        self.assertEqual(sorted(shown), [RULE[:-1], DECISION[:-1]])
        self.tool("memory_manage", action="forget", ref=shown[RULE[:-1]])
        self.hook("Stop")
        self.assertEqual(self.filed(), [DECISION])

    def test_what_could_not_be_shown_comes_with_the_next_prompt(self):
        self.hook("UserPromptSubmit", prompt=RULE)
        self.assertEqual(self.hook("SessionEnd").raw, b"")
        self.assertIn(f'saved "{RULE[:-1]}"', self.turn("hello", session="two").notice)
        self.assertEqual(self.turn("hello", session="two").notice, "")

    def agent_saves(self, **note):
        """What the user is shown after the call."""
        self.tool("memory_save", **note)
        name = "mcp__plugin_muse-memory_memory__memory_save"
        return self.send("claude-code", "PostToolUse-mcp", tool_name=name, tool_input=note).notice

    def test_an_agents_save_is_shown_once_with_its_text_and_its_undoing(self):
        self.assertEqual(
            self.agent_saves(text="Staging listens\non 8443.", topic="deploy"),
            'muse-memory saved "Staging listens on 8443". To undo: /forget deploy.md',
        )
        self.assertEqual(self.agent_saves(text="Staging listens\non 8443.", topic="deploy"), "")
        self.assertEqual(self.hook("Stop").notice, "")

    def test_what_an_agent_adds_to_a_topic_is_shown_and_undone_alone(self):
        self.ok("save", "Staging listens on 8443.", "--topic", "deploy")
        self.assertEqual(self.hook("Stop").notice, "")  # the user's own needs no notice
        notice = self.agent_saves(text="Rollbacks need a ticket.", topic="deploy")
        shown = r'muse-memory saved "Rollbacks need a ticket" in deploy\.md\. .* change (\S+)'
        self.tool("memory_manage", action="undo", change=re.fullmatch(shown, notice)[1])
        self.assertEqual(self.filed(), ["Staging listens on 8443."])

    def test_a_notice_has_no_secret_and_a_purge_takes_one_that_waits(self):
        token = "ghp_" + "a1B2" * 9
        notice = self.agent_saves(text=f"The docs site is deployed by the CI job with {token}")
        self.assertEqual(("The docs site" in notice, self.files_holding(token)), (True, []))
        self.assertNotIn(token, notice)
        self.tool("memory_save", text="Zebracorp pays late.", topic="z")
        self.ok("forget", "z", "--purge")
        self.assertEqual((self.hook("Stop").notice, self.files_holding("Zebracorp")), ("", []))

    def test_a_session_starts_with_one_line_on_what_is_new_or_waiting(self):
        self.write("old.md", "Staging listens on 8443.")
        self.assertEqual([self.hook("SessionStart").notice for _ in "ab"], ["", ""])
        time.sleep(1)  # a saved topic's time is in whole seconds
        self.ok("save", DECISION)
        self.hold(RULE)
        waiting = "1 waiting for review (/approve)"
        self.assertEqual(
            [self.hook("SessionStart").notice for _ in "ab"],
            [
                f"muse-memory: 1 new or changed note (/memories), {waiting}",
                f"muse-memory: {waiting}",
            ],
        )
        self.assertEqual(self.hook("SessionStart", source="compact").notice, "")
        self.ok("reject", "all")
        self.assertEqual(self.hook("SessionStart").notice, "")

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
