import json

from support import Sandbox

PAGES = "brief product-context system-patterns tech-context active-context progress".split()


class Bank(Sandbox):
    def digest(self):
        return self.hook("SessionStart", source="startup")

    def test_blank_pages_are_never_told(self):
        self.ok("init", "--bank")
        self.assertEqual(self.topics(), sorted(f"bank/{page}.md" for page in PAGES))
        self.assertEqual(self.digest().context, "")
        self.assertEqual(self.ok("recall", "architecture patterns progress"), [])
        self.assertNotIn("bank/", (self.folder() / "MEMORY.md").read_text("utf-8"))
        self.assertEqual(self.git("status", "--porcelain"), "")

    def test_a_filled_page_opens_the_session_and_a_second_start_keeps_it(self):
        self.ok("init", "--bank")
        self.tool("memory_save", topic="bank/brief", text="A booking site for ferries")
        pages = self.ok("init", "--bank")["pages"]
        self.assertEqual([page["filled"] for page in pages], [True] + [False] * 5)
        said = self.digest()
        self.assertEqual(said.files, ["bank/brief.md"])
        self.assertIn("Brief: A booking site for ferries. (from agent)", said.context)

    def test_an_agent_finds_the_teams_bank_and_rewrites_one_section(self):
        self.ok("init", "--bank", "--scope", "project-shared")
        ref = json.loads(self.tool("memory_manage", action="bank"))["pages"][-1]["file"]
        self.assertEqual((ref, len(self.topics())), ("project-shared/bank/progress.md", 6))
        sections = {"Works": ["Search", "Booking"], "Left": "Refunds", "Problems": "Slow maps"}
        self.tool("memory_save", topic=ref, text="", sections=sections)
        self.tool("memory_save", topic=ref, text="Beta", sections={"left": "Gifts", "Problems": ""})
        body = "- Beta\n\n## Works\n\n- Search\n- Booking\n\n## Left\n\nGifts\n"
        self.assertEqual(self.ok("show", ref)["text"], body)
        self.assertIn("Beta. Works: Search; Booking. Left: Gifts.", self.digest().context)

    def test_long_pages_share_what_the_rules_and_the_work_note_leave(self):
        self.ok("init", "--bank")
        for page in PAGES:
            self.ok("save", f"About the {page}. " * 300, "--topic", f"bank/{page}")
        self.ok("save", "Never force push", "--topic", "push", "--kind", "rule")
        self.ok("handoff", "--status", "Halfway")
        said = self.digest()
        self.assertEqual(said.files[:2], ["handoff/main.md", "bank/brief.md"])
        self.assertIn("Push: Never force push", said.lines)
        self.assertEqual(len(said.lines), 8)
        self.assertLessEqual(len(said.context), 6000)
        self.configure(session_start_max_chars=900)
        said = self.digest()
        self.assertEqual(said.files[:2], ["handoff/main.md", "bank/brief.md"])
        self.assertIn("Push: Never force push", said.lines)
        self.assertIn(f"({8 - len(said.lines) - len(said.titles)} more not shown", said.context)
        self.assertLessEqual(len(said.context), 900)

    def test_one_undo_takes_it_back(self):
        self.tool("memory_manage", action="bank")
        self.ok("undo")
        self.assertEqual(self.topics(), [])
