import json

from support import Sandbox

TICKETS = "Tickets are named after birds"


class AFolder(Sandbox):
    def setUp(self):
        super().setUp()
        self.shop, self.till = self.repository("work/shop"), self.repository("work/deep/till")
        self.ok("init", "--folder", self.root / "work")

    def test_projects_under_it_share_its_topics_and_others_do_not(self):
        self.ok("save", TICKETS, "--scope", "folder", "--topic", "tickets", cwd=self.shop)
        asked = {"prompt": "how are tickets named?"}
        said = self.hook("UserPromptSubmit", cwd=self.till, **asked)
        self.assertIn(f"- [folder/tickets.md] Tickets: {TICKETS}", said.context)
        for elsewhere in (self.project, self.repository("work-too/shop")):
            self.assertEqual(self.hook("UserPromptSubmit", "two", cwd=elsewhere, **asked).raw, b"")

    def test_the_nearest_is_saved_to_and_all_are_recalled(self):
        self.ok("init", "--folder", self.root / "work/deep")
        self.tool("memory_save", self.shop, text=TICKETS, scope="folder", topic="outer")
        self.tool("memory_save", self.till, text="Prices are cents", topic="folder/inner")
        self.assertEqual(self.topics(cwd=self.till), ["inner.md", "outer.md"])
        self.assertEqual(self.topics(cwd=self.shop), ["outer.md"])

    def test_its_topics_can_be_forgotten_brought_back_and_purged(self):
        self.ok("save", TICKETS, "--topic", "folder/tickets", cwd=self.shop)
        self.ok("forget", "folder/tickets", cwd=self.shop)
        self.ok("undo", cwd=self.shop)
        self.assertEqual(self.topics(cwd=self.till), ["tickets.md"])
        self.ok("forget", "folder/tickets", "--purge", cwd=self.till)
        self.assertEqual(self.files_holding("birds"), [])

    def test_outside_any_the_error_says_how_to_name_one(self):
        self.assertIn("init --folder", self.cli("save", TICKETS, "--scope", "folder").error)
        self.assertEqual(self.cli("init", "--folder", self.root / "absent").status, 1)


class ANotebook(Sandbox):
    def setUp(self):
        super().setUp()
        self.tool("memory_save", text=TICKETS, scope="agent:Code Reviewer", topic="tickets")

    def test_it_is_read_only_by_name(self):
        self.assertEqual((self.topics(), self.ok("recall", "tickets")), ([], []))
        self.assertEqual(self.topics("--scope", "agent:tester"), [])
        self.assertEqual(self.topics("--scope", "agent"), ["tickets.md"])
        found = self.tool("memory_recall", query="tickets", scope="agent:code-reviewer")
        self.assertIn("- [agent:code-reviewer/tickets.md]", found)
        self.assertIn(TICKETS, self.tool("memory_get", ref="agent:code-reviewer/tickets.md"))

    def test_it_is_checked_and_exported_with_the_rest(self):
        (self.project / "till.py").touch()
        self.ok("save", "Read till.py and [[nothing]]", "--scope", "agent:qa", "--topic", "habits")
        (self.project / "till.py").unlink()
        found = {(p["file"], p["check"]) for p in self.cli("check", "--json").json["problems"]}
        self.assertEqual(found, {("agent:qa/habits.md", kind) for kind in ("stale", "broken-link")})
        self.assertEqual(self.cli("--scopes", "project-shared", "check").status, 0)
        bundle = self.cli("export").out
        self.ok("forget", "agent:qa/habits")
        self.assertEqual(self.ok("import", "-", stdin=bundle)["imported"], ["agent:qa/habits.md"])

    def test_a_save_to_it_can_be_undone(self):
        self.ok("undo")
        self.assertEqual(self.topics("--scope", "agent"), [])

    def test_it_needs_a_name_and_the_name_cannot_lead_elsewhere(self):
        for scope in ("agent", "agent:", "agent:../.."):
            self.assertEqual(self.cli("save", "x y", "--scope", scope).status, 2, scope)
        saved = self.ok("save", "x y", "--scope", "agent:../../personal")
        self.assertEqual((saved["scope"], self.topics()), ("agent:personal", []))


