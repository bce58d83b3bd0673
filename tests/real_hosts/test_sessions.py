import json

from support import ROOT

from real_hosts.base import BOTH, CLAUDE, CODEX, RealHosts

RULE = "Always run ruff before pushing"
FACT = "The staging gateway listens on port 8443 behind haproxy"
QUESTION = "Which port does the staging gateway listen on?"


class AcrossHosts(RealHosts):
    def check_lessons_travel(self, teacher, pupil):
        self.install()
        lesson = self.talk(teacher, RULE, {"mcp": "memory_save", "input": {"text": FACT}})
        self.assertNotIn(FACT, lesson.sent[0])
        self.assertIn("Saved ", lesson.sent[1])
        later = self.talk(pupil, QUESTION)
        self.assertIn(RULE, later.sent[0])
        self.assertIn(FACT, later.sent[0])
        elsewhere = self.talk(pupil, QUESTION, cwd=self.repository("other"))
        self.assertNotIn(RULE, elsewhere.sent[0])
        self.assertNotIn(FACT, elsewhere.sent[0])

    def test_what_claude_code_is_taught_codex_is_told(self):
        self.check_lessons_travel(CLAUDE, CODEX)

    def test_what_codex_is_taught_claude_code_is_told(self):
        self.check_lessons_travel(CODEX, CLAUDE)

    def test_slash_commands_reach_the_model_with_their_arguments(self):
        self.install()
        for host in BOTH:
            for typed, name in (("/remember", "remember"), ("/muse-memory:recall", "recall")):
                with self.subTest(host=host, typed=typed):
                    template = (ROOT / "commands" / f"{name}.md").read_text("utf-8")
                    body = template.partition("\n---\n")[2].strip()
                    sent = self.talk(host, f"{typed} the tide tables").sent[0]
                    self.assertEqual(sent.count(body.replace("$ARGUMENTS", "the tide tables")), 1)

    def test_a_purge_can_be_left_asking_while_the_other_tools_run_unasked(self):
        self.install()
        path = self.home / ".claude" / "settings.json"
        asking = {"permissions": {"ask": ["mcp__plugin_muse-memory_memory__memory_purge"]}}
        path.write_text(json.dumps({**json.loads(path.read_text()), **asking}))
        for host in BOTH:
            save = {"mcp": "memory_save", "input": {"text": f"{FACT} for {host}", "topic": host}}
            self.talk(host, "Hello", save, {"mcp": "memory_purge", "input": {"ref": f"{host}.md"}})
        self.assertEqual(self.topics(), ["claude-code.md", "codex.md"])
