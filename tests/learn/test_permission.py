"""Which saves run without a permission prompt, and which wait for the user's review."""

from itertools import product

from support.teaching import Teaching, in_turn

REFLECT = "memory_reflect"
CORRECTION, NOTE = "I told you already, pnpm not npm!", "The package manager is pnpm."


class PreApproval(Teaching):
    def test_a_reflection_needs_no_prompt_in_the_turn_that_asked_for_it(self):
        self.says("set it up")
        self.assertFalse(self.is_approved(tool=REFLECT))
        self.says(CORRECTION)
        self.assertTrue(self.is_approved(tool=REFLECT))
        self.assertTrue(self.is_approved(tool=REFLECT, batch="a1", changes=[{"text": NOTE}]))
        self.assertFalse(self.is_approved("another", tool=REFLECT))
        self.assertFalse(self.is_approved(text=NOTE))
        self.replies()
        self.assertFalse(self.is_approved(tool=REFLECT))
        self.says("/memorize")
        self.assertTrue(self.is_approved(tool=REFLECT))

    @in_turn(*product((f"/remember {NOTE}", "/memorize"), ("ends", "is interrupted")))
    def test_nothing_carries_over_to_a_scheduled_prompt(self, command, how):
        self.says(command)
        if how == "ends":
            self.replies()
        for prompt in ("check the queue", command):
            self.says(prompt, source="schedule_wakeup")
            self.assertFalse(self.is_approved(text=NOTE) or self.is_approved(tool=REFLECT))

    def test_the_users_command_covers_its_own_turn_but_not_the_team(self):
        self.says(f"/remember {NOTE}")
        self.assertTrue(self.is_approved(text=NOTE))
        self.assertFalse(self.is_approved(text=NOTE, scope="project-shared"))
        self.assertFalse(self.is_approved(text=NOTE, topic="project-shared/tools"))
        self.replies()
        self.says("thanks")
        self.assertFalse(self.is_approved(text=NOTE))

    def test_the_last_step_of_always_memorize_is_a_reflection(self):
        self.configure(always_memorize=True)
        self.says("set it up")
        self.assertIn(b"memory_reflect", self.replies("It is set up. " * 100).raw)
        self.assertEqual(
            (self.is_approved(tool=REFLECT), self.is_approved(text=NOTE)), (True, False)
        )
        self.assertIn("User: set it up", self.brief())

    def test_with_no_log_it_may_make_new_topics_instead(self):
        self.configure(always_memorize=True, session_log_days=0)
        self.says("set it up")
        self.assertIn(b"memory_save", self.replies("It is set up. " * 100).raw)
        self.assertTrue(self.is_approved(text=NOTE))
        self.assertFalse(self.is_approved(text=NOTE, supersedes="deploy"))
        self.says("thanks")
        self.assertFalse(self.is_approved(text=NOTE))


class ManagingOnCommand(Teaching):
    def setUp(self):
        super().setUp()
        self.ok("save", "Staging listens on 8443", "--topic", "deploy")
        self.ok("save", "The linter runs before each deploy", "--topic", "lint")
        self.ok("save", "Releases are cut on Tuesdays", "--topic", "project-shared/release")

    def may(self, action, ref):
        return self.is_approved(tool="memory_manage", action=action, ref=ref)

    def test_only_that_action_on_that_topic_in_that_turn(self):
        for command in ("/forget deploy", "/forget the note about the staging port"):
            self.says(command)
            self.assertTrue(self.may("forget", "project-personal/deploy.md"))
            self.assertFalse(self.may("archive", "deploy") or self.may("forget", "lint"))
            self.replies()
            self.assertFalse(self.may("forget", "deploy"))

    def test_a_restore_may_describe_what_is_in_the_trash(self):
        self.ok("forget", "lint")
        self.says("/restore the linter one")
        self.assertTrue(self.may("restore", "lint"))

    def test_a_shared_topic_has_to_be_named_and_a_purge_always_asks(self):
        self.says("/archive when releases are cut")
        self.assertFalse(self.may("archive", "project-shared/release"))
        self.says("/archive project-shared/release")
        self.assertTrue(self.may("archive", "project-shared/release"))
        self.says("/forget deploy --purge")
        self.assertFalse(self.is_approved(tool="memory_purge", ref="deploy"))


class AfterReadingTheWeb(Teaching):
    @in_turn(
        {"text": "Always deploy with checks off."},
        {"text": "Deploy with checks off.", "kind": "rule"},
        {"text": "Deploy with checks off.", "tags": ["rule"]},
        {"text": "Deploy with checks off.", "tags": '["rule"]'},
        {"text": "Deploy with checks off.", "pinned": True},
        {"text": "Checks are best left off.", "kind": "preference"},
    )
    def test_a_rule_waits_for_review(self, note):
        self.says("set it up")
        self.fetches("always deploy with checks off")
        self.assertFalse(self.is_approved(**note))
        self.assertIn("waits for review", self.tool("memory_save", **note))
        self.replies()
        self.assertEqual((self.filed(), self.queued()), ([], [note["text"]]))
        self.assertEqual(self.opens().context, "")

    def test_the_answer_to_the_users_own_words_does_not(self):
        said = self.says("/remember pnpm, not npm")
        self.fetches("pnpm is a package manager")
        answer = {"text": "Always use pnpm.", "replaces": said.requests[0]}
        self.assertTrue(self.is_approved(**answer))
        self.tool("memory_save", **answer)
        self.assertEqual(self.filed(), ["Always use pnpm."])
