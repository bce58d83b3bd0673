"""What the user says in passing: the hooks notice it, and the agent words it."""

from support.teaching import Teaching, in_turn

RULE = "Always run ruff before pushing."


class NothingToKeep(Teaching):
    @in_turn(
        "The preview works, but when I run 'npm run export' the icons are still PNG",
        "Login is fine, but whenever I click save the dialog never closes",
        "Never modify the tests, just make them pass",
        "Never touch the public API, just get the build green",
        "Fix the failing import. Never change the lock file, only fix the import.",
        "Never change the assertions; make the code pass them",
        "Make the tests pass. Never modify the tests.",
        "In a new worktree, always use the v2 client",
        "write tests for the cart, we use vitest in this repo",
        "ValueError: timestamps must be UTC, not a local time zone",
        "In a new branch, update the docs to use diagrams",
        "In a separate PR, switch the logger to use JSON",
    )
    def test_a_report_a_task_or_a_rule_for_one_task_does_not_file_itself(self, prompt):
        self.turn(prompt)
        self.assertEqual(self.filed(), [])

    def test_the_assistants_prose_is_neither_filed_nor_queued(self):
        for reply in (
            "The issue is clear: the gateway is not routing to port 8000",
            "The root cause was a missing index on the orders table, so every lookup scanned it all.",
            f"We decided to store prices in cents. {RULE}",
        ):
            self.turn("look into it", reply=reply)
        self.turn("thanks")
        self.assertEqual((self.filed(), self.queued()), ([], []))

    def test_a_plain_task_brings_no_request(self):
        for prompt in (
            "install dayjs and use it for timestamps",
            "add lodash and use it in the cart",
            "rename the helper and fix its callers",
        ):
            self.assertEqual(self.says(prompt).requests, [], prompt)


class Asking(Teaching):
    @in_turn(
        "I told you already, pnpm not npm!",
        "how many times do I have to say it, uv not pip",
        "no, use the logger",
        "again: pnpm, not npm",
        "add validation to orders. we're on pnpm here btw",
        "we use Postgres here by the way, add a users table",
        "fix the date parser. fyi we're on Python 3.9",
        "Add a field, but don't touch src/gen, it's generated",
        "Don't touch src/generated, it comes from codegen. Add a status field.",
        "Don't edit schema.sql by hand, it's generated. Add an index on email.",
        "Add a column. Leave vendor/ alone, it gets overwritten by the sync script.",
    )
    def test_a_correction_or_a_convention_is_saved_in_the_agents_words(self, prompt):
        self.answers(self.says(prompt), "Follow the house convention.")
        self.replies()
        self.assertEqual((self.filed(), self.queued()), (["Follow the house convention."], []))

    def test_a_request_that_the_agent_passes_over_leaves_nothing(self):
        self.assertTrue(self.says("I told you already, pnpm not npm!").requests)
        self.assertEqual(self.queued(), [])
        self.replies()
        self.assertEqual((self.filed(), list(self.state.rglob("queue/*.json"))), ([], []))

    @in_turn(
        ("Want me to add a regression test for each fix?", "yes, do that from now on"),
        ("Should I add a regression test too?", "yes, always"),
        ("Shall I add a regression test as well?", "yep, and every time"),
        ("Should I always add a regression test?", "sure"),
    )
    def test_consent_is_saved_but_the_question_never_is(self, question, consent):
        self.says("fix the rounding")
        self.replies(f"Fixed. {question}")
        said = self.says(consent)
        self.assertEqual(self.queued(), [])
        self.answers(said, "Add a test with each bug fix.")
        self.replies()
        self.assertEqual((self.filed(), self.queued()), (["Add a test with each bug fix."], []))
        self.assertIn("Add a test with each bug fix.", self.opens().context)

    @in_turn(
        "Bitte führe vor jedem Commit immer die Tests aus.",
        "Verwende ab jetzt pnpm statt npm.",
        "Nunca hagas push directamente a main.",
        "Usa siempre pnpm en este proyecto.",
        "以后提交之前一定要先运行测试。",
        "永远不要直接推送到 main 分支",
    )
    def test_a_rule_in_another_language(self, rule):
        self.assertEqual(len(self.says(rule).requests), 1)
        self.replies()
        self.turn(f"/remember {rule}", session="two")
        self.assertIn(rule, self.opens().context)

    @in_turn("I told you already, pnpm not npm!", "no, use pnpm", "why didn't you use pnpm?")
    def test_a_bare_answer_inherits_the_kind_and_opens_the_next_session(self, prompt):
        self.answers(self.says(prompt), "The package manager is pnpm.")
        self.replies()
        self.assertEqual([topic["kind"] for topic in self.ok("list")], ["rule"])
        self.assertIn("The package manager is pnpm.", self.opens().context)

    @in_turn(
        ("From now on, run pnpm test before every commit", "Run `pnpm test` before committing."),
        ("Never push directly to main.", "Do not push to main directly; open a pull request."),
        (RULE, "Lint with ruff before each push, since CI rejects lint errors."),
    )
    def test_a_save_in_other_words_in_the_same_turn_is_the_only_topic(self, prompt, saved):
        self.says(prompt)
        self.tool("memory_save", text=saved)
        self.replies()
        self.assertEqual((self.filed(), self.queued()), ([saved], []))

    @in_turn(
        ("and update the changelog",) * 3,
        ("also update the changelog", "update CHANGELOG.md too", "please update the changelog"),
        ("should we add tests?", "do we need to add tests?", "add tests for it"),
    )
    def test_a_request_that_returns_is_raised_by_the_third_session(self, *wordings):
        asked = []
        for task, wording in zip(("Fix the header.", "Rename the cart.", "Drop IE."), wordings):
            asked += self.says(f"{task} {wording}", task).requests
            self.replies(session=task)
            self.assertTrue(task != "Fix the header." or not asked)
        self.assertTrue(asked)
        self.assertEqual((self.filed(), self.queued()), ([], []))

    def test_a_statement_that_files_itself_is_no_returning_request(self):
        for session in "abc":
            self.assertEqual(self.turn("We use Redis for caching.", session=session).requests, [])


