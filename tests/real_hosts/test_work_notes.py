from real_hosts.base import BOTH, CLAUDE, RealHosts


class WorkNotes(RealHosts):
    def test_each_host_hands_off_to_the_other_and_signs_its_decisions(self):
        self.install()
        for writer, reader in (BOTH, BOTH[::-1]):
            with self.subTest(writer):
                self.git("switch", "-c", writer)
                note = {"kind": "handoff", "text": "Halfway", "sections": {"next": ["Test it"]}}
                decision = {"kind": "decision", "topic": writer, "text": "Use SQS"}
                decision["sections"] = {"rationale": "It is managed"}
                calls = ({"mcp": "memory_save", "input": given} for given in (note, decision))
                asked = self.talk(writer, "/handoff", *calls).sent[0]
                self.assertIn("Write down where the work stands", asked)
                self.assertNotIn("Halfway", asked)
                told = self.talk(reader, "Carry on").sent[0]
                self.assertIn("Status: Halfway. Next steps: Test it.", told)
                self.assertEqual(self.ok("show", writer)["agent"], writer)

    def test_a_note_follows_the_worktree_that_claude_code_enters(self):
        self.install(CLAUDE)
        enter = {"tool": "EnterWorktree", "input": {"name": "login"}}
        note = {"mcp": "memory_save", "input": {"kind": "handoff", "text": "Halfway"}}
        self.talk(CLAUDE, "/handoff", enter, note, args=["--allowedTools", "EnterWorktree"])
        (name,) = self.topics()
        self.assertIn("login", self.ok("show", name)["branch"])
