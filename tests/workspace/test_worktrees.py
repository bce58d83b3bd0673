"""Claude Code enters a worktree during a session: `cwd` follows, and CLAUDE_PROJECT_DIR does not."""

import json
import os
from unittest import mock

from support import Sandbox

from muse_memory.mcp_server.protocol import Server


class EnteredWorktree(Sandbox):
    def setUp(self):
        super().setUp()
        self.env = {"CLAUDE_PROJECT_DIR": str(self.project), "CLAUDE_PLUGIN_ROOT": "plugin"}
        self.tree = self.project / ".claude" / "worktrees" / "login"
        self.git("worktree", "add", "-b", "login", str(self.tree))

    def send(self, event, cwd, session="one", **fields):
        return self.hook(event, session, env=self.env, cwd=cwd, **fields)

    def edit(self, cwd):
        given = {"file_path": cwd / "src" / "api.py"}
        return self.send("PostToolUse", cwd, tool_name="Edit", tool_input=given)

    def test_paths_and_the_last_work_follow(self):
        self.write("api.md", "---\npaths: src/*.py\n---\nHandlers stay thin.")
        self.send("UserPromptSubmit", self.project, prompt="Add the login form")
        self.assertEqual(self.edit(self.tree).files, ["api.md"])
        self.send("Stop", self.tree, last_assistant_message="The form is in, without its tests.")
        there = self.send("UserPromptSubmit", self.tree, "two", prompt="where were we?")
        self.assertRegex(there.context, "(?s)Last work on login.*Edited: src/api.py")
        here = self.send("UserPromptSubmit", self.project, "three", prompt="where were we?")
        self.assertNotIn("Last work", here.context)

    def test_the_agents_work_note_is_the_worktrees(self):
        name = "mcp__plugin_muse-memory_memory__memory_save"
        self.send("PreToolUse", self.tree, tool_name=name, tool_use_id="call-1")
        server, note = Server(), {"kind": "handoff", "text": "The form lacks tests"}
        call = {"name": "memory_save", "arguments": note}
        with mock.patch.dict(os.environ, self.env):
            for method, params in (
                ("initialize", {"clientInfo": {"name": "claude-code"}}),
                ("tools/call", {**call, "_meta": {"claudecode/toolUseId": "call-1"}}),
            ):
                server.answer(json.dumps({"id": 1, "method": method, "params": params}).encode())
        self.assertIn("lacks tests", self.send("SessionStart", self.tree, "two").context)
        self.assertNotIn("lacks tests", self.send("SessionStart", self.project, "three").context)

    def test_another_repository_is_not_followed(self):
        self.write("tabs.md", "---\nkind: rule\n---\nIndent with tabs.")
        said = self.send("SessionStart", self.repository("other"))
        self.assertIn("Indent with tabs.", said.context)


class SharedInOneWorktree(Sandbox):
    def setUp(self):
        super().setUp()
        self.tree, self.count = self.root / "login", 0
        self.git("worktree", "add", "-b", "login", str(self.tree))
        self.ok("save", "Always use pnpm, never npm", "--topic", "pnpm", "--kind", "rule")

    def holds(self, cwd):
        """How often a new session is told the rule, and whether it stops a call."""
        self.count += 1
        told = self.hook("SessionStart", f"s{self.count}", cwd=cwd).context.count("never npm")
        call = {"tool_name": "bash", "tool_input": {"command": "npm install"}}
        return told, b'"deny"' in self.hook("PreToolUse", f"s{self.count}", cwd=cwd, **call).raw

    def merge(self):
        self.git("add", ".", cwd=self.tree)
        self.git("commit", "-m", "Share", cwd=self.tree)
        self.assertEqual(self.holds(self.project), (1, True))
        self.git("merge", "login")

    def test_it_holds_once_everywhere_until_the_team_removes_it(self):
        self.assertEqual(self.holds(self.project), (1, True))
        self.ok("share", "pnpm", cwd=self.tree)
        self.assertEqual([self.holds(self.project), self.holds(self.tree)], [(1, True)] * 2)
        self.assertIn("never npm", self.ok("show", "project-shared/pnpm")["text"])
        self.assertIn("change it there", self.cli("forget", "project-shared/pnpm").error)
        for command in ("check", "cleanup", "list", "reindex", "export"):
            self.assertEqual(self.cli(command).status, 0, command)
        self.assertNotIn("pnpm", self.cli("doctor").out)
        self.assertEqual(self.git("status", "--short"), "")
        self.merge()
        self.assertEqual(self.holds(self.project), (1, True))
        self.git("rm", ".agents/memory/pnpm.md")
        self.assertEqual((self.holds(self.project), self.errors_logged()), ((0, False), ""))

    def test_one_added_to_an_instruction_file_is_told_until_that_arrives(self):
        self.ok("share", "pnpm", "--to", "AGENTS.md", cwd=self.tree)
        self.assertEqual([self.holds(self.project), self.holds(self.tree)], [(1, True), (0, True)])
        self.merge()
        self.assertEqual(self.holds(self.project), (0, True))

    def test_a_purge_leaves_nothing_in_the_others(self):
        self.ok("share", "pnpm", cwd=self.tree)
        self.holds(self.project)
        self.ok("forget", "project-shared/pnpm", "--purge", cwd=self.tree)
        self.assertEqual((self.files_holding("pnpm"), self.holds(self.project)), ([], (0, False)))
