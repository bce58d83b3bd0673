import re

from muse_memory.admin import demo
from real_hosts.base import ALWAYS_ASK, BOTH, CLAUDE, CODEX, RealHosts
from real_hosts.model import ASKED

RULE = "Always run ruff before pushing"
FAILING, WORKING = "python3 check.py", "PYTHONPATH=lib python3 check.py"


def answer(wording):
    return {"mcp": "memory_save", "input": {**wording._asdict(), "replaces": ASKED}}


class Lessons(RealHosts):
    def setUp(self):
        super().setUp()
        self.install()

    def check_a_correction_and_a_recurring_failure_come_back(self, host, *args):
        """The demo's story. None of our tools is allowed beforehand, and nobody can be asked."""
        rule, fix, failing = demo.RULE, demo.FIX, {"shell": FAILING}
        (self.project / "check.py").write_text("import os\nos.environ['DATABASE_URL']\n")

        def session(prompt, *turns):
            return self.talk(host, prompt, *turns, args=args, allowing=False).sent

        self.assertNotIn('replaces="', session("Round the invoice totals", failing)[-1])
        sent = session(demo.CORRECTION, answer(rule), failing, answer(fix))
        self.assertEqual([text.count('replaces="') for text in sent], [1, 1, 2, 2])
        self.assertEqual((len(self.topics()), self.proposals()), (2, []))

        opening, after_failure = session(demo.UNRELATED, failing)
        self.assertIn(rule.text, opening.partition("The user's standing instructions.")[2])
        self.assertEqual((opening.count(fix.text), after_failure.count(fix.text)), (1, 2))
        self.assertNotIn('replaces="', opening)

    def test_claude_code_learns_a_correction_and_a_recurring_failure(self):
        args = ("--permission-mode", "default", "--allowedTools", "Bash")
        self.check_a_correction_and_a_recurring_failure_come_back(CLAUDE, *args)

    def test_codex_learns_a_correction_and_a_recurring_failure(self):
        self.add_to_codex_config(ALWAYS_ASK)
        self.check_a_correction_and_a_recurring_failure_come_back(CODEX)

    def test_an_error_solved_in_one_host_comes_back_with_the_failure_in_the_other(self):
        (self.project / "lib").mkdir()
        for teacher, pupil, module in ((CLAUDE, CODEX, "tide"), (CODEX, CLAUDE, "moon")):
            with self.subTest(teacher=teacher):
                (self.project / "lib" / f"{module}.py").touch()
                # A script each: the first one's guard would stop the second lesson's failure.
                failing, working = (c.replace("check", f"run_{module}") for c in (FAILING, WORKING))
                (self.project / f"run_{module}.py").write_text(f"import {module}\n")
                self.talk(teacher, "Hello", {"shell": failing}, {"shell": working})
                before, after = self.talk(pupil, "Hello", {"shell": failing}).sent
                lesson = rf"Use `{working}`, not `{failing}`.*{module}"
                told = [len(re.findall(lesson, text)) for text in (before, after)]
                self.assertEqual(told, [1, 2])  # as the session opens, and beside the error

    def test_always_memorize_costs_exactly_one_more_step(self):
        self.configure(always_memorize=True)
        long = {"text": "Checked the handlers one by one. " * 40}
        for host in BOTH:
            with self.subTest(host=host):
                first, second = self.talk(host, "Hello", long, long).sent
                self.assertNotIn("before you finish, consider", first)
                self.assertIn("before you finish, consider", second)
        self.assertEqual(self.proposals(), [])

    def test_claude_code_shows_the_notice_without_another_model_step(self):
        run = self.talk(CLAUDE, RULE)
        self.assertRegex(run.out, r'"type":"system".*muse-memory saved .*To undo: /forget ')
        self.assertEqual(len(run.sent), 1)
