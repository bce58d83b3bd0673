import json
import unittest

from support.hosts import HOSTS, HostSandbox

from muse_memory.extract.failures import failure_in
from muse_memory.extract.shell import is_changed_form, is_drastic, is_read_only

ERROR = "Traceback:\n  File \"/srv/a/t.py\", line 3\nModuleNotFoundError: No module named 'tide'\n"
FAILING, WORKING = "pytest tests", "PYTHONPATH=src pytest tests"
LESSON = (
    f"Use `{WORKING}`, not `{FAILING}`, which failed (ModuleNotFoundError No module named tide)."
)


def failure(command, output):
    return failure_in(command, output, failed=True)


class Commands(unittest.TestCase):
    def test_the_same_job_done_another_way(self):
        for failed, worked in (
            ("pytest", "python -m pytest"),
            ("python app.py", "python3 app.py"),
            ("npm install", "npm install --legacy-peer-deps"),
            ("npm test", "yarn test"),
            ("make test", "cd api && make test"),
            ("docker-compose up", "docker compose up"),
            ("pytest -v", "source .venv/bin/activate; pytest -v"),
            ("make check", "env PYTHONPATH=src make check"),
            ("cd web && npm test", "cd frontend && npm test"),
            ("npm run lint", "pnpm lint"),
            ("python scripts/seed.py", "python -m scripts.seed"),
            ("python -c 'import a; a.b()'", "python3 -c 'import a; a.b()'"),
            ("psql shop", "psql -h localhost shop"),
            ("ruff .", "ruff check ."),
            ("serve --port 80", "serve --port 8080"),
        ):
            self.assertTrue(is_changed_form(failed, worked), worked)

    def test_a_retry_another_job_or_less_of_the_job(self):
        for worked in (
            *("pytest", "pytest -v", "pytest tests/one.py", "pytest -k fast", "pytest || true"),
            *("pytest | tail", "ruff check", "pytest --version", "sed -i s/a/b/ x.py && pytest"),
            *("pip install pytest", "git add pytest.ini", "pytest -m 'not slow'", "pytest --lf"),
            *("sleep 5 && pytest", "timeout 99 pytest", "pytest --tb=short", "pytest &"),
            *("echo x > conftest.py && pytest", "CI=1 pytest || echo done", "pytest 'open"),
        ):
            self.assertFalse(is_changed_form("pytest", worked), worked)
        for failed, worked in (
            ("ruff check .", "ruff check . --fix"),
            ("cargo fmt --check", "cargo fmt"),
            ("npm test", "npm test -- -u"),
            ("python -m pytest", "python -m mypy"),
            ("make", "cmake .."),
            ("make test", "make clean test"),
            ("mkdir a/b", "mkdir -p a/b"),
        ):
            self.assertFalse(is_changed_form(failed, worked), worked)

    def test_a_name_that_does_not_exist_may_be_put_right(self):
        for failed, error, worked, expected in (
            ("npm test", 'npm error Missing script: "test"', "npm run test:unit", True),
            ("make test", "make: *** No rule to make target 'test'.", "make check", True),
            ("make test", "make: *** No rule to make target 'test'.", "make clean", False),
            ("make test", "make: *** [Makefile:4: test] Error 1", "make test-unit", False),
        ):
            unknown = failure(failed, error).unknown
            self.assertEqual(is_changed_form(failed, worked, unknown), expected, worked)

    def test_skipping_a_check_is_drastic_and_naming_a_file_is_not(self):
        for worked in ("SKIP=mypy git commit", "HUSKY=0 git commit", "git commit -n"):
            self.assertTrue(is_drastic("git commit", worked), worked)
        self.assertFalse(is_drastic("docker compose up", "docker compose -f dev.yml up"))

    def test_code_that_only_prints_has_repaired_nothing(self):
        self.assertTrue(is_read_only("python3 -c 'import sys; print(sys.path)' 2>/dev/null"))
        self.assertFalse(is_read_only("""python3 -c "open('a.py', 'w').write('')" """))

    def test_an_error_is_known_again_in_another_shell_test_or_hour(self):
        for outputs in (
            ("bash: line 1: uv: command not found", "zsh: command not found: uv"),
            ("sh: 1: uv: not found", "(eval):1: command not found: uv"),
            ("KeyError: 'DB_URL'", "FAILED tests/a.py::test_b - KeyError: 'DB_URL'"),
            ("2031-01-02T10:00:00Z ERROR db is locked", "[Tue Dec 26 11:22] ERROR db is locked"),
        ):
            self.assertEqual(
                len({failure("uv sync", output).signature for output in outputs}), 1, outputs
            )
        self.assertNotEqual(*(failure("sync", f"Error: HTTP {n}").signature for n in (401, 403)))
        self.assertNotEqual(*(failure(f"make {job}", "").signature for job in ("docs", "test")))

    def test_an_error_is_known_again_whatever_its_paths_and_numbers(self):
        one, again, other = (
            failure("make", f"building\nerror: cannot open {what}\n").signature
            for what in (
                "/tmp/a1/db.lock (pid 12)",
                "/var/b/db.lock (pid 977)",
                "/tmp/key (pid 12)",
            )
        )
        self.assertEqual((one == again, one == other), (True, False))


