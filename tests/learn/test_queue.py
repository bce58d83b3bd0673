import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from support.hosts import row
from support.teaching import Teaching

from muse_memory.store import database
from muse_memory.store.lock import locked

RULE = "Always run ruff before pushing."
DECISION = "We decided to store prices in cents."
OVERHEARD = "Never deploy on a Friday."


class Filing(Teaching):
    def test_a_prompt_only_queues_and_stop_files(self):
        self.hook("UserPromptSubmit", prompt=RULE)
        self.assertEqual((self.filed(), self.queued()), ([], [RULE]))
        self.hook("Stop", last_assistant_message=DECISION)
        self.assertEqual((self.filed(), self.queued()), ([RULE], []))
        self.assertEqual(self.git("status", "--porcelain", "--ignored"), "")

    def test_session_end_files_when_stop_was_skipped(self):
        self.hook("UserPromptSubmit", prompt=RULE)
        self.hook("SessionEnd")
        self.assertEqual(self.filed(), [RULE])

    def test_a_busy_store_only_puts_filing_off(self):
        self.hook("UserPromptSubmit", prompt=RULE)
        with locked(str(self.state / "lock"), 5):
            self.hook("SessionEnd")
        self.assertEqual((self.queued(), self.errors_logged()), ([RULE], ""))

    def test_sessions_stopping_together_file_once(self):
        self.hook("UserPromptSubmit", prompt=RULE)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda session: self.hook("Stop", session), "abcd"))
        self.assertEqual((self.filed(), self.errors_logged()), ([RULE], ""))
        self.assertEqual(self.ok("stats")["scopes"]["project-personal"]["archived"], 0)

    def test_only_the_users_word_reaches_the_global_scope(self):
        everywhere = "In all my projects, always sign commits."
        self.turn(everywhere, reply="We decided to use tabs in all my projects.")
        self.assertEqual(self.filed("--scope", "global"), [everywhere])

    def test_captures_never_go_to_the_shared_scope(self):
        self.configure(default_scope="project-shared")
        self.turn(RULE)
        self.assertEqual(self.filed("--scope", "project-personal"), [RULE])

    def test_a_rule_said_again_reinforces_one_topic(self):
        for wording in (RULE, "Please always run ruff before pushing!"):
            self.turn(wording)
        self.ok("save", "--auto", "From now on, before pushing, always run ruff.")
        self.assertEqual(self.filed(), [RULE])
        self.assertGreater(self.ok("list")[0]["access_count"], 0)

    def test_a_changed_negation_number_or_order_is_no_repeat(self):
        for pair in (
            ("Always squash before merging.", "Never squash before merging."),
            ("We decided to serve on port 8080.", "We decided to serve on port 9090."),
            ("I prefer tabs over spaces.", "I prefer spaces over tabs."),
            ("Always run lint before tests.", "Always run tests before lint."),
        ):
            self.ok("save", "--auto", "\n\n".join(pair))
            self.ok("cleanup")
            self.assertIn(pair[1], self.filed())
            self.assertIn(pair[0], self.filed() + self.filed("--archived"))

    def test_an_expired_or_oversized_topic_does_not_swallow_a_new_rule(self):
        self.write("old.md", f"---\nexpires: 2020-01-01\n---\n{RULE}\n")
        self.write("ruff-before-pushing.md", f"{RULE}\n" * 40_000)
        self.turn(RULE)
        self.assertIn(RULE, self.hook("SessionStart", "two").context)
        self.assertEqual(self.errors_logged(), "")

    def test_the_user_saying_what_a_tool_said_makes_it_theirs(self):
        self.hold(RULE)
        self.ok("approve", self.proposals()[0]["id"])
        self.turn(RULE)
        (name,) = self.topics()
        topic = self.ok("show", name)
        self.assertEqual((topic["source"], topic["importance"]), ("prompt", 4))

    def test_an_echo_of_a_shared_topic_does_not_become_personal(self):
        self.write("prices.md", DECISION, scope="project-shared")
        self.hook("Stop", last_assistant_message=DECISION)
        self.assertEqual(self.filed("--scope", "project-personal"), [])


class Holding(Teaching):
    def test_what_a_tool_said_is_held_with_its_origin_whatever_the_settings(self):
        self.configure(capture_auto_file_importance=1)
        self.hold(OVERHEARD)
        self.assertEqual(self.turn("Can we deploy on a Friday?").context, "")
        (held,) = self.proposals()
        self.assertEqual((held["source"], "reading the web" in held["detail"]), ("tool", True))
        self.assertEqual(self.filed(), [])

    def test_an_approval_can_be_undone(self):
        self.hold(RULE)
        self.ok("approve", self.proposals()[0]["id"])
        self.assertEqual((self.filed(), self.queued()), ([RULE], []))
        self.ok("undo")
        self.assertEqual((self.filed(), self.queued()), ([], [RULE]))

    def test_what_a_later_topic_covers_is_dropped(self):
        self.hold(OVERHEARD)
        self.hold("Always sign the release tags.")
        self.tool("memory_save", text="Always deploy on a Friday.", topic="opposite")
        self.assertEqual(len(self.queued()), 2)
        self.ok("save", "Never deploy on a Friday, since nobody is on call.")
        self.turn("Always sign the release tags with the team key.")
        self.assertEqual(self.queued(), [])

    def test_held_proposals_expire_after_a_week_and_certain_ones_do_not(self):
        self.hold(OVERHEARD)
        self.hook("UserPromptSubmit", prompt=RULE)
        now = time.time()
        with mock.patch("time.time", return_value=now + 6.9 * 86_400):
            self.assertEqual(self.queued(), [RULE, OVERHEARD])
        with mock.patch("time.time", return_value=now + 7.1 * 86_400):
            self.assertEqual(self.ok("consolidate")["proposals_expired"], 1)
        self.assertEqual((self.filed(), self.files_holding(OVERHEARD)), ([RULE], []))

    def test_a_full_queue_drops_its_least_valuable(self):
        self.configure(max_pending=2)
        self.hold(OVERHEARD)
        self.hook("UserPromptSubmit", prompt=f"{RULE} {DECISION}")
        self.assertEqual(self.queued(), [RULE, DECISION])

    def test_a_corrupt_proposal_does_not_block_the_others(self):
        self.hook("UserPromptSubmit", prompt=RULE)
        torn = "INSERT INTO proposals SELECT scope, '0000', ?, expires, 0 FROM proposals"
        self.assertEqual(database.write(torn, '{"id": '), 1)
        self.hook("Stop")
        self.assertEqual((self.filed(), self.errors_logged()), ([RULE], ""))

    def test_an_unknown_id_changes_nothing(self):
        self.hold(OVERHEARD)
        for verb in ("approve", "reject"):
            self.assertEqual(self.cli(verb, self.proposals()[0]["id"], "nonesuch").status, 1)
        self.assertEqual(self.queued(), [OVERHEARD])


class Settled(Teaching):
    def assert_only_the_user_brings_it_back(self):
        self.transcript("codex").write_bytes(row("codex", "user", RULE))
        self.send("codex", "Stop", last_assistant_message=RULE)
        self.assertEqual((self.filed(), self.queued()), ([], []))
        self.turn(RULE)
        self.assertEqual(self.filed(), [RULE])

    def test_a_rejected_proposal(self):
        self.hold(RULE)
        self.ok("reject", self.proposals()[0]["id"])
        self.assert_only_the_user_brings_it_back()

    def test_a_forgotten_topic(self):
        self.ok("forget", self.ok("save", RULE)["file"])
        self.assert_only_the_user_brings_it_back()
