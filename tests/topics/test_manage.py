"""Archive, trash, pins, names and history."""

from support import Sandbox


class Managing(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", "Staging listens on 8443", "--topic", "deploy")

    def found(self, *flags):
        return [(hit["file"], hit["archived"]) for hit in self.ok("recall", "staging", *flags)]

    def test_each_verb_reports_what_it_did(self):
        steps = "pin:pinned unpin:unpinned archive:archived forget:trashed restore:restored"
        for verb, action in (step.split(":") for step in steps.split()):
            result = self.ok(verb, "deploy.md")
            result.pop("hint", None)
            self.assertEqual(
                result, {"action": action, "scope": "project-personal", "file": "deploy.md"}
            )

    def test_an_archived_topic_is_found_only_on_request(self):
        self.ok("archive", "deploy")
        self.assertTrue((self.folder() / ".archive" / "deploy.md").is_file())
        self.assertEqual(
            (self.found(), self.found("--include-archive")), ([], [("deploy.md", True)])
        )

    def test_a_forgotten_topic_is_not_found_until_restored(self):
        self.ok("forget", "deploy")
        self.assertEqual(
            (self.found("--include-archive"), self.topics("--trash")), ([], ["deploy.md"])
        )
        self.assertIn("muse-memory restore", self.cli("pin", "deploy").error)
        self.ok("restore", "deploy")
        self.assertEqual(self.found(), [("deploy.md", False)])

    def test_namesakes_never_overwrite_each_other(self):
        for text in ("Second", "Third"):
            self.ok("forget", "deploy")
            self.ok("save", text, "--topic", "deploy")
        restored = [self.ok("restore", name)["file"] for name in self.topics("--trash")]
        texts = {self.ok("show", name)["text"] for name in ["deploy", *restored]}
        self.assertEqual(texts, {"- Staging listens on 8443\n", "- Second\n", "- Third\n"})

    def test_a_purged_topic_leaves_no_text_and_cannot_come_back(self):
        self.assertEqual(self.ok("forget", "deploy", "--purge")["action"], "deleted")
        self.assertEqual(self.files_holding("listens on 8443"), [])
        self.assertEqual((self.cli("restore", "deploy").status, self.cli("undo").status), (1, 1))

    def test_an_expired_topic_is_archived_and_stays_once_restored(self):
        self.ok("save", "Frozen", "--topic", "freeze", "--expires", "2020-01-01")
        self.assertEqual(self.ok("cleanup")["project-personal"]["expired"], 1)
        self.ok("restore", "freeze")
        self.ok("cleanup")
        self.assertEqual(self.topics(), ["deploy.md", "freeze.md"])

    def test_a_prefix_beats_the_flag_and_a_bare_name_means_personal(self):
        self.ok("save", "Elsewhere", "--topic", "global/deploy")
        self.assertEqual(self.ok("pin", "deploy")["scope"], "project-personal")
        self.assertEqual(self.ok("pin", "deploy", "--scope", "global")["scope"], "global")
        self.assertEqual(
            self.ok("pin", "global/deploy", "--scope", "project-personal")["scope"], "global"
        )

    def test_forgetting_twice_does_not_reach_a_namesake(self):
        self.ok("save", "The team's", "--topic", "project-shared/deploy")
        self.ok("forget", "deploy")
        self.assertEqual(self.cli("forget", "deploy").status, 1)
        self.assertEqual(self.topics("--scope", "project-shared"), ["deploy.md"])

    def test_a_bare_name_reads_any_scope_but_changes_only_the_personal_one(self):
        for scope in ("global", "project-shared"):
            name = f"in-{scope}.md"
            self.ok("save", "Others rely on this", "--topic", name, "--scope", scope)
            for verb, *rest in (["forget", "--purge"], ["forget"], ["pin"], ["revert", 1]):
                self.assertEqual(
                    self.cli(verb, name, *rest).error,
                    f"{name} is not in project-personal; say {scope}/{name}",
                )
            self.assertIn("is not in", self.tool("memory_purge", ref=name))
            self.assertEqual(self.ok("show", name)["scope"], scope)
            self.assertEqual(len(self.ok("history", name)["versions"]), 1)

    def test_an_ambiguous_name_is_refused(self):
        for scope in ("global", "project-shared"):
            self.write("style.md", "Text\n", scope)
        self.assertEqual(
            self.cli("forget", "style").error,
            "style.md is in several scopes; say global/style.md or project-shared/style.md",
        )

    def test_renaming_and_sharing_keep_the_use_count(self):
        self.found()
        self.ok("rename", "deploy", "ops/Staging")
        self.ok("share", "ops/staging")
        rows = [(row["scope"], row["file"], row["access_count"]) for row in self.ok("list")]
        self.assertEqual(rows, [("project-shared", "ops/staging.md", 1)])

    def test_renaming_refuses_a_taken_name_or_another_scope(self):
        self.write("taken.md", "Text\n")
        for name in ("taken", "global/deploy"):
            self.assertEqual(self.cli("rename", "deploy", name).status, 1)
        self.assertEqual(self.topics(), ["deploy.md", "taken.md"])

    def test_history_keeps_an_edit_by_hand_and_revert_brings_it_back(self):
        path = self.write("deploy.md", "By hand\n")
        self.ok("save", "More", "--topic", "deploy")
        versions = self.ok("history", "deploy")["versions"]
        self.assertEqual([version["actor"] for version in versions], ["user", "outside", "user"])
        self.ok("revert", "deploy", 2)
        self.assertEqual(path.read_bytes(), b"By hand\n")

    def test_undo_steps_back_one_change_at_a_time(self):
        self.ok("forget", "deploy")
        self.assertEqual((self.ok("undo")["verb"], self.topics()), ("forget", ["deploy.md"]))
        self.assertEqual((self.ok("undo")["verb"], self.topics()), ("save", []))

    def test_undo_refuses_to_lose_a_later_edit(self):
        path = self.write("deploy.md", "By hand\n")
        self.assertIn("has changed since", self.cli("undo").error)
        self.assertEqual(path.read_bytes(), b"By hand\n")
