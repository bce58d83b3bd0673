"""Rule files, feedback, decision records and vaults keep their meaning."""

import json

from support import files_named

from importers.base import WithSources
from muse_memory.lifecycle.hook import respond
from muse_memory.search import render

RULES = {
    ".cursor/rules/core.mdc": "---\ndescription: Basics\nglobs: *.go\nalwaysApply: true\n---\n"
    + "Keep functions short. " * 25
    + "Sign every commit.",
    ".cursor/rules/web.mdc": "---\nglobs: *.{ts,tsx},web/**\nalwaysApply: false\n---\nName exports.",
    ".cursor/rules/i18n.mdc": "---\ndescription: Translations\nglobs:\nalwaysApply: false\n---\nUse ICU.",
    ".cursor/rules/logo.png": "",
    ".cursorrules": "Answer briefly.",
    ".github/copilot-instructions.md": "Prefer composition.",
    ".github/instructions/all.instructions.md": "---\napplyTo: '**'\n---\nLog in UTC.",
    ".github/instructions/py.instructions.md": '---\napplyTo: "**/*.py,*.pyi"\n---\nAnnotate.',
    ".github/instructions/ask.instructions.md": "Review twice.",
    ".claude/rules/style.md": "Wrap at 100.",
    ".claude/rules/db/sql.md": '---\npaths:\n  - "db/**"\n---\nUse snake case.',
}
RECORD = (
    "# 3. Queue broker\n\n{status}\n\n## Context\n\n"
    + "The queue broker might be Kafka, which some of us like. " * 12
    + "\n\n## Decision\n\nWe will use RabbitMQ.\n\n## Consequences\n\nOne more service.\n"
)


class RuleFiles(WithSources):
    def touch(self, path):
        return self.hook("PostToolUse", path, tool_name="read_file", tool_input={"path": path})

    def test_each_is_found_and_applies_when_it_did(self):
        self.put(self.project, RULES)
        results = [self.ok("import", row["path"]) for row in self.ok("discover")["sources"]]
        self.assertEqual([s for r in results for s in r["skipped"]], ["logo.png: not Markdown"])
        opening = self.hook("SessionStart")
        rules = opening.context.partition(render.NOTES)[0]
        always = ("Log in UTC", "composition", "Sign every commit", "briefly", "Wrap at 100")
        self.assertEqual([text for text in always if text not in rules], [])
        self.assertEqual(rules.count("\n- "), len(always))
        self.assertNotRegex(opening.context, "Name exports|Annotate|snake case")
        for path, told in (
            ("src/a.tsx", ["web.md"]),
            ("a/b.py", ["py.instructions.md"]),
            ("db/a.sql", ["db/sql.md"]),
            ("a.go", []),
        ):
            self.assertEqual(self.touch(path).files, told, path)
        self.assertIn("Use ICU", self.tool("memory_recall", query="translations"))

    def test_a_host_is_not_told_the_rules_that_it_loads_itself(self):
        self.put(self.project, RULES)
        self.ok("import", self.project / ".claude/rules")

        def told(event, session, **fields):
            data = {"hook_event_name": event, "session_id": session, "cwd": str(self.project)}
            payload = json.dumps({**data, **fields}).encode()
            return respond(event, payload, "claude-code").decode().replace("\\n", "\n")

        call = {"tool_input": {"file_path": str(self.project / "db/a.sql")}}
        self.assertEqual(told("SessionStart", "one"), "")
        self.assertEqual(told("PostToolUse", "one", tool_name="Read", **call), "")
        written = told("PostToolUse", "two", tool_name="Write", **call)
        self.assertEqual(files_named(written), ["db/sql.md"])
        (self.project / ".claude/rules/style.md").unlink()
        self.assertIn("Wrap at 100.", told("SessionStart", "three"))

    def test_a_subfolders_rules_are_about_that_folder(self):
        self.put(self.project / "app", RULES)
        self.ok("import", self.project / "app/.cursor/rules")
        self.assertNotRegex(self.hook("SessionStart").context, "Sign every|Name exports")
        self.assertEqual(self.touch("lib/a.tsx").files, [])
        self.assertIn("web.md", self.touch("app/src/a.tsx").files)

    def test_a_folder_or_one_note_needs_no_flag_and_what_is_left_out_is_named(self):
        self.put(self.vault, {"a.md": "Port 1", "b.txt": "Port 2", ".drafts/c.md": "Port 3"})
        skipped = [".drafts: read only if you name it", "b.txt: not Markdown"]
        self.assertEqual(self.ok("import", self.vault)["skipped"], skipped)
        self.ok("import", self.vault / ".drafts/c.md")
        self.assertEqual(self.topics(), ["a.md", "c.md"])

    def test_claude_codes_feedback_is_a_standing_rule(self):
        notes = {
            "MEMORY.md": "- [Mocks](mocks.md) - tests",
            "mocks.md": "---\nname: Mocks\ntype: feedback\n---\nTests use a real database.",
            "terse.md": "---\nname: Terse\nmetadata:\n  type: feedback\n---\nNo summaries.",
            "board.md": "---\nname: Board\ntype: reference\n---\nBugs are on the board.",
        }
        self.ok("import", self.put(self.vault, notes))
        rules, _, others = self.hook("SessionStart").context.partition(render.NOTES)
        for part in (render.RULES, "Tests use a real database.", "No summaries."):
            self.assertIn(part, rules)
        self.assertIn("Bugs are on the board.", others)

    def test_the_user_is_offered_obsidians_vaults_and_the_agent_only_the_projects(self):
        vaults = [self.put(f, {"a.md": "Port 1"}) for f in (self.vault, self.project / "wiki")]
        listed = {str(n): {"path": str(path)} for n, path in enumerate([*vaults, "gone"])}
        listing = json.dumps({"vaults": {**listed, "odd": 1}})
        for folder in (".config", "Library/Application Support", "AppData/Roaming"):
            self.put(self.home / folder, {"obsidian/obsidian.json": listing})
            outer, inner = self.ok("discover")["sources"]
            self.assertEqual([outer["path"], inner["path"]], list(map(str, vaults)))
            self.assertNotIn(outer["id"], self.tool("memory_list", show="sources"))
            self.assertIn("error", self.tool("memory_manage", action="import", ref=outer["id"]))
            self.put(self.home / folder, {"obsidian/obsidian.json": "{"})
        self.put(self.home / ".config", {"obsidian/obsidian.json": listing})
        self.assertIn("a.md", self.tool("memory_manage", action="import", ref=inner["id"]))