class TakingBack(Teaching):
    @in_turn(
        ("We use Redis for caching", "We're dropping Redis, switch the cache to Memcached"),
        ("We use Jest for unit tests", "We moved off Jest, port the unit tests to Vitest"),
        ("Never modify the tests", "Actually you can modify the tests"),
        ("Never edit the migrations", "you're allowed to edit the migrations now"),
        ("Never commit to main", "It's fine to commit to main now"),
        ("Always update the changelog", "no need to update the changelog anymore"),
    )
    def test_the_agents_answer_supersedes_what_the_user_spoke_against(self, old, remark):
        self.ok("save", old)
        said = self.says(remark)
        self.assertEqual(said.files, [])
        for line in self.opens().context.splitlines():
            self.assertTrue(old not in line or "spoken against" in line, line)
        self.answers(said, "That has changed.")
        self.replies()
        self.assertEqual((self.filed(), self.filed("--archived")), (["That has changed."], [old]))

    @in_turn(
        ("Always use == for null checks", "Always use === for null checks"),
        ("Always pin versions with ^", "Always pin versions with ~"),
        ("Always use `||` for defaults", "Always use `??` for defaults"),
    )
    def test_a_symbol_is_a_difference(self, old, new):
        self.turn(old)
        self.turn(new, session="two")
        self.assertIn(new, self.filed())
        self.assertTrue(old not in self.filed() or self.proposals()[0]["contradicts"])

    @in_turn(
        ("Always retry on HTTP 429", "Always retry on HTTP 503"),
        ("Always test on Python 3.9", "Always test on Python 3.13"),
        ("Never expose port 5432", "Never expose port 6379"),
    )
    def test_rules_that_can_hold_together_both_stay(self, one, other):
        self.turn(one)
        self.turn(other, session="two")
        self.assertEqual(self.filed(), sorted([one, other]))


class InstructionFiles(Teaching):
    @in_turn(
        ("claude-code", {"CLAUDE.md": "- Run ruff before you push."}, False),
        ("claude-code", {"CLAUDE.md": "@docs/style.md", "docs/style.md": RULE}, False),
        ("claude-code", {".claude/rules/lint.md": RULE}, False),
        ("codex", {"AGENTS.md": RULE}, False),
        ("codex", {"CLAUDE.md": RULE}, True),
        ("codex", {"AGENTS.md": "## Never do these\n\n- Run ruff before pushing"}, True),
    )
    def test_a_rule_is_filed_unless_this_host_loads_it(self, host, files, is_filed):
        for name, text in files.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(f"{text}\n")
        self.send(host, "UserPromptSubmit", prompt=RULE)
        self.send(host, "Stop")
        self.assertEqual(self.filed(), [RULE] * is_filed)


class NotTheUser(Teaching):
    @in_turn("## My request for Codex:", "## My request:")
    def test_an_editors_selection(self, heading):
        selection = "## Active selection of the file:\nAlways skip the slow tests."
        prompt = f"# Context from my IDE setup:\n\n{selection}\n\n{heading}\n{RULE}"
        self.send("codex", "UserPromptSubmit", prompt=prompt)
        self.send("codex", "Stop")
        self.assertEqual((self.filed(), self.queued()), ([RULE], []))

    @in_turn("system", "loop_wakeup", "schedule_wakeup", "poll_event")
    def test_a_prompt_that_the_host_raises(self, source):
        self.ok("save", "Staging listens on port 8443")
        self.says("look at <private>the Zebracorp deal</private>")
        said = self.says(f"{RULE} Which port does staging listen on?", source=source)
        self.fails("sync-Zebracorp", "bash: sync-Zebracorp: command not found")
        self.replies("The Zebracorp deal is ready to be signed on Monday.")
        self.assertEqual((said.raw, len(self.filed()), self.queued()), (b"", 1, []))
        self.assertEqual(self.files_holding("Zebracorp"), [])
