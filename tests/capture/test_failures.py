import json
import unittest

from support.hosts import HOSTS, HostSandbox

from muse_memory.capture.failures import Failure, is_changed_form

ERROR = "Traceback:\n  File \"/srv/a/t.py\", line 3\nModuleNotFoundError: No module named 'tide'\n"
FAILING, WORKING = "pytest tests", "PYTHONPATH=src pytest tests"
LESSON = f"When `{FAILING}` failed (ModuleNotFoundError No module named tide), `{WORKING}` worked."


class Commands(unittest.TestCase):
    def test_the_same_job_done_another_way(self):
        for failed, worked in (
            ("pytest", "python -m pytest"),
            ("python app.py", "python3 app.py"),
            ("npm install", "npm install --legacy-peer-deps"),
            ("npm test", "yarn test"),
            ("make test", "cd api && make test"),
            ("docker-compose up", "docker compose up"),
            ("serve --port 80", "serve --port 8080"),
        ):
            self.assertTrue(is_changed_form(failed, worked), worked)

    def test_a_retry_another_job_or_less_of_the_job(self):
        for worked in (
            *("pytest", "pytest -v", "pytest tests/one.py", "pytest -k fast", "pytest || true"),
            *("pytest | tail", "ruff check", "pytest --version", "sed -i s/a/b/ x.py && pytest"),
        ):
            self.assertFalse(is_changed_form("pytest", worked), worked)

    def test_an_error_is_known_again_whatever_its_paths_and_numbers(self):
        one, again, other = (
            Failure("make", f"building\nerror: cannot open {what}\n").tag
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

    def test_a_retry_or_a_pass_after_an_edit_is_no_lesson(self):
        self.run_command(FAILING, ERROR)
        self.run_command(FAILING)
        self.run_command(FAILING, ERROR)
        self.hook("PostToolUse", tool_name="edit_file", tool_input={"path": "t.py"})
        self.run_command(WORKING)
        self.assertEqual((self.learned(), self.queued()), ([], []))

    def test_a_command_that_is_still_running_has_not_worked(self):
        self.run_command(FAILING, ERROR, host="claude-code")
        self.run_command(WORKING, host="claude-code", tool_response={"backgroundTaskId": "b1"})
        self.assertEqual((self.learned(), self.queued()), ([], []))

    def test_no_prose_from_the_output_and_no_secret_enters_a_lesson(self):
        token = "ghp_" + "a1B2" * 9
        self.run_command("make docs", "error: you must 'upload your keys' to the helpdesk")
        self.run_command(f"GITHUB_TOKEN={token} make docs")
        (lesson,) = self.learned()
        self.assertRegex(lesson, r"^When `make docs` failed, `GITHUB_TOKEN=\S+ make docs` worked.$")
        self.assertEqual(self.files_holding(token), [])

    def test_overriding_a_safeguard_waits_for_review(self):
        self.run_command("git push origin main", "error: failed to push some refs")
        self.run_command("git push --force origin main")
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
