"""Errors that are solved or that return, and the counts that are kept of them."""

import json

from support.teaching import Teaching, in_turn

from muse_memory.store.project_state import MOST_COUNTS, Count, Recurrence

TOKEN = "ghp_" + "a1B2" * 9
NO_PYTHON = "bash: line 1: python: command not found"


class Lessons(Teaching):
    @in_turn(
        (
            "npm run build",
            "src/a.ts(3,21): error TS2307: Cannot find module '@/db' or its type declarations.",
            "tsconfig.json",
        ),
        ("pytest", "E   ModuleNotFoundError: No module named 'shop'", "pyproject.toml"),
        ("cargo build", "error[E0433]: failed to resolve: use of undeclared crate", "Cargo.toml"),
        ("go build ./...", "main.go:4:2: missing go.sum entry for module providing x", "go.mod"),
    )
    def test_a_fix_by_an_edit_is_asked_for_and_returns_behind_a_pipe(self, command, error, edited):
        self.says("get it to build")
        self.fails(command, error)
        self.edits(edited)
        self.answers(self.passes(command), f"Declare it in {edited}.")
        self.replies()
        self.says("next page", "two")
        again = self.passes(f"{command} 2>&1 | tail -20", error.replace("(3,21)", "(9,4)"), "two")
        self.assertIn(f"Declare it in {edited}.", again.context)

    @in_turn(
        ("gh pr view 42 --comments", "error connecting to api.github.com", "gh pr view 42"),
        ("gh pr view 42 --json title", "dial tcp 192.0.2.1:443: i/o timeout", "gh pr view 42"),
        ("git fetch --all", "fatal: Could not resolve host: example.invalid", "git fetch"),
        ("npm ci", "npm error code ECONNRESET", "npm ci --prefer-offline"),
    )
    def test_the_network_teaches_nothing(self, failed, error, worked):
        for session in "ab":
            self.says("go", session)
            said = self.fails(failed, error, session), self.passes(worked, session=session)
            self.replies(session=session)
            self.assertEqual([each.raw for each in said], [b"", b""])
        self.assertEqual((self.filed(), self.queued()), ([], []))

    def test_a_failure_behind_a_pipe_is_learned_but_one_that_is_only_read_is_not(self):
        self.says("seed it")
        self.assertEqual(self.passes("cat old.log", "Error: no such option: --fast").raw, b"")
        self.passes("python -m seed 2>&1 | tail -5", NO_PYTHON)
        self.passes("python3 -m seed 2>&1 | tail -5", "seeded")
        self.replies()
        (lesson,) = self.filed()
        self.assertIn("Use `python3 -m seed`, not `python -m seed`", lesson)

    def test_a_doubtful_fix_files_itself_when_it_works_in_a_second_session(self):
        for session, count in (("a", 0), ("b", 1)):
            self.says("go", session)
            self.fails("npm install", "npm error code ERESOLVE", session)
            self.passes("npm install --legacy-peer-deps", session=session)
            self.replies(session=session)
            self.assertEqual(len(self.filed()), count)

    @in_turn("{project}/tools/seed.py", "{home}/bin/seed.py", "/srv/scratch-81/seed.py")
    def test_a_lesson_holds_no_absolute_path(self, script):
        script = script.format(project=self.project.as_posix(), home=self.home.as_posix())
        self.says("seed it")
        self.fails(f"python {script}", NO_PYTHON)
        self.passes(f"python3 {script}")
        self.replies()
        (name,) = self.topics()
        self.assertNotRegex((self.folder() / name).read_text("utf-8"), r"[\s`'\"]/\w")


class Counts(Teaching):
    def test_they_are_bounded_and_keep_what_recurs_most(self):
        recurrence = Recurrence("project")
        recurrence.errors["often"] = Count(sessions=9)
        recurrence.errors.update({f"once-{n}": Count(sessions=1) for n in range(1000)})
        recurrence.save()
        kept = Recurrence("project").errors
        self.assertEqual(len(kept), MOST_COUNTS)
        self.assertLessEqual({"often", "once-999"}, set(kept))

    def test_neither_they_nor_the_last_work_hold_a_secret(self):
        self.says(f"publish the docs with {TOKEN}")
        self.fails(f"publish --token {TOKEN}", f"error: unknown option '{TOKEN}'")
        self.replies(f"The publishing failed, although I passed {TOKEN} to it.")
        self.assertIn("recurrence.json", [path.name for path in self.files_holding("publish")])
        self.assertEqual(self.files_holding(TOKEN[:12]), [])

    def test_a_purge_erases_them_and_the_last_work(self):
        note = "Update the Zebracorp ledger after each release."
        self.says("and update the Zebracorp ledger")
        self.replies(f"I did, and noted it: {note}")
        places = {path.parent.name for path in self.files_holding("Zebracorp")}
        self.assertIn("last-work", places)
        self.tool("memory_purge", ref=self.ok("save", note)["file"])
        self.assertEqual(self.files_holding("Zebracorp"), [])

    def test_backfill_shows_what_keeps_being_asked_and_failing(self):
        folder = self.home / ".claude" / "projects" / "any"
        folder.mkdir(parents=True)
        use = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "python -m a"}}
        result = {"type": "tool_result", "tool_use_id": "t", "is_error": True}
        for task in ("header", "cart", "footer"):
            rows = (
                ("user", f"Fix the {task}, and update the changelog"),
                ("assistant", [use]),
                ("user", [{**result, "content": f"Exit code 127\n{NO_PYTHON}"}]),
            )
            lines = (
                json.dumps({"type": who, "cwd": str(self.project), "message": {"content": said}})
                for who, said in rows
            )
            (folder / f"{task}.jsonl").write_text("\n".join(lines) + "\n")
        found = self.ok("backfill")
        self.assertEqual(
            [(row["text"], row["sessions"]) for row in found["requests"] + found["failures"]],
            [("update the changelog", 3), ("python -m a", 3)],
        )
        self.assertEqual(self.filed(), [])