class Notes(WithSources):
    def told(self, text, query="queue broker Kafka"):
        self.ok("import", self.put(self.vault, {"note.md": text}))
        return self.tool("memory_recall", query=query)

    def test_a_record_that_no_longer_holds_is_marked(self):
        self.assertIn(
            "(superseded, not", self.told("---\nstatus: Superseded\n---\nQueue broker: X")
        )
        for status in (
            "## Status\n\nSuperseded by [9](0009.md)",
            "## Status\n\nAccepted\n\nSuperceded by [9](0009.md)",
            "Status\n------\n~~Accepted~~ **Deprecated**",
            "* Status: rejected",
            "**Status:** Accepted, now superseded",
            "| Status | \u274c Superseded |",
        ):
            self.assertIn("not in force", self.told(RECORD.format(status=status)), status)

    def test_a_live_record_is_told_by_its_decision(self):
        for status in (
            "## Status\n\nAccepted\n\nSupersedes [1](0001.md)",
            "Status: accepted. Rejected options are below",
            "",
        ):
            told = self.told(RECORD.format(status=status))
            self.assertIn("Decision: We will use RabbitMQ.", told)
            self.assertNotRegex(told, "Kafka|not in force")
        self.assertIn("RabbitMQ", self.turn("which queue broker do we use?").context)

    def test_a_work_notes_status_is_no_verdict_on_it(self):
        self.tool("memory_save", kind="handoff", text="Rejected by the reviewer")
        self.assertRegex(self.hook("SessionStart").context, r"\.md\] [^(]*Rejected by")

    def test_a_note_of_properties_alone_shows_them(self):
        text = "---\ntitle: Gateway\nport: 7443\nhosts:\n  - edge\n---\n"
        self.assertIn("port: 7443; hosts: edge", self.told(text, "gateway port"))

    def test_a_comment_holds_no_link(self):
        from muse_memory.store.links import links_in

        text = "[[a]] <!-- [[b]]\n\n[c](c.md) --> `<!--` [[d]] `-->` <!-- [[e]]"
        self.assertEqual([link.target for link in links_in(text)], ["a", "d", "e"])