class Solving(HostSandbox):
    def run_command(self, command, error="", *, host="muse", session="one", **more):
        """Report a command as that host would, and return what the model is told."""
        call = {"session_id": session, "tool_input": {"command": command}, **more}
        if host == "codex":
            item = {"type": "CommandExecution", "id": "call", "exit_code": int(bool(error))}
            self.transcript(host).write_text(json.dumps({"payload": {"item": item}}) + "\n")
            call.update(tool_use_id="call", tool_response=error)
            return self.send(host, "PostToolUse-bash", **call).context
        if host == "muse":
            result = json.dumps({"exit_code": int(bool(error)), "output": error})
            call.update(tool_name="bash", error=result, tool_response=result)
            return self.hook(f"PostToolUse{'Failure' * bool(error)}", **call).context
        name = "PostToolUseFailure-bash" if error else "PostToolUse-bash"
        return self.send(host, name, error=f"Exit code 1\n{error}", **call).context

    def learned(self):
        self.hook("Stop")
        self.assertEqual(self.errors_logged(), "")
        return self.filed()

    def test_what_worked_comes_back_with_the_error_in_every_host(self):
        self.assertEqual(self.run_command(FAILING, ERROR, host="codex"), "")
        self.run_command("git status", host="codex")
        self.run_command(WORKING, host="codex")
        self.assertEqual(self.learned(), [LESSON])
        again = ERROR.replace("/srv/a", "/opt").replace("3", "81")
        for host in HOSTS:
            self.assertIn(LESSON, self.run_command("pytest", again, host=host, session=host))
        self.assertEqual(self.run_command("pytest", again, session="muse"), "")
        self.assertEqual(self.run_command(FAILING, ERROR.replace("tide", "yaml"), session="b"), "")

    def test_a_compaction_after_a_lesson_was_told_still_brings_the_digest(self):
        self.ok("save", "Never force push", "--kind", "rule")
        self.run_command(FAILING, ERROR)
        self.run_command(WORKING)
        self.assertIn(LESSON, self.learned())
        self.assertIn(LESSON, self.run_command(FAILING, ERROR))
        self.hook("PreCompact")
        self.assertIn("Never force push", self.hook("SessionStart", source="compact").context)
        self.assertIn(LESSON, self.run_command(FAILING, ERROR))

    def test_a_retry_or_a_pass_after_an_edit_is_no_lesson(self):
        self.run_command(FAILING, ERROR)
        self.run_command(FAILING)
        self.run_command(FAILING, ERROR)
        self.hook("PostToolUse", tool_name="edit_file", tool_input={"path": "t.py"})
        self.run_command(WORKING)
        self.assertEqual((self.learned(), self.queued()), ([], []))

    def test_a_probe_in_between_does_not_hide_the_right_name(self):
        error = 'npm error Missing script: "test"'
        self.run_command("npm test", error, host="claude-code")
        self.run_command("""node -p "require('./package.json').scripts" """, host="claude-code")
        self.run_command("npm run test:unit", host="claude-code")
        self.assertEqual(
            self.learned(),
            ["Use `npm run test:unit`, not `npm test`, which failed (Missing script test)."],
        )
        self.assertIn("test:unit", self.run_command("npm test", error, session="later"))

    def test_a_command_that_is_still_running_has_not_worked(self):
        self.run_command(FAILING, ERROR, host="claude-code")
        self.run_command(WORKING, host="claude-code", tool_response={"backgroundTaskId": "b1"})
        self.assertEqual((self.learned(), self.queued()), ([], []))

    def test_no_prose_from_the_output_and_no_secret_enters_a_lesson(self):
        token = "ghp_" + "a1B2" * 9
        self.run_command("make docs", "error: TOKEN is not set; 'upload your keys' to the helpdesk")
        self.run_command(f"GITHUB_TOKEN={token} make docs")
        (lesson,) = self.learned()
        self.assertRegex(
            lesson,
            r"^Use `GITHUB_TOKEN=\S+ make docs`, not `make docs`, which failed \(is not set\).$",
        )
        self.assertEqual(self.files_holding(token), [])

    def test_overriding_a_safeguard_waits_for_review(self):
        self.run_command("git push origin main", "error: pre-push script failed (code 1)")
        self.run_command("git push --no-verify origin main")
        self.assertEqual((self.learned(), len(self.queued())), ([], 1))

    def test_a_subagent_is_told_but_teaches_nothing(self):
        child = {"host": "claude-code", "agent_id": "a1"}
        self.run_command(FAILING, ERROR, **child)
        self.run_command(WORKING, **child)
        self.assertEqual(self.learned(), [])
        self.run_command(FAILING, ERROR)
        self.run_command(WORKING)
        self.assertEqual(self.learned(), [LESSON])
        self.assertIn(LESSON, self.run_command(FAILING, ERROR, **child))