class OtherProjects(Sandbox):
    def setUp(self):
        super().setUp()
        self.shop = self.repository("work/shop")
        self.ok("save", TICKETS, "--topic", "tickets", cwd=self.shop)
        self.ok("save", "Tickets close on Friday", "--topic", "project-shared/team", cwd=self.shop)

    def test_the_user_can_search_them_all(self):
        self.ok("save", "Tickets live in the tracker", "--topic", "global/tracker")
        hits = self.ok("recall", "tickets", "--all-projects")
        self.assertEqual(
            sorted((hit["file"], hit["project"]) for hit in hits),
            [("team.md", str(self.shop)), ("tickets.md", str(self.shop)), ("tracker.md", None)],
        )
        self.assertIn(
            f"(in project {self.shop})", self.cli("recall", "birds", "--all-projects").out
        )

    def test_a_hit_from_elsewhere_is_checked_against_its_own_project(self):
        (self.shop / "till.py").touch()
        self.ok("save", "Rounding is in till.py", cwd=self.shop)
        self.assertIsNone(self.ok("recall", "rounding", "--all-projects")[0]["stale"])
        (self.shop / "till.py").unlink()
        self.assertIn("is gone", self.ok("recall", "rounding", "--all-projects")[0]["stale"])

    def test_an_agent_needs_the_users_own_consent(self):
        (self.project / ".muse").mkdir()
        consent = {"readable_projects": [str(self.root)]}
        (self.project / ".muse/memory.json").write_text(json.dumps(consent))
        self.configure(readable_projects=[str(self.root / "work/sh")])
        for name in ("shop", str(self.shop), "absent", "\0"):
            self.assertIn("not open to you", self.tool("memory_list", project=name))

    def test_with_consent_an_agent_reads_and_changes_nothing(self):
        self.configure(readable_projects=[str(self.root / "work")])
        self.assertIn(str(self.shop), json.loads(self.tool("memory_stats"))["readable_projects"])
        before = {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}
        self.assertIn(TICKETS, self.tool("memory_recall", query="tickets", project="shop"))
        self.assertIn("team.md", self.tool("memory_list", project=str(self.shop)))
        self.assertIn(TICKETS, self.tool("memory_get", ref="tickets", project="shop"))
        for tool, arguments in (
            ("memory_save", {"text": "x y"}),
            ("memory_manage", {"action": "forget", "ref": "tickets"}),
            ("memory_purge", {"ref": "tickets"}),
        ):
            self.assertIn(
                "project is not an argument", self.tool(tool, **arguments, project="shop")
            )
        after = {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}
        self.assertEqual(after, before)

    def test_a_copy_arrives_whole_and_never_overwrites(self):
        original = (self.folder(cwd=self.shop) / "tickets.md").read_bytes()
        self.ok("copy", "tickets", "--to", self.project, "--dry-run", cwd=self.shop)
        self.assertEqual(self.topics(), [])
        self.ok("copy", "tickets", "--to", self.project, cwd=self.shop)
        self.assertEqual((self.folder() / "tickets.md").read_bytes(), original)
        self.ok("save", "Except bugs", "--topic", "tickets")
        refused = self.cli("copy", "tickets", "--to", "shop")
        self.assertEqual((refused.status, "already has" in refused.error), (1, True))
        self.assertEqual((self.folder(cwd=self.shop) / "tickets.md").read_bytes(), original)

    def test_a_copy_of_a_shared_topic_keeps_that_origin(self):
        self.ok("copy", "project-shared/team", "--to", self.project, cwd=self.shop)
        self.assertEqual(self.ok("show", "team")["origin"], "shared")
