"""An explicit save does what it says."""

from support import Sandbox


class Saving(Sandbox):
    def test_name_title_and_kind_come_from_the_text(self):
        saved = self.ok("save", "Always run ruff before pushing")
        self.assertEqual(
            [saved[key] for key in ("file", "read", "action", "redacted")],
            [
                "project-personal/rule-ruff-pushing.md",
                "personal_project/rule-ruff-pushing.md",
                "created",
                False,
            ],
        )
        topic = self.ok("show", saved["file"])
        self.assertEqual(
            [topic[key] for key in ("title", "kind", "importance", "source", "text")],
            [
                "Always run ruff before pushing",
                "rule",
                3,
                "manual",
                "- Always run ruff before pushing\n",
            ],
        )

    def test_flags_become_metadata(self):
        flags = "--tag ops --tag #ci --importance 5 --source T-12 --kind Fact --pin"
        self.ok("save", "Port 8443", "--topic", "deploy", "--expires", "2999-01-02", *flags.split())
        topic = self.ok("show", "deploy")
        self.assertEqual(
            [topic[key] for key in ("tags", "importance", "source", "kind", "pinned", "expires")],
            [["ops", "ci"], 5, "T-12", "fact", True, "2999-01-02T00:00:00Z"],
        )

    def test_text_file_and_standard_input_are_joined(self):
        (self.root / "in.txt").write_text("Two", "utf-8-sig")
        self.ok(
            "save", "One", "--file", self.root / "in.txt", "--stdin", "--topic", "a", stdin="Three"
        )
        self.assertEqual(self.ok("show", "a")["text"], "One\nTwo\nThree\n")

    def test_a_whole_note_keeps_its_frontmatter_and_markdown(self):
        body = "# Release\n\n```sh\nmake  tag\n\n  push\n```\n"
        self.ok("save", "--stdin", "--topic", "a", stdin=f"---\nowner: ops\n---\n{body}")
        self.assertEqual(self.ok("show", "a")["text"], body)
        self.assertIn("owner: ops\n", (self.folder() / "a.md").read_text())

    def test_appending_merges_tags_and_keeps_importance(self):
        self.ok("save", "Port 8443", "--topic", "Deploy notes", "--tag", "a", "--importance", "5")
        added = self.ok("save", "Blue first", "--topic", "Deploy notes", "--tag", "b")
        topic = self.ok("show", "Deploy notes")
        self.assertEqual(
            (added["action"], topic["text"], topic["tags"], topic["importance"]),
            ("appended", "- Port 8443\n\n- Blue first\n", ["a", "b"], 5),
        )

    def test_an_existing_topic_is_appended_to_under_its_own_name(self):
        self.write("My_Notes.md", "Text\n")
        self.assertEqual(self.ok("save", "More", "--topic", "My_Notes")["action"], "appended")
        self.assertEqual(self.topics(), ["My_Notes.md"])

    def test_an_exact_repeat_changes_nothing(self):
        first = self.ok("save", "Staging listens on 8443", "--topic", "deploy")
        for flags in ([], ["--topic", "deploy"]):
            again = self.ok("save", "Staging listens on 8443", *flags)
            self.assertEqual(again, {**first, "action": "duplicate"})

    def test_near_repeats_are_all_kept(self):
        texts = ["Always squash before merging", "Never squash before merging"]
        texts += ["The staging server listens on 8443", "The staging server listens on 8444"]
        self.assertEqual({self.ok("save", text)["action"] for text in texts}, {"created"})
        self.assertEqual(len(self.topics()), 4)

    def test_saving_a_capture_again_makes_it_the_users_own(self):
        self.write("a.md", "---\nsource: prompt\n---\n- Deploy on Mondays\n")
        self.ok("save", "Deploy on Mondays")
        self.assertEqual(self.ok("show", "a")["source"], "manual")

    def test_a_date_that_has_passed_is_pointed_out(self):
        hint = self.ok("save", "Frozen", "--expires", "2020-01-31")["hint"]
        self.assertIn("it expired on 2020-01-31, so it will not be recalled", hint)
        self.assertNotIn("hint", self.ok("save", "Thawed", "--expires", "2999-01-31"))

    def test_the_reply_ends_with_the_text_on_one_line_and_the_way_to_undo_it(self):
        token, undo = "ghp_" + "a1B2" * 9, "To undo: muse-memory undo"
        text = f"Releases are cut on Tuesday\n\nThe docs site is deployed with {token} by CI"
        *_, shown, last = self.cli("save", text).out.splitlines()
        self.assertRegex(shown, r'^"Releases are cut on Tuesday The docs .* \[redacted:.* by CI"$')
        self.assertEqual(last, undo)
        self.assertNotIn("undo", self.cli("save", text).out)  # it would undo the first
        for arguments, said in (
            (["passkeys", "--key", "auth"], "auth: passkeys"),
            (["--auto", "We decided to store cents."], "We decided to store cents."),
        ):
            self.assertEqual(
                self.cli("save", *arguments).out.splitlines()[-2:], [f'"{said}"', undo]
            )
            self.ok("undo")
        self.assertEqual(len(self.topics()), 1)
        self.assertLess(len(self.cli("save", "Ropes are coiled. " * 200).out), 400)

    def test_saving_the_opposite_of_a_topic_keeps_both_and_says_so(self):
        old = self.ok("save", "Always use npm for installs")["file"]
        self.assertNotIn("hint", self.ok("save", "Always run ruff before pushing"))
        hint = self.ok("save", "Use pnpm for installs, not npm")["hint"]
        self.assertIn(f"to retire that: muse-memory archive {old}", hint)
        told = self.tool("memory_save", text="Never run ruff before pushing")
        self.assertRegex(told, r"to retire that: memory_manage with .*archive.*rule-ruff-pushing")
        self.assertEqual(len(self.topics()), 4)

    def test_a_save_goes_to_a_scope_that_is_in_use(self):
        self.assertEqual(self.ok("--scopes", "global", "save", "Use uv")["scope"], "global")
        both = ("--scopes", "global", "project-personal")
        self.assertEqual(self.ok(*both, "save", "Use tox")["scope"], "project-personal")
        self.configure(scopes=["global"])
        self.assertIn("name the scope", self.cli("save", "Use nox").error)

    def test_saving_to_an_expired_topic_makes_it_findable(self):
        self.ok("save", "Staging is frozen", "--topic", "a", "--expires", "2020-01-01")
        self.assertEqual(self.ok("recall", "frozen"), [])
        self.ok("save", "Staging is frozen")
        self.assertEqual([hit["file"] for hit in self.ok("recall", "frozen")], ["a.md"])

    def test_auto_files_the_statements_and_not_the_chatter(self):
        report = self.ok("save", "--auto", "Hello there.\n\nAlways run ruff before pushing.")
        self.assertEqual(report["actions"], {"created": 1})
        self.assertEqual(self.topics(), ["rule-ruff-pushing.md"])


