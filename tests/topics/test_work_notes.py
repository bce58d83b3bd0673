import os
import shutil
import unittest

from support import Sandbox

PASSWORD = "-".join(["Tr0ub4dor", "fake", "77"])
STATUS = "The refund parser handles partial amounts"


class OnABranch(Sandbox):
    def setUp(self):
        super().setUp()
        self.git("switch", "-c", "feat/refunds")

    def note(self, *args, **options):
        return self.ok("handoff", *args, **options)["notes"][0]["text"]

    def digest(self, **fields):
        return self.hook("SessionStart", source="startup", **fields)


class Writing(OnABranch):
    def test_a_note_follows_its_branch_to_a_new_name(self):
        self.ok("handoff", "--status", STATUS)
        self.git("branch", "-m", "refunds")
        self.git("branch", "-m", "feat/refunds/partial")
        self.git("commit", "--allow-empty", "-m", "Round down")
        self.hook("Stop")
        self.assertRegex(self.digest().context, f"{STATUS}.*Round down")
        self.assertEqual(self.ok("handoff", "--next", "Ship")["branch"], "feat/refunds/partial")
        self.git("switch", "-c", "refunds")
        self.assertEqual((self.digest().context, len(self.topics())), ("", 1))

    def test_status_and_next_steps_are_replaced_and_the_lists_grow(self):
        self.ok(
            *("handoff", "--question", "Who approves?", "--status", "Started", "--next", "Parse"),
            *("--todo", "Write the parser", "--todo", "Add docs", "--assumption", "Euros only"),
        )
        self.ok(
            *("handoff", "--status", STATUS, "--next", "Wire it in", "--next", "Ship"),
            *("--done", "parser", "--done", "Spike", "--decision", "Cents", "--drop", "approves"),
            *("--assumption", "Euros only"),
        )
        self.assertEqual(
            self.note(),
            f"## Status\n\n{STATUS}\n\n## Next steps\n\n- Wire it in\n- Ship\n\n"
            "## Checklist\n\n- [x] Write the parser\n- [ ] Add docs\n- [x] Spike\n\n"
            "## Decisions\n\n- Cents\n\n## Assumptions\n\n- Euros only\n",
        )
        self.assertEqual(self.topics(), ["handoff/feat-refunds.md"])

    def test_an_agent_writes_the_same_note(self):
        self.ok("handoff", "--todo", "Add docs")
        sections = {"Next steps": ["Ship"], "done": "docs", "questions": "- One?\n- Two?"}
        self.tool("memory_save", kind="handoff", text=STATUS, sections=sections)
        self.tool("memory_save", topic="project-personal/handoff/feat-refunds.md", text="Late",
                  kind="handoff", sections={"drop": "two"})  # fmt: skip
        self.assertIn(
            "Status: Late. Next steps: Ship. Checklist: [x] Add docs. Open questions: One? "
            "(from agent)",
            self.digest().context,
        )

    def test_what_a_person_added_is_kept(self):
        self.ok("handoff", "--todo", "Add docs")
        path = self.folder() / "handoff" / "feat-refunds.md"
        own = "\n## Links\n\n*   the  spec\n"
        path.write_bytes(
            (path.read_text() + f"  - in French\n{own}").replace("\n", "\r\n").encode()
        )
        self.ok("handoff", "--done", "docs")
        ending = f"- [x] Add docs\n  - in French\n{own}".replace("\n", "\r\n")
        self.assertTrue(path.read_bytes().endswith(ending.encode()))

    def test_bad_input_changes_nothing(self):
        self.assertEqual(self.cli("handoff", "--status", " ").status, 2)
        self.assertEqual(self.cli("save", STATUS, "--kind", "handoff").status, 2)
        self.ok("handoff", "--todo", "Test the parser", "--todo", "Test the form")
        log = self.ok("log")
        for args, message in (
            (["--done", "test"], "2 items have 'test'; give more of the one you mean"),
            (["--status", "x", "--drop", "docs"], "the work note has no item like 'docs'"),
        ):
            self.assertEqual(self.cli("handoff", *args).error, message)
        for more in ({"sections": {"mood": "fine"}}, {"scope": "global"}, {"tags": ["x"]}):
            self.assertRegex(self.tool("memory_save", kind="handoff", text="x", **more), "^error")
        self.assertEqual((self.ok("log"), self.errors_logged()), (log, ""))


