import json
import re

from support.hosts import HostSandbox, row

RULE = "Always run ruff before pushing."
LONG = "Checked the handlers one by one. " * 40


class TheAgentAsEditor(HostSandbox):
    def setUp(self):
        super().setUp()
        self.configure(capture_auto_file_importance=5)  # so that a plain rule is merely likely

    def asked(self, prompt, session="one"):
        context = self.hook("UserPromptSubmit", session, prompt=prompt).context
        return re.findall(r'(?m)^muse-memory: .*replaces="(\w+)"', context)

    def test_its_save_replaces_the_proposal_for_good(self):
        (proposal,) = self.asked(RULE)
        better = "Lint the Python packages with ruff ahead of each push."
        self.tool("memory_save", text=better, replaces=proposal)
        self.transcript("codex").write_bytes(row("codex", "user", RULE))
        self.send("codex", "Stop", last_assistant_message="")
        self.assertEqual((self.filed(), self.queued()), ([better], []))

    def test_requests_end_when_the_projects_share_is_used_up(self):
        counts = [len(self.asked(f"Always keep {n} backups of the ledger.")) for n in range(19)]
        self.assertEqual(counts, [1] * 15 + [0] * 4)
        self.assertEqual(self.asked(RULE, "two"), [])

    def test_none_for_chatter_or_for_what_files_itself(self):
        self.assertEqual(self.asked("tests pass now"), [])
        self.configure()
        self.assertEqual(self.asked(RULE), [])


class AlwaysMemorize(HostSandbox):
    def request(self, event="Stop", reply=LONG, **fields):
        output = json.loads(self.hook(event, last_assistant_message=reply, **fields).raw or "{}")
        self.assertEqual("reason" in output, output.get("decision") == "block")
        return output.get("reason", "")

    def test_it_is_off_by_default_and_a_repository_cannot_switch_it_on(self):
        (self.project / ".muse").mkdir()
        (self.project / ".muse" / "memory.json").write_text('{"always_memorize": true}')
        self.assertEqual(self.request(), "")

    def test_it_asks_once_for_each_prompt_even_if_the_host_gives_no_sign(self):
        self.configure(always_memorize=True)
        request = self.request()
        self.assertIn("memory_save", request)
        self.assertEqual(self.request(), "")
        self.hook("UserPromptSubmit", prompt=f"Stop hook feedback:\n{request}")
        self.assertEqual((self.request(), self.queued()), ("", []))
        self.hook("UserPromptSubmit", prompt="now the next one")
        self.assertEqual(self.request(stop_hook_active=True), "")
        self.assertEqual(self.request("SessionEnd", session="two"), "")
        self.assertEqual(self.request(), request)

    def test_it_does_not_ask_if_it_cannot_record_that_it_did(self):
        self.configure(always_memorize=True)
        self.assertEqual(self.request(session=""), "")
        self.state.mkdir(parents=True, exist_ok=True)
        (self.state / "sessions").touch()
        self.assertEqual(self.request(), "")

    def test_a_turn_needs_substance(self):
        self.configure(always_memorize=True)
        self.hook("UserPromptSubmit", prompt="fix the build")
        for _ in range(4):
            self.tool_says("ok")
        self.assertEqual(self.request(reply="Done."), "")
        self.tool_says("ok")
        self.assertIn("memory_save", self.request(reply="Done."))

    def test_it_can_be_for_named_agents_only(self):
        self.configure(always_memorize=["reviewer"])
        self.assertEqual(self.request(), "")
        self.assertEqual(self.request("SubagentStop", agent_id="a", agent_type="planner"), "")
        reviewer = {"agent_id": "b", "agent_type": "reviewer"}
        self.assertIn("final answer again", self.request("SubagentStop", **reviewer))
        self.assertEqual(self.request("SubagentStop", **reviewer), "")
