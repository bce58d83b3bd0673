"""The main job, in every host: the hooks record, the model reflects, the next session is told."""

from muse_memory import hosts
from muse_memory.admin.demo import ERROR, FIX, REMARK, RULE
from muse_memory.learn import always_memorize
from muse_memory.learn.reflection.due import REQUEST
from real_hosts.base import ALWAYS_ASK, BOTH, CLAUDE, CODEX, RealHosts
from real_hosts.model import BATCH
from real_hosts.others import COPILOT, GEMINI, OPENCODE, OtherHost

FAILING = {"shell": "python3 check.py"}
BRIEF = {"mcp": "memory_reflect"}
ANSWER = {"mcp": "memory_reflect", "input": {"batch": BATCH, "changes": [RULE, FIX]}}
DECISION = {"kind": "decision", "topic": "queue", "text": "Use SQS"}


class MainJob:
    """None of our tools is allowed beforehand, and nobody can be asked."""

    allowing_the_shell = ()

    def session(self, prompt, *turns, allowing=False):
        args = () if allowing else self.allowing_the_shell
        return self.ask(prompt, *turns, args=args, allowing=allowing).sent

    def test_a_remark_and_a_recurring_failure_are_reflected_on_and_open_the_next_session(self):
        self.install(self.host)
        (self.project / "check.py").write_text("import os\nos.environ['DATABASE_URL']\n")
        marked = {"shell": f"printenv {hosts.named(self.host).shell_variable} && touch marked"}
        self.assertNotIn(REQUEST, self.session("Round the invoice totals", FAILING, marked)[-1])
        self.assertTrue((self.project / "marked").exists())  # so the CLI knows an agent

        prompted, failed, briefed, _ = self.session(REMARK, FAILING, BRIEF, ANSWER)
        self.assertEqual((REQUEST in prompted, REQUEST in failed), (False, True))
        for text in ("Round the invoice totals", REMARK, ERROR):
            self.assertGreater(briefed.count(text), failed.count(text), f"the brief lacks {text}")
        self.assertEqual((len(self.topics()), self.proposals()), (2, []))

        decide = {"mcp": "memory_save", "input": {**DECISION, "sections": {"rationale": "Cheap"}}}
        opening, failed, _ = self.session("/handoff", FAILING, decide, allowing=True)
        self.assertIn(RULE["text"], opening.partition("The user's standing instructions.")[2])
        self.assertEqual((opening.count(FIX["text"]), failed.count(FIX["text"])), (1, 2))
        self.assertNotIn(REQUEST, failed)
        # A brief has only its caller's turns, so the server must know the host that it serves.
        self.assertEqual(self.ok("show", "queue")["agent"], self.host)


class ClaudeCode(MainJob, RealHosts):
    host = CLAUDE
    allowing_the_shell = ("--permission-mode", "default", "--allowedTools", "Bash")


class Codex(MainJob, RealHosts):
    host = CODEX

    def setUp(self):
        super().setUp()
        self.add_to_codex_config(ALWAYS_ASK)


class Gemini(MainJob, OtherHost):
    host = GEMINI

    def setUp(self):
        super().setUp()  # no hook can approve a call here
        allowed = ["run_shell_command", "mcp_muse-memory_memory_reflect"]
        self.configure_host(tools={"allowed": allowed})


class OpenCode(MainJob, OtherHost):
    host = OPENCODE


class OpenCode2(MainJob, OtherHost):
    host, pinned = OPENCODE, "opencode2"


class Copilot(MainJob, OtherHost):
    host = COPILOT
    allowing_the_shell = ("--allow-tool", "shell")


class ExtraSteps(RealHosts):
    def setUp(self):
        super().setUp()
        self.install()

    def test_always_memorize_costs_exactly_one_more_step(self):
        self.configure(always_memorize=True)
        long = {"text": "Checked the handlers one by one. " * 40}
        for host in BOTH:
            with self.subTest(host=host):
                sent = self.talk(host, "Hello", long, long).sent
                self.assertEqual([always_memorize.REQUEST in text for text in sent], [False, True])
        self.assertEqual(self.proposals(), [])

    def test_claude_code_shows_the_notice_without_another_model_step(self):
        run = self.talk(CLAUDE, "Always run ruff before pushing")
        self.assertRegex(run.out, r'"type":"system".*muse-memory saved .*To undo: /forget ')
        self.assertEqual(len(run.sent), 1)