class Superseding(Sandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", "Jobs go through Redis", "--topic", "broker")

    def test_the_old_topic_is_archived_and_both_are_linked(self):
        saved = self.ok("save", "Jobs go through SQS", "--topic", "queue", "--supersedes", "broker")
        self.assertEqual(saved["superseded"], "project-personal/broker.md")
        self.assertEqual(self.ok("show", "queue")["supersedes"], "broker.md")
        self.assertEqual(self.ok("show", "broker")["superseded_by"], "queue.md")
        self.assertEqual([hit["file"] for hit in self.ok("recall", "jobs")], ["queue.md"])
        self.ok("restore", "broker")
        self.assertIsNone(self.ok("show", "broker")["superseded_by"])

    def test_the_new_topic_may_take_the_old_ones_name(self):
        self.ok("save", "Jobs go through SQS", "--topic", "broker", "--supersedes", "broker")
        self.assertEqual((self.topics(), self.topics("--archived")), (["broker.md"], ["broker.md"]))
        self.assertEqual(self.ok("show", "broker")["text"], "- Jobs go through SQS\n")
        self.ok("undo")
        self.assertEqual(self.ok("show", "broker")["text"], "- Jobs go through Redis\n")
        self.assertEqual(self.topics("--archived"), [])

    def test_a_link_across_scopes_names_the_scope(self):
        self.ok("save", "Jobs go through SQS", "--topic", "global/queue", "--supersedes", "broker")
        self.assertEqual(self.ok("show", "queue")["supersedes"], "project-personal/broker.md")
        self.assertEqual(self.ok("show", "broker")["superseded_by"], "global/queue.md")

    def test_a_refusal_saves_and_archives_nothing(self):
        for flags in (["missing"], ["broker", "--scope", "project-shared"]):
            self.assertEqual(self.cli("save", "Use SQS", "--supersedes", *flags).status, 1)
            self.assertEqual(self.topics(), ["broker.md"])
