from real_hosts.base import BOTH, CLAUDE, CODEX, RealHosts

FACT, NOTE, TASK = "auth: passkeys only", "Check each rollback", "Count the tide tables"


class Subagents(RealHosts):
    def setUp(self):
        super().setUp()
        self.ok("save", "passkeys only", "--key", "auth")

    def check_told(self, run):
        """The subagent's requests are those without the parent's prompt."""
        child = [sent for sent in run.sent if TASK in sent and "Delegate this" not in sent]
        self.assertTrue(child, run.out)
        self.assertEqual((child[0].count(FACT), NOTE in child[0]), (1, True))
        self.assertNotIn(NOTE, run.sent[0])

    def test_claude_code_gives_one_the_facts_and_its_notebook(self):
        self.install(CLAUDE)
        self.ok("save", NOTE, "--scope", "agent:general-purpose")
        task = {"description": "Count", "prompt": TASK, "subagent_type": "general-purpose"}
        spawn = {"tool": "Agent", "input": task}
        self.check_told(self.talk(CLAUDE, "Delegate this", spawn, {"text": "3"}, {"text": "Done."}))

    def test_codex_gives_one_the_facts_and_its_notebook(self):
        self.install(CODEX)
        self.ok("save", NOTE, "--scope", "agent:default")
        spawn = {"tool": "spawn_agent", "namespace": "multi_agent_v1", "input": {"message": TASK}}
        # The two take turns from one list. If the parent gets this one, it outlasts the subagent.
        wait = f"until [ -e {self.state}/runs/codex.SubagentStop ]; do sleep 0.1; done"
        self.check_told(self.talk(CODEX, "Delegate this", spawn, {"shell": wait}))

    def test_remember_sets_a_fact_in_either_host(self):
        self.install()
        for host in BOTH:
            save = {"mcp": "memory_save", "input": {"key": "auth", "text": f"set by {host}"}}
            run = self.talk(host, f"/remember --key auth set by {host}", save)
            self.assertIn(f"/muse-memory:remember --key auth set by {host}\n", run.sent[0])
            self.assertEqual(self.ok("list", "--facts")[0]["summary"], f"set by {host}")
