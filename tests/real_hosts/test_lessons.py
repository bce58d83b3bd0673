from real_hosts.base import BOTH, CLAUDE, CODEX, RealHosts

RULE = "Always run ruff before pushing"
FAILING, WORKING = "python3 check.py", "PYTHONPATH=lib python3 check.py"


class Lessons(RealHosts):
    def setUp(self):
        super().setUp()
        self.install()

    def test_the_request_to_save_reaches_the_model_and_its_save_replaces_the_proposal(self):
        self.configure(capture_auto_file_importance=5)  # so that a plain rule is merely likely
        for host, rule in zip(BOTH, (RULE, "Never deploy on a Friday")):
            with self.subTest(host=host):
                self.talk(host, rule)
                (proposal,) = self.proposals()  # its id follows from its words
                better = {"text": f"A rule in the words of {host}", "replaces": proposal["id"]}
                run = self.talk(host, rule, {"mcp": "memory_save", "input": better})
                self.assertIn(f'call memory_save with replaces="{proposal["id"]}"', run.sent[0])
                self.assertEqual(self.proposals(), [])
        self.assertEqual(len(self.topics()), 2)

    def test_an_error_solved_in_one_host_comes_back_with_the_failure_in_the_other(self):
        (self.project / "lib").mkdir()
        for teacher, pupil, module in ((CLAUDE, CODEX, "tide"), (CODEX, CLAUDE, "moon")):
            with self.subTest(teacher=teacher):
                (self.project / "lib" / f"{module}.py").touch()
                (self.project / "check.py").write_text(f"import {module}\n")
                self.talk(teacher, "Hello", {"shell": FAILING}, {"shell": WORKING})
                before, after = self.talk(pupil, "Hello", {"shell": FAILING}).sent
                self.assertNotIn(WORKING, before)
                self.assertIn(f"{module}), `{WORKING}` worked.", after)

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
