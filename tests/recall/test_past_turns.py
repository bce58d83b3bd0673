"""Finding earlier turns, and telling where the work stood."""

from support.teaching import HOST, Teaching, in_turn

QUESTION = "How did we fix the upload timeouts last month?"
ANSWER = "The proxy cut each upload off after 30 seconds, so I raised its timeout."
LEFT = "The form is in. Remaining: the total check, then tests."


class Searching(Teaching):
    def setUp(self):
        super().setUp()
        self.name = self.earlier_session(
            ("big files fail to send", ANSWER), ("add a footer", "Added.")
        )
        self.ok("backfill")

    def test_recall_gives_the_date_the_prompt_the_conclusion_and_the_way_to_open_it(self):
        told = self.cli("recall", QUESTION).out
        self.assertRegex(told, rf"\d{{4}}-\d\d-\d\d  big files fail to send\n  {ANSWER}\n")
        self.assertIn(f"claude --resume {self.name}", told)
        self.assertNotIn("footer", told)
        self.assertIn(ANSWER, self.tool("memory_recall", client=HOST, query="upload timeout"))
        self.assertEqual(self.ok("recall", QUESTION, "--sessions", "--since", "2100-01-01"), [])

    def test_a_turn_is_found_once_it_has_ended_in_any_script(self):
        self.says("直してください")
        self.assertEqual(self.ok("recall", "--sessions", "画像の変換"), [])
        self.replies("画像の変換を修正しました")
        self.teaches("what about parseInvoice?", session="two")
        self.assertEqual(len(self.ok("recall", "--sessions", "画像の変換")), 1)
        self.assertEqual(len(self.ok("recall", "--sessions", "invoices")), 1)
        self.assertEqual(len(self.ok("recall", "--sessions", "what did we do today")), 2)

    def test_the_prompt_hook_offers_one_only_when_the_user_asks_about_the_past(self):
        self.assertNotIn(ANSWER, self.teaches("Fix the upload timeouts").context)
        self.assertIn(ANSWER, self.teaches(QUESTION, session="two").context)

    def test_another_hosts_agent_gets_it_only_by_the_users_own_act(self):
        for prompt, is_told in (
            ("Fix the uploads", False),
            ("/recall uploads", True),
            (QUESTION, True),
        ):
            self.send("codex", "UserPromptSubmit", prompt=prompt, session_id="two")
            told = self.tool("memory_recall", client="codex-mcp-client", query="upload timeout")
            self.assertEqual(ANSWER in told, is_told, prompt)

    def test_a_purge_leaves_no_word_in_the_index_and_damage_only_costs_time(self):
        self.teaches("Always feed the zebracorn first")
        self.assertEqual(len(self.ok("recall", "--sessions", "zebracorn")), 1)
        self.ok("forget", self.topics()[0], "--purge")
        self.assertEqual(self.files_holding("zebracorn"), [])
        self.ok("recall", "--sessions", QUESTION)
        next((self.state / "log-index").iterdir()).write_bytes(b"damaged" * 999)
        self.assertEqual(len(self.ok("recall", "--sessions", QUESTION)), 1)


class WhereWereWe(Teaching):
    def works(self, prompt, file, reply, session="one"):
        self.says(prompt, session)
        self.edits(file, session)
        if reply:
            self.replies(reply, session)

    def told(self, prompt="carry on from yesterday"):
        return self.says(prompt, f"new {prompt}").context

    @in_turn(
        ("what is a monad?", "A monad is a way to chain computations.", "one"),
        ("commit it", "Committed as 1a2b3c4, with the usual message.", "one"),
        ("what is a monad?", "A monad is a way to chain computations.", "two"),
    )
    def test_what_came_after_the_work_does_not_take_its_place(self, prompt, reply, session):
        self.works("build the checkout", "checkout.py", LEFT)
        self.teaches(prompt, reply, session)
        self.assertIn(LEFT, self.told())

    def test_work_is_found_by_its_name_beside_another_sessions_and_not_on_another_branch(self):
        self.works("build the checkout", "checkout.py", LEFT)
        self.works("restyle the footer", "footer.css", "The footer has its new colours.", "two")
        self.assertIn(LEFT, self.told())
        named = self.told("Let's continue with the checkout")
        self.assertEqual((LEFT in named, "footer" in named), (True, False))
        self.assertEqual(self.told("finish the invoice export"), "")
        self.git("switch", "-c", "other")
        self.assertEqual(self.told("where were we?"), "")

    def test_an_interrupted_turn_is_told_and_the_hosts_own_memory_is_not_work(self):
        self.works("build the checkout", "checkout.py", "")
        self.edits(self.home / ".claude" / "projects" / "p" / "memory" / "MEMORY.md")
        told = self.told()
        self.assertIn("build the checkout\nThat turn did not finish.\nEdited: checkout.py\n", told)