class WhoSeesIt(OnABranch):
    def seen(self, session):
        read = {"tool_name": "read_file", "tool_input": {"path": "refund.py"}}
        return [
            self.digest().context,
            self.hook("UserPromptSubmit", session, prompt="refund parser amounts?").context,
            self.hook("PostToolUse", f"{session} too", **read).context,
            self.cli("recall", "refund parser").out,
            self.tool("memory_recall", query="refund parser"),
        ]

    def test_only_its_own_branch(self):
        self.ok("handoff", "--status", f"{STATUS} in refund.py")
        self.assertEqual([STATUS in text for text in self.seen("here")], [True] * 5)
        self.assertNotIn("refund", (self.folder() / "MEMORY.md").read_text("utf-8"))
        self.git("switch", "-c", "feat-refunds")  # the same name, as a file's
        self.assertEqual([STATUS in text for text in self.seen("there")], [False] * 5)
        self.assertEqual(self.ok("handoff")["notes"], [])
        self.assertEqual(self.ok("save", f"{STATUS} in refund.py")["action"], "created")
        self.assertEqual(self.ok("handoff", "--status", "Other")["action"], "created")

    def test_a_worktree_has_its_own_even_when_detached(self):
        self.ok("handoff", "--status", STATUS)
        tree = self.root / "tree"
        self.git("worktree", "add", "--detach", tree)
        self.ok("handoff", "--status", "Bisecting", cwd=tree)
        self.assertEqual(self.digest(cwd=tree).files, ["handoff/detached-in-tree.md"])
        self.assertEqual(self.digest().files, ["handoff/feat-refunds.md"])

    def test_a_phase_goes_to_the_branch_that_last_wrote_it(self):
        self.ok("handoff", "--phase", "Rollout", "--todo", "Canary")
        self.ok("handoff", "--status", STATUS)
        self.assertEqual(self.digest().files, ["handoff/feat-refunds.md", "handoff/rollout.md"])
        self.git("switch", "main")
        self.assertEqual(self.digest().files, [])
        self.tool("memory_save", kind="handoff", topic="rollout", text="Under way")
        self.assertIn("Status: Under way. Checklist: [ ] Canary.", self.digest().context)

    def test_outside_git_there_is_one_note(self):
        shutil.rmtree(self.project / ".git")
        self.ok("handoff", "--status", STATUS)
        self.hook("Stop")
        self.assertEqual((self.digest().files, self.errors_logged()), (["handoff/work.md"], ""))

    def test_many_rules_do_not_crowd_it_out(self):
        for number in range(60):
            self.write(f"rule-{number}.md", f"---\nkind: rule\n---\nNever touch module {number}\n")
        self.ok("handoff", "--status", f"{STATUS}. " * 200, "--next", "Ship it")
        said = self.digest()
        self.assertIn("Next steps: Ship it", said.context)
        self.assertEqual(len(said.lines), 61)
        self.configure(session_start_max_chars=2500)
        said = self.digest()
        self.assertIn("Next steps: Ship it", said.context)
        self.assertLessEqual(len(said.context), 2500)


class Commits(OnABranch):
    def commit(self, subject, *more):
        self.git("commit", "--allow-empty", "-m", subject, *more)

    def listed(self):
        self.hook("Stop")
        self.assertEqual(self.errors_logged(), "")
        return self.note().partition("## Commits\n\n")[2]

    def log(self, count):
        return self.git("log", f"-{count}", "--abbrev=7", "--format=- %h %s")

    def test_stop_starts_no_note(self):
        self.commit("Parse refunds")
        self.hook("Stop")
        self.assertEqual(self.topics(), [])

    def test_they_follow_an_amend_and_a_rebase_and_leave_out_other_branches(self):
        self.ok("handoff", "--status", STATUS)
        self.commit("Parse refunds")
        self.commit("Rond them")
        self.assertEqual(self.listed(), self.log(2))
        self.commit("Round them", "--amend")
        self.assertEqual(self.listed(), self.log(2))
        self.git("switch", "main")
        self.commit("Unrelated")
        self.hook("Stop")
        self.git("switch", "feat/refunds")
        self.git("rebase", "main")
        self.commit("Document them")
        self.assertEqual(self.listed(), self.log(3))

    def test_a_secret_in_a_message_is_redacted_and_an_undo_holds(self):
        self.ok("handoff", "--status", STATUS)
        self.commit(f"Set DB_PASSWORD={PASSWORD}")
        self.assertIn("[redacted:", self.listed())
        self.ok("undo", self.ok("log")[0]["change"])
        self.assertEqual(self.listed(), "")

    @unittest.skipIf(os.name == "nt", "the spy is a shell script")
    def test_git_starts_only_once_head_has_moved(self):
        spy, calls = self.root / "bin" / "git", self.root / "calls"
        spy.parent.mkdir()
        spy.write_text(f'#!/bin/sh\necho >>"{calls}"\nexec "{shutil.which("git")}" "$@"\n')
        spy.chmod(0o755)
        env = {"PATH": f"{spy.parent}{os.pathsep}{os.environ['PATH']}"}

        def starts_git():
            calls.write_text("")
            self.hook("SessionStart", source="startup", env=env)
            self.turn("How is the refund parser?", env=env)
            return bool(calls.read_text())

        self.ok("handoff", "--status", STATUS)
        self.assertFalse(starts_git())
        self.commit("Parse refunds")
        self.assertEqual([starts_git(), starts_git()], [True, False])
