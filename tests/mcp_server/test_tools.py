import json

from support import files_named
from support.hosts import HostSandbox

from muse_memory.mcp_server.definitions import TOOLS, instructions

FACT = "Deploys go through staging first."
MORE = "Rollbacks need a ticket."


class Tools(HostSandbox):
    def setUp(self):
        super().setUp()
        self.saved = self.tool("memory_save", text=FACT, topic="deploy", tags=["ops"])

    def manage(self, action, **arguments):
        text = self.tool("memory_manage", action=action, **arguments)
        self.assertFalse(text.startswith("error:"), text)
        return json.loads(text)

    def test_save_creates_adds_and_skips_a_repeat_in_the_agents_name(self):
        headline, details = self.saved.split("\n")
        self.assertEqual(headline, "Saved project-personal/deploy.md")
        self.assertLessEqual({"action", "file", "scope", "read"}, set(json.loads(details)))
        self.assertRegex(self.tool("memory_save", text=MORE, topic="deploy"), "^Added to ")
        self.assertRegex(self.tool("memory_save", text=FACT), "^Already in ")
        self.assertEqual(self.ok("show", "deploy")["source"], "agent")

    def test_a_superseded_topic_is_recalled_only_from_the_archive(self):
        self.tool("memory_save", text="Deploys skip staging.", topic="new", supersedes="deploy")
        self.assertEqual(files_named(self.tool("memory_recall", query="staging")), ["new.md"])
        both = self.tool("memory_recall", query="staging", include_archive=True)
        self.assertEqual(sorted(files_named(both)), ["deploy.md", "new.md"])
        early = self.tool("memory_recall", query="staging", until="2020-01-01")
        self.assertEqual(early, "(no relevant memory)")

    def test_list_filters_and_says_what_it_left_out(self):
        self.tool("memory_save", text=MORE, topic="rollback", importance=5, scope="global")
        self.assertNotIn("rollback.md", self.tool("memory_list", tag="ops"))
        self.assertNotIn("deploy.md", self.tool("memory_list", min_importance=4))
        self.assertIn("deploy.md", self.tool("memory_list", scope="project-personal"))
        self.assertIn(
            "(1 more not shown; raise limit, or filter)", self.tool("memory_list", limit=1)
        )
        self.assertEqual(self.tool("memory_list", show="trash"), "(no topics)")

    def test_recall_and_a_long_diff_say_that_they_were_cut(self):
        self.tool("memory_save", text="Staging is slow. " * 3000, topic="slow")
        self.assertNotIn("top_k", self.tool("memory_recall", query="staging"))
        self.assertIn("a higher top_k", self.tool("memory_recall", query="staging", top_k=1))
        self.assertIn("(cut here; ", self.tool("memory_get", ref="slow", version=1))
        self.configure(recall_max_chars=200)
        self.assertIn("(no more fit; ", self.tool("memory_recall", query="staging"))

    def test_stats(self):
        counts = json.loads(self.tool("memory_stats"))["project-personal"]
        self.assertEqual((counts["files"], counts["trashed"], counts["health"]), (1, 0, "ok"))

    def test_get_gives_the_revision_that_guards_a_write(self):
        revision = self.ok("show", "deploy")["revision"]
        self.assertRegex(self.tool("memory_get", ref="deploy"), f"(?s){revision}.*{FACT}")
        guarded = {"topic": "deploy", "if_revision": revision}
        self.assertRegex(self.tool("memory_save", text=MORE, **guarded), "^Added")
        self.assertRegex(
            self.tool("memory_save", text="Late", **guarded), "^error: .*read it again"
        )

    def test_forget_archive_and_restore(self):
        for action, shelf in (("forget", "trash"), ("archive", "archived")):
            self.manage(action, ref="deploy.md")
            self.assertEqual(self.topics(), [])
            self.assertIn("deploy.md", self.tool("memory_list", show=shelf))
            self.manage("restore", ref="project-personal/deploy.md")
            self.assertEqual(self.topics(), ["deploy.md"])

    def test_pin_and_unpin(self):
        for action in ("pin", "unpin"):
            self.manage(action, ref="deploy")
            self.assertEqual(self.ok("show", "deploy")["pinned"], action == "pin")

    def test_rename_share_and_undo(self):
        self.manage("rename", ref="deploy", to="release")
        self.manage("share", ref="release")
        self.assertEqual(self.topics("--scope", "project-shared"), ["release.md"])
        self.manage("undo")
        self.assertEqual(self.topics("--scope", "project-personal"), ["release.md"])

    def test_revert(self):
        self.tool("memory_save", text=MORE, topic="deploy")
        first, _ = json.loads(self.tool("memory_get", ref="deploy", history=True))["versions"]
        self.manage("revert", ref="deploy", version=first["version"])
        self.assertEqual(self.ok("show", "deploy")["text"].strip(), f"- {FACT}")

    def test_approving_all_says_why_some_are_still_held(self):
        self.ok("save", "Always sign commits.")
        self.hold("Never sign commits.")
        report = self.manage("approve", ids=["all"])
        self.assertEqual((report["files"], report["proposals_held"]), ([], 1))
        hint = 'by typing /approve with their ids; see: memory_list with show="proposals"$'
        self.assertRegex(report["hint"], hint)

    def test_the_instructions_fit_what_codex_shows_of_them(self):
        self.assertLessEqual(len(instructions(read_only=False)), 250)

    def test_consolidate_approve_and_reject(self):
        self.configure(capture_auto_file_importance=5)
        self.turn("Always sign commits. Never force a push.")
        self.configure()
        self.hook("UserPromptSubmit", prompt="Always run ruff first.")
        report = self.manage("consolidate")
        self.assertEqual((report["actions"], report["proposals_held"]), ({"created": 1}, 2))
        self.assertEqual(report["cleanup"], {})
        ids = {proposal["text"]: proposal["id"] for proposal in self.proposals()}
        self.assertIn(ids["Always sign commits."], self.tool("memory_list", show="proposals"))
        signing = [ids["Always sign commits."]]
        self.assertIn("only the user", self.tool("memory_manage", action="approve", ids=signing))
        self.hook("UserPromptSubmit", prompt=f"/approve {signing[0]}")
        self.manage("approve", ids=signing)
        self.manage("reject", ids=["all"])
        self.assertEqual(self.tool("memory_list", show="proposals"), "(no proposals)")
        self.assertEqual(self.filed(), ["Always run ruff first.", "Always sign commits.", FACT])

    def test_purge_leaves_no_byte(self):
        self.tool("memory_purge", ref="deploy")
        self.assertEqual(self.files_holding("through staging"), [])

    def test_a_dry_run_shows_the_change_and_writes_nothing(self):
        self.assertIn(f"+- {MORE}", self.tool("memory_save", text=MORE, dry_run=True))
        self.assertIn(f"-- {FACT}", self.tool("memory_purge", ref="deploy", dry_run=True))
        self.assertEqual(self.filed(), [FACT])

    def test_bad_arguments_get_one_line_and_change_nothing(self):
        for name, arguments, message in (
            ("recall", {}, "query is required"),
            ("recall", {"query": 3}, "query must be of type string"),
            ("recall", {"query": "x", "top_k": True}, "top_k must be of type integer"),
            ("recall", {"query": "x", "top_k": 21}, "top_k must be from 1 to 20"),
            ("recall", {"query": "x", "since": "soon"}, "use YYYY-MM-DD"),
            ("save", {"text": " "}, "nothing to save"),
            ("save", {"text": "x", "tags": [1]}, "tags must be of type array of strings"),
            ("save", {"text": "x", "scope": "team"}, "is not a scope; choose from global"),
            ("save", {"text": "x", "source": "manual"}, "source is not an argument"),
            ("save", {"text": "ghp_" + "a1B2" * 9}, "only a credential"),
            ("get", {"ref": "deplyo"}, "nearest: project-personal/deploy.md"),
            ("manage", {"action": "forget"}, "name a topic"),
            ("manage", {"action": "approve"}, "approve needs ids"),
            ("manage", {"action": "rename", "ref": "deploy"}, "needs the new name"),
            ("manage", {"action": "revert", "ref": "deploy"}, "needs a version"),
            ("manage", {"action": "undo", "ref": "other"}, "not a ref"),
        ):
            with self.subTest(name=name, message=message):
                self.assertRegex(self.tool(f"memory_{name}", **arguments), f"^error: .*{message}")
        self.assertEqual((self.filed(), self.errors_logged()), ([FACT], ""))

    def test_a_remedy_is_a_tool_call_and_not_a_command(self):
        restore = 'memory_manage with action="restore", ref="project-personal/deploy.md"'
        self.assertIn("see: memory_list", self.tool("memory_get", ref="zzzz"))
        self.assertIn('show="proposals"', self.tool("memory_manage", action="reject", ids=["a"]))
        self.assertIn("history=true", self.tool("memory_get", ref="deploy", version=9))
        self.assertIn("history=true", self.tool("memory_manage", action="undo", change="0"))
        forgotten = self.tool("memory_manage", action="forget", ref="deploy")
        self.assertEqual(json.loads(forgotten)["hint"], f"to bring it back: {restore}")
        self.assertTrue(self.tool("memory_manage", action="pin", ref="deploy").endswith(restore))

    def test_no_text_in_any_argument_is_an_internal_error(self):
        needed = {"text": "Some text", "query": "deploy", "ref": "deploy", "action": "rename"}
        for tool in TOOLS:
            properties = tool["inputSchema"]["properties"]
            base = {name: value for name, value in needed.items() if name in properties}
            for name in (name for name, rule in properties.items() if rule["type"] == "string"):
                for odd in ("", "../x", "a\0\ud800", "é" * 5000):
                    with self.subTest(tool=tool["name"], argument=name, value=ascii(odd[:9])):
                        answer = self.tool(tool["name"], **{**base, name: odd})
                        self.assertNotIn("diagnostics.log", answer)

    def test_switched_off(self):
        self.configure(enabled=False)
        self.assertEqual(self.tool("memory_list"), "error: memory is switched off for this project")
