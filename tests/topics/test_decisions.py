import time

from support import Sandbox

PASSWORD = "-".join(["Tr0ub4dor", "fake", "77"])
ACTION = "Keep the job queue in Postgres"
WHY = "One database to back up, and jobs commit with the order"
CONTEXT = "We compared Redis, RabbitMQ and Postgres for background work. " * 9
TOLD = f"Decision: {ACTION}. Rationale: {WHY}."


class Decisions(Sandbox):
    def decide(self, *more):
        return self.ok("decide", ACTION, "--context", CONTEXT, "--rationale", WHY, *more)["file"]

    def test_it_is_recorded_with_its_agent_time_and_commit(self):
        self.git("pack-refs", "--all")
        shown = self.ok("show", self.decide())
        self.assertEqual(
            [shown[key] for key in ("title", "kind", "agent", "commit")],
            [ACTION, "decision", "user", self.git("rev-parse", "HEAD")[:12]],
        )
        self.assertEqual(shown["created"][:7], time.strftime("%Y-%m", time.gmtime()))
        body = f"- {ACTION}\n\n## Rationale\n\n{WHY}\n\n## Context\n\n{CONTEXT.strip()}\n"
        self.assertEqual(shown["text"], body)
        self.decide()
        self.assertEqual(self.topics(), ["decision-job-queue-postgres.md"])

    def test_the_outcome_is_added_later_by_action_or_by_ref(self):
        ref = self.decide("--agent", "planner")
        for name, outcome in ((ACTION.lower(), "Too early to say"), (ref, "Holds at peak")):
            self.assertEqual(self.ok("decide", name, "--outcome", outcome)["file"], ref)
            shown = self.ok("show", ref)
            self.assertTrue(shown["text"].endswith(f"work.\n\n## Outcome\n\n{outcome}\n"))
        self.assertEqual(shown["agent"], "planner")
        self.assertIn("Outcome: Holds at peak.", self.cli("recall", "queue").out)

    def test_the_same_command_with_an_outcome_adds_to_the_record(self):
        ref = self.decide()
        self.assertEqual(self.decide("--outcome", "It held"), ref)
        self.assertEqual((len(self.topics()), "It held" in self.ok("show", ref)["text"]), (1, True))

    def test_an_outcome_finds_its_record_in_another_scope(self):
        ref = self.decide("--scope", "project-shared")
        self.assertEqual(self.ok("decide", ACTION, "--outcome", "It held")["file"], ref)

    def test_musing_about_an_option_that_was_turned_down_recalls_it(self):
        self.decide()
        said = self.hook("UserPromptSubmit", prompt="I'm thinking about RabbitMQ for emails")
        self.assertIn(TOLD, said.context)

    def test_an_agent_records_one_and_its_outcome(self):
        sections = {"context": CONTEXT, "rationale": WHY}
        self.tool("memory_save", kind="decision", text=ACTION, sections=sections)
        [name] = self.topics()
        self.tool("memory_save", topic=name, text="", sections={"outcome": "It held"})
        self.tool("memory_save", kind="decision", text=ACTION, sections={"outcome": "It holds"})
        other = self.tool("memory_save", kind="decision", topic=name, text="No", sections=sections)
        self.assertEqual(
            other, f"error: {name} says something else; supersede it, or leave out topic"
        )
        shown = self.ok("show", name)
        self.assertEqual((shown["agent"], shown["origin"]), ("agent", "agent"))
        self.assertTrue(shown["text"].endswith("work.\n\n## Outcome\n\nIt holds\n"))

    def test_reopening_the_question_recalls_the_decision_and_its_reason(self):
        self.decide()
        for prompt in (
            "Should we move the jobs to Redis?",
            "let's switch to RabbitMQ",
            "What about Redis for caching?",
            "I think a proper broker would be better than Postgres for the queue and its retries",
        ):
            with self.subTest(prompt):
                self.assertIn(TOLD, self.hook("UserPromptSubmit", prompt, prompt=prompt).context)
        for prompt in (
            "Why is the order page's header misaligned on mobile?",
            "Should we switch to tabs?",
            "Add a Postgres index on the customer email column",
        ):
            with self.subTest(prompt):
                self.assertEqual(self.hook("UserPromptSubmit", prompt, prompt=prompt).files, [])

    def test_a_reversal_archives_the_whole_record(self):
        old = self.decide()
        new = self.ok("decide", "Use SQS", "--rationale", "Volume grew", "--supersedes", old)
        self.assertEqual(new["superseded"], old)
        self.ok("decide", "Always squash before merging", "--rationale", "A linear history")
        self.turn("Never squash before merging")
        archived = self.ok("list", "--archived")
        self.assertIn("A linear history", "".join(row["summary"] for row in archived))

    def test_text_stays_text_and_secrets_stay_out(self):
        why = f"Because\n## Outcome\nnone\n```\nDB_PASSWORD={PASSWORD}"
        saved = self.ok("decide", "# Use\n---\nSQS", "--rationale", why, "--context", "Scale")
        self.assertTrue(saved["redacted"])
        self.ok("decide", saved["file"], "--outcome", f"DB_PASSWORD={PASSWORD} leaked")
        self.assertRegex(
            self.ok("show", saved["file"])["text"],
            r"(?s)### Outcome\nnone\n.*```\n\n## Context\n\nScale\n\n## Outcome\n",
        )
        self.assertEqual(self.files_holding(PASSWORD), [])

    def test_bad_input_changes_nothing(self):
        self.ok("save", "Port 8443", "--topic", "deploy")
        log = self.ok("log")
        for args, status, message in (
            (["Use SQS"], 2, "a new decision needs its rationale"),
            ([" ", "--rationale", "x"], 2, "say what was decided"),
            (["Use SQS", "--outcome", "Fine"], 1, "needs its rationale, and no topic is named"),
            (["deploy", "--outcome", "Fine"], 1, "deploy.md is not an earlier one"),
        ):
            result = self.cli("decide", *args, "--json")
            self.assertEqual(result.status, status)
            self.assertIn(message, result.error)
        for sections in ({"why": "x"}, {"rationale": 1}, {"rationale": [[]]}, ["rationale"]):
            said = self.tool("memory_save", kind="decision", text="Use SQS", sections=sections)
            self.assertTrue(said.startswith("error: "), said)
        self.assertEqual((self.ok("log"), self.errors_logged()), (log, ""))
